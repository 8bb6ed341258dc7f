package org.junit.platform.launcher;

import org.junit.platform.engine.TestExecutionResult;

/** Declares, for the compiler only, what we use of JUnit's interface. */
public interface TestExecutionListener {
  void testPlanExecutionStarted(TestPlan plan);

  void executionSkipped(TestIdentifier test, String reason);

  void executionStarted(TestIdentifier test);

  void executionFinished(TestIdentifier test, TestExecutionResult result);
}
