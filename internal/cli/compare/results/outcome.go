package results

import "slices"

// Outcome says how a run ended.
type Outcome string

// The outcomes.
const (
	OK Outcome = "ok"
	// Leak means that dead objects stayed, or that memory passed the ceiling.
	Leak Outcome = "leak"
	// Failed means that the workload ended by itself with a status other than zero.
	Failed   Outcome = "failed"
	Timeout  Outcome = "timeout"
	Deadlock Outcome = "deadlock"
	Crash    Outcome = "crash"
	// Error means that nothing was measured, for example because no host started.
	Error Outcome = "error"
)

var bySeverity = []Outcome{OK, Leak, Failed, Timeout, Deadlock, Crash, Error}

// Severity is zero for OK and higher for worse outcomes. It is negative for unknown ones.
func (o Outcome) Severity() int { return slices.Index(bySeverity, o) }

// Worst returns the first run with the worst outcome. The cell must have a run.
func (c Cell) Worst() Run {
	return slices.MaxFunc(c.Runs, func(a, b Run) int { return a.Outcome.Severity() - b.Outcome.Severity() })
}

// Hung reports whether a run with this outcome had to be ended because it did not end.
func (o Outcome) Hung() bool { return o == Timeout || o == Deadlock }

// ByDesign reports whether the workload is there to show this outcome under this policy.
func (w Workload) ByDesign(gil GIL, outcome Outcome) bool {
	return w.DeadlocksUnderHold && gil == Hold && outcome == Deadlock
}

// Forbids reports whether an outcome is a failure of the comparison, rather than one of its results.
// Whatever the user's own workload or strategy does is a result, provided that it could be measured.
func (r *Results) Forbids(w Workload, s Setting, outcome Outcome) bool {
	return outcome == Error || r.Ours(w, s) && outcome.Severity() > Leak.Severity() && !w.ByDesign(s.GIL, outcome)
}

// Ours reports whether both the workload and the strategy are built in.
func (r *Results) Ours(w Workload, s Setting) bool {
	return w.BuiltIn && !slices.Contains(r.Strategies, s.Strategy)
}
