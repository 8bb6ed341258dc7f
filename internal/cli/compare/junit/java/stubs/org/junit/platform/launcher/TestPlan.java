package org.junit.platform.launcher;

import java.util.Optional;

/** Declares, for the compiler only, what we use of JUnit's class. */
public abstract class TestPlan {
  public abstract Optional<TestIdentifier> getParent(TestIdentifier child);
}
