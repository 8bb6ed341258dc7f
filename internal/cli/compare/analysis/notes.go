package analysis

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
)

func (a *Analysis) notes() []string {
	var notes, overridden []string
	notes = append(notes, a.Sources...)
	if a.Interrupted {
		notes = append(notes, "The comparison was interrupted, so some runs are missing.")
	}
	for _, group := range a.Groups {
		var place, unsearched string
		if len(a.Groups) > 1 {
			place = " in " + a.Title(group)
		}
		for _, row := range group.Rows {
			for _, run := range row.Runs {
				overridden = append(overridden, run.Overridden...)
				if run.Leaks != nil {
					unsearched = cmp.Or(unsearched, run.Leaks.Note)
				}
			}
		}
		if unsearched != "" {
			notes = append(notes, fmt.Sprintf("Loops were not searched for%s: %s", place, unsearched))
		}
		notes = append(notes, growthNotes(group, place)...)
		// A build tool may start a host only to ask for its version.
		unused := group.where(func(r Row) bool {
			return slices.ContainsFunc(r.Runs, didItsWork) && !slices.ContainsFunc(r.Runs, func(run results.Run) bool { return run.Python != "" })
		})
		if len(unused) > 0 {
			notes = append(notes, fmt.Sprintf("Python never started%s under %s, so there was nothing to compare. "+
				"A build tool may have skipped tests that were up to date.", place, which(unused, group.Rows)))
		}
		idle := group.where(func(r Row) bool {
			return !group.Workload.BuiltIn && slices.ContainsFunc(r.Runs, didItsWork) &&
				!slices.ContainsFunc(r.Runs, func(run results.Run) bool { return run.Collections > 0 || run.Java == "" && run.Stats.Noticed > 0 })
		})
		if len(idle) > 0 {
			notes = append(notes, fmt.Sprintf("No Java collection ran%s under %s, so no dead handle was noticed there and the strategy had nothing to do. "+
				"A longer workload or a smaller heap (-Xmx) brings collections on.", place, which(idle, group.Rows)))
		}
	}
	if slices.Sort(overridden); len(overridden) > 0 {
		notes = append(notes, "The comparison overrode the workload's own "+units.List(slices.Compact(overridden))+".")
	}
	return notes
}

// Method says how the figures came about, and what taking them cost.
func (a *Analysis) Method() []string {
	runs, confidence := 0, 1.0
	var cost []string
	for _, group := range a.Groups {
		for _, row := range group.Rows {
			runs = max(runs, len(row.Runs))
			if row.Memory.Confidence > 0 {
				confidence = min(confidence, row.Memory.Confidence)
			}
			if bare := NewFigure(row.Unrecorded); bare.Known() && row.Speed().Known() {
				cost = append(cost, a.measuringCost(group, row, bare))
			}
		}
	}
	method := fmt.Sprintf("Each figure is the median of %s in fresh processes, in shuffled order", units.Plural(runs, "run"))
	switch {
	case runs == 1:
		method = fmt.Sprintf("Each figure comes from one run in fresh processes; intervals take --repeat %d or more.", FewestRuns)
	case confidence == 1:
		method += fmt.Sprintf("; intervals take --repeat %d or more.", FewestRuns)
	default:
		method += fmt.Sprintf("; ± is the reach of its %.0f%% confidence interval.", 100*confidence)
	}
	if slices.ContainsFunc(a.Cells, func(c results.Cell) bool { return c.Growth != nil && c.Growth.Unknown == "" }) {
		method += " Growth comes from a further run, in which all garbage was freed again and again; settings that ended alike share one."
	}
	return append([]string{method}, cost...)
}

func (a *Analysis) measuringCost(group Group, row Row, bare Figure) string {
	recorded := row.Speed()
	did := fmt.Sprintf("took %s with recording and %s without", units.Nanos(recorded.Median), units.Nanos(bare.Median))
	cost := recorded.Median/bare.Median - 1
	if row.Throughput.Known() {
		did = fmt.Sprintf("did %s operations a second with recording and %s without", units.Count(recorded.Median), units.Count(bare.Median))
		cost = bare.Median/recorded.Median - 1
	}
	name := "the workload"
	if len(a.Groups) > 1 {
		name = a.Title(group)
	}
	certainty := ""
	if !recorded.Below(bare) && !bare.Below(recorded) {
		certainty = ", within the noise"
	}
	return fmt.Sprintf("What measuring costs: under %s, %s %s (%+.0f%% in time%s).", row.Setting, name, did, 100*cost, certainty)
}
