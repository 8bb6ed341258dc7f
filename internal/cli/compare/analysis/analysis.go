// Package analysis derives medians, findings and a verdict from the runs of a comparison.
package analysis

import (
	"cmp"
	"slices"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
)

// Analysis is all that the reports say.
type Analysis struct {
	*results.Results
	Groups   []Group
	Verdict  Verdict
	Findings []Finding
	// Notes are warnings about the comparison itself.
	Notes []string
	// Breaches lists the limits that were broken, and the regressions from the baseline.
	Breaches []string
}

// Group holds the rows that can be compared with each other: one workload on one Python.
type Group struct {
	Workload results.Workload
	Python   string
	Rows     []Row
	Tests    []TestRow
}

// Row summarises a cell.
type Row struct {
	results.Cell
	// Throughput is known for a built-in workload, and Elapsed for the user's own.
	Throughput, Elapsed          Figure
	P99, Longest, ReleaseWait    Figure
	ConstructorWait, PeakBacklog Figure
	Memory, Left                 Figure
	// WrappersLeft is to Java's objects what Left is to Python's.
	WrappersLeft Figure
	// These count from the end of set-up.
	LongestStop, StoppedFor, StoppedShare, ForcedFull, MemoryAdded Figure
	// Pausing says that the cell stood still far longer than another of its group.
	Pausing bool
	// Bloated says that the cell needed far more memory than the leanest of its group.
	Bloated bool
}

// A cell is bloated if its peak is both this many times the leanest's, and this much above it.
// A large live heap would hide that, so the same goes for the memory added, with a wider margin.
const (
	bloatFactor     = 2
	bloatBytes      = 128 << 20
	bloatAddedBytes = 256 << 20
)

// Analyse derives everything from the runs.
func Analyse(r *results.Results) *Analysis {
	a := &Analysis{Results: r}
	for _, workload := range r.Workloads {
		for _, cell := range r.Cells {
			if cell.Workload != workload.Name {
				continue
			}
			i := slices.IndexFunc(a.Groups, func(g Group) bool { return g.Workload == workload && g.Python == cell.Python })
			if i < 0 {
				i, a.Groups = len(a.Groups), append(a.Groups, Group{Workload: workload, Python: cell.Python})
			}
			a.Groups[i].Rows = append(a.Groups[i].Rows, newRow(cell, workload))
		}
	}
	for i := range a.Groups {
		a.Groups[i].markBloated()
		a.Groups[i].markPausing()
		a.Groups[i].Tests = testRows(a.Groups[i].Rows)
	}
	a.Verdict, a.Findings, a.Notes = a.verdict(), a.findings(), a.notes()
	a.Verdict.Sentences = a.withGrowth(a.Verdict.Sentences)
	return a
}

func newRow(cell results.Cell, workload results.Workload) Row {
	figure := func(get func(results.Run) (float64, bool)) Figure {
		var values []float64
		for _, run := range cell.Runs {
			if value, known := get(run); known && run.Outcome != results.Error {
				values = append(values, value)
			}
		}
		return NewFigure(values)
	}
	percentile := func(spread func(results.Run) *results.Spread, pick func(*results.Spread) time.Duration) Figure {
		return figure(func(run results.Run) (float64, bool) {
			if s := spread(run); s != nil {
				return float64(pick(s)), true
			}
			return 0, false
		})
	}
	steady := func(pick func(*results.Steady) float64) Figure {
		return figure(func(run results.Run) (float64, bool) {
			if run.Steady == nil {
				return 0, false
			}
			return pick(run.Steady), true
		})
	}
	latency := func(run results.Run) *results.Spread { return run.Latency }
	p99 := func(s *results.Spread) time.Duration { return s.P99 }
	return Row{
		Cell:       cell,
		Throughput: figure(func(run results.Run) (float64, bool) { return optional(run.Throughput) }),
		Elapsed: figure(func(run results.Run) (float64, bool) {
			return float64(run.Elapsed), !workload.BuiltIn && completed(run)
		}),
		P99:             percentile(latency, p99),
		Longest:         percentile(latency, func(s *results.Spread) time.Duration { return s.Max }),
		ReleaseWait:     percentile(func(run results.Run) *results.Spread { return run.ReleaseWait }, p99),
		ConstructorWait: figure(func(run results.Run) (float64, bool) { return float64(run.Stats.WaitConstructor), true }),
		PeakBacklog:     figure(func(run results.Run) (float64, bool) { return float64(run.Stats.PeakBacklog), true }),
		Memory:          figure(func(run results.Run) (float64, bool) { return float64(run.PeakMemory), true }),
		Left:            figure(func(run results.Run) (float64, bool) { return optional(run.Left) }),
		WrappersLeft:    figure(func(run results.Run) (float64, bool) { return optional(wrappersLeft(run)) }),
		LongestStop:     steady(func(s *results.Steady) float64 { return float64(s.Longest) }),
		StoppedFor:      steady(func(s *results.Steady) float64 { return float64(s.Stopped) }),
		StoppedShare:    steady(func(s *results.Steady) float64 { return float64(s.Stopped) / float64(s.Elapsed) }),
		ForcedFull:      steady(func(s *results.Steady) float64 { return float64(s.ForcedFull) }),
		MemoryAdded:     steady(func(s *results.Steady) float64 { return float64(s.MemoryAdded) }),
	}
}

func wrappersLeft(run results.Run) *int64 {
	if run.Leaks == nil || run.Left == nil {
		return nil
	}
	return run.Leaks.Wrappers
}

func optional[N int64 | float64](value *N) (float64, bool) {
	if value == nil {
		return 0, false
	}
	return float64(*value), true
}

// completed reports whether the workload reached its own end.
func completed(run results.Run) bool {
	return !run.Stopped && run.Outcome.Severity() <= results.Failed.Severity()
}

// didItsWork is completed, but for a program that failed. A suite goes on after a test fails.
func didItsWork(run results.Run) bool {
	return completed(run) && (run.Outcome != results.Failed || len(run.Tests) > 0)
}

// alike reports whether a row did all of the work that those of a GIL policy had to do.
func (g Group) alike(row Row, gil results.GIL) bool {
	// A built-in workload may do far more in its time under one GIL policy than under the other.
	return (row.GIL == gil || !g.Workload.BuiltIn) && didItsWork(row.Worst())
}

// leanest returns the row that needed the least memory to do all of the work, or nil.
func (g Group) leanest(gil results.GIL) *Row {
	var best *Row
	for i, row := range g.Rows {
		if g.alike(row, gil) && (best == nil || row.Memory.Median < best.Memory.Median) {
			best = &g.Rows[i]
		}
	}
	return best
}

func (g Group) markBloated() {
	for i, row := range g.Rows {
		if lean := g.leanest(row.GIL); lean != nil {
			g.Rows[i].Bloated = row.Memory.Lo > max(bloatFactor*lean.Memory.Hi, lean.Memory.Hi+bloatBytes) ||
				lean.MemoryAdded.Known() && row.MemoryAdded.Lo > max(bloatFactor*lean.MemoryAdded.Hi, lean.MemoryAdded.Hi+bloatAddedBytes)
		}
	}
}

// Speed returns the figure that says how fast the cell ran: Throughput or Elapsed.
func (r Row) Speed() Figure {
	if r.Throughput.Known() {
		return r.Throughput
	}
	return r.Elapsed
}

// leastLead keeps a difference that is certain but trifling from naming a winner.
const leastLead = 1.03

// Beats reports whether r is faster than the other, with intervals that do not overlap.
func (r Row) Beats(other Row) bool {
	return (other.Throughput.Below(r.Throughput) || r.Elapsed.Below(other.Elapsed)) && r.pace() > leastLead*other.pace()
}

// pace is higher for faster rows, and zero if the speed is unknown.
func (r Row) pace() float64 {
	if r.Elapsed.Known() {
		return 1 / r.Elapsed.Median
	}
	return r.Throughput.Median
}

func (r Row) had(outcome results.Outcome) bool { return len(r.RunsWith(outcome)) > 0 }

// RunsWith returns the runs that had an outcome.
func (r Row) RunsWith(outcome results.Outcome) []results.Run {
	return slices.DeleteFunc(slices.Clone(r.Runs), func(run results.Run) bool { return run.Outcome != outcome })
}

// Sound reports whether every run ended well, and memory and pauses stayed in bounds.
func (r Row) Sound() bool { return r.Worst().Outcome == results.OK && !r.Bloated && !r.Pausing }

// rivals returns the other sound rows with the same GIL policy.
func (g Group) rivals(row Row) []Row {
	return g.where(func(r Row) bool { return r.Sound() && r.GIL == row.GIL && r.Setting != row.Setting })
}

// Share returns a sound row's speed as a share of the fastest sound one's under the same GIL policy.
// It is zero unless that one is clearly faster, since it would then be noise.
func (g Group) Share(row Row) float64 {
	rivals := g.rivals(row)
	if len(rivals) == 0 || !row.Sound() {
		return 0
	}
	fastest := slices.MaxFunc(rivals, func(a, b Row) int { return cmp.Compare(a.pace(), b.pace()) })
	if !fastest.Beats(row) {
		return 0
	}
	return row.pace() / fastest.pace()
}

// Wins reports whether a sound row has rivals under its GIL policy, and beats them all.
func (g Group) Wins(row Row) bool {
	rivals := g.rivals(row)
	return row.Sound() && len(rivals) > 0 && !slices.ContainsFunc(rivals, func(rival Row) bool { return !row.Beats(rival) })
}

// Typical returns the run to plot: among those with the worst outcome, the one of median peak memory.
func (r Row) Typical() results.Run {
	runs := r.RunsWith(r.Worst().Outcome)
	slices.SortStableFunc(runs, func(a, b results.Run) int { return cmp.Compare(a.PeakMemory, b.PeakMemory) })
	return runs[len(runs)/2]
}

// Title names the group among the others.
func (a *Analysis) Title(g Group) string {
	if slices.ContainsFunc(a.Groups, func(other Group) bool { return other.Python != g.Python }) {
		return g.Workload.Name + " on Python " + g.Python
	}
	return g.Workload.Name
}
