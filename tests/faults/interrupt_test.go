package faults

import "testing"

// The exception, the thread's interrupt status, and the result of its next call.
const interrupted = "KeyboardInterrupt true 1000"

func TestAnInterruptStopsPythonCode(t *testing.T) {
	t.Parallel()
	expect(t, java(t, "Interrupts.routes"), 0, interrupted, "finally", interrupted, interrupted, "KeyboardInterrupt")
}

func TestAnInterruptNeedsTheCallerToOptIn(t *testing.T) {
	t.Parallel()
	expect(t, java(t, "Interrupts.optIn"), 0, "no error true 1000")
}

func TestAnInterruptSparesTheDestructorsThatCleanupRuns(t *testing.T) {
	each(t, []string{"deferred", "init"}, func(t *testing.T, strategy string) {
		expect(t, java(t, "Interrupts.duringCleanup", "-DPyObject.cleanup="+strategy), 0, "the destructor ends", interrupted)
	})
}
