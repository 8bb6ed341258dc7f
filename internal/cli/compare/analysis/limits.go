package analysis

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
)

// Limits are what every run must keep to. A nil limit is not checked.
type Limits struct {
	Leaked, Memory, P99 *int64
	// Growth is in bytes a second. Zero allows no growth of any kind.
	Growth *float64
}

// CheckLimits adds the limits that some run broke to Breaches. A run that did not end well
// has not shown that it keeps to them, and so breaks them too.
func (a *Analysis) CheckLimits(limits Limits) {
	if limits == (Limits{}) {
		return
	}
	checks := []struct {
		limit      *int64
		flag, what string
		write      func(float64) string
		get        func(results.Run) *int64
	}{
		{limits.Leaked, "--max-leaked", "objects left", units.Count, func(r results.Run) *int64 {
			if wrappers := wrappersLeft(r); wrappers != nil {
				return new(max(*r.Left, *wrappers))
			}
			return r.Left
		}},
		{limits.Memory, "--max-rss", "peak memory", units.Bytes, func(r results.Run) *int64 { return &r.PeakMemory }},
		{limits.P99, "--max-p99", "p99 latency", units.Nanos, func(r results.Run) *int64 {
			if r.Latency == nil {
				return nil
			}
			return new(int64(r.Latency.P99))
		}},
	}
	for _, group := range a.Groups {
		for _, row := range group.Rows {
			if worst := row.Worst(); !completed(worst) || worst.Outcome == results.Failed {
				a.breach(group, row, "%s (%s)", worst.Outcome, worst.Reason)
				continue
			}
			if limits.Growth != nil {
				a.checkGrowth(group, row, *limits.Growth)
			}
			for _, check := range checks {
				if check.limit == nil {
					continue
				}
				highest := int64(-1)
				for _, run := range row.Runs {
					if value := check.get(run); value != nil {
						highest = max(highest, *value)
					}
				}
				if highest < 0 {
					a.breach(group, row, "no figure for %s, which %s needs", check.what, check.flag)
				} else if highest > *check.limit {
					a.breach(group, row, "%s %s, over %s %s", check.what, check.write(float64(highest)), check.flag, check.write(float64(*check.limit)))
				}
			}
		}
	}
}

func (a *Analysis) checkGrowth(group Group, row Row, limit float64) {
	switch g := row.Growth; {
	case g == nil:
		a.breach(group, row, "no figure for growth, which --max-growth needs")
	case g.Unknown != "":
		a.breach(group, row, "no figure for growth, which --max-growth needs (%s)", g.Unknown)
	case g.Leaks() && (limit == 0 || float64(g.Rate) > limit):
		a.breach(group, row, "growth %s, over --max-growth %s", units.Rate(float64(g.Rate)), units.Rate(limit))
	}
}

func (a *Analysis) breach(group Group, row Row, format string, args ...any) {
	a.Breaches = append(a.Breaches, fmt.Sprintf("%s under %s: %s", a.Title(group), row.Setting, fmt.Sprintf(format, args...)))
}

// CheckBaseline adds regressions to Breaches: a worse outcome, or a figure that is worse by more
// than the tolerance (a share) and whose interval does not overlap the baseline's.
func (a *Analysis) CheckBaseline(baseline *results.Results, tolerance float64) error {
	before := Analyse(baseline)
	matched, unmatched, unjudged := 0, 0, 0
	for _, group := range a.Groups {
		for _, row := range group.Rows {
			old := before.counterpart(row)
			if old == nil {
				unmatched++
				continue
			}
			matched++
			if row.Memory.Confidence == 0 || old.Memory.Confidence == 0 {
				unjudged++
			}
			a.compareRows(group, *old, row, tolerance)
		}
	}
	if matched == 0 {
		return errors.New("the baseline has no cell with the same workload, Python and setting as one of this comparison (make it with the same arguments)")
	}
	if unmatched > 0 {
		a.Notes = append(a.Notes, fmt.Sprintf("The baseline lacks %d of the %d cells.", unmatched, matched+unmatched))
	}
	if unjudged > 0 {
		a.Notes = append(a.Notes, fmt.Sprintf("In %s only the outcome was held against the baseline: figures need --repeat %d or more on both sides.",
			units.Plural(unjudged, "cell"), FewestRuns))
	}
	if was := baseline.Machine; was.CPU != a.Machine.CPU || was.Cores != a.Machine.Cores {
		a.Notes = append(a.Notes, fmt.Sprintf("The baseline comes from another machine (%s, %s).", was.CPU, units.Plural(was.Cores, "core")))
	}
	return nil
}

// counterpart prefers the very same Python, but a new patch release does not void a baseline.
func (a *Analysis) counterpart(row Row) (found *Row) {
	for _, group := range a.Groups {
		index := slices.IndexFunc(group.Rows, func(old Row) bool {
			return old.Workload == row.Workload && sameSetting(old.Setting, row.Setting) && old.PythonLine() == row.PythonLine()
		})
		if index >= 0 && (found == nil || group.Python == row.Python) {
			found = &group.Rows[index]
		}
	}
	return found
}

func sameSetting(a, b results.Setting) bool {
	a.Source, b.Source = "", ""
	return a == b
}

func (a *Analysis) compareRows(group Group, old, row Row, tolerance float64) {
	if was, now := old.Worst(), row.Worst(); now.Outcome.Severity() > was.Outcome.Severity() {
		a.breach(group, row, "%s (%s), was %s", now.Outcome, now.Reason, was.Outcome)
		return
	}
	if row.Throughput.Below(old.Throughput) && row.Throughput.Median < old.Throughput.Median*(1-tolerance) {
		a.breach(group, row, "throughput %s/s, was %s/s", units.Count(row.Throughput.Median), units.Count(old.Throughput.Median))
	}
	for _, cost := range []struct {
		what     string
		was, now Figure
		write    func(float64) string
	}{
		{"time", old.Elapsed, row.Elapsed, units.Nanos},
		{"peak memory", old.Memory, row.Memory, units.Bytes},
		{"objects left", old.Left, row.Left, units.Count},
		{"wrappers left", old.WrappersLeft, row.WrappersLeft, units.Count},
	} {
		if cost.was.Below(cost.now) && cost.now.Median > cost.was.Median*(1+tolerance) {
			a.breach(group, row, "%s %s, was %s", cost.what, cost.write(cost.now.Median), cost.write(cost.was.Median))
		}
	}
	a.comparePauses(group, old, row, tolerance)
}
