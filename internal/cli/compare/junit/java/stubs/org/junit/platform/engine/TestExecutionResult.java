package org.junit.platform.engine;

import java.util.Optional;

/** Declares, for the compiler only, what we use of JUnit's class. */
public abstract class TestExecutionResult {
  /** How a test ended. */
  public enum Status {
    SUCCESSFUL,
    FAILED
  }

  public abstract Status getStatus();

  public abstract Optional<Throwable> getThrowable();
}
