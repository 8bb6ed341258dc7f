package org.junit.platform.launcher;

/** Declares, for the compiler only, what we use of JUnit's class. */
public abstract class TestIdentifier {
  public abstract String getUniqueId();

  public abstract String getDisplayName();

  public abstract boolean isTest();
}
