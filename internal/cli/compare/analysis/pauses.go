package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
)

const (
	// longStop is a standstill that a service would notice.
	longStop = 100 * time.Millisecond
	// longStopOnce takes its place for a figure without an interval, which a busy machine may have stretched.
	longStopOnce = 250 * time.Millisecond
	// largeShare is too much of the time to be stopped for.
	largeShare = 0.05
	// pauseFactor is how many times worse than the calmest of its group a cell must be, to be blamed.
	pauseFactor = 2
)

// standsStill reports whether a row's pauses are bad in themselves, and far worse than the other row's.
func (g Group) standsStill(row, other Row) bool {
	long := float64(longStop)
	if row.LongestStop.Confidence == 0 {
		long = float64(longStopOnce)
	}
	if row.LongestStop.Lo > max(long, pauseFactor*other.LongestStop.Hi) {
		return true
	}
	// Where a built-in workload runs flat out, many short pauses show in its speed.
	return (g.Workload.Paced || !g.Workload.BuiltIn) && row.StoppedFor.Lo > long &&
		row.StoppedShare.Lo > max(largeShare, pauseFactor*other.StoppedShare.Hi)
}

// calmer returns a row that did the same work with far less standing still, or nil.
func (g Group) calmer(row Row) *Row {
	rows := g.where(func(other Row) bool {
		return g.alike(other, row.GIL) && other.LongestStop.Known() && g.standsStill(row, other)
	})
	if len(rows) == 0 {
		return nil
	}
	return new(slices.MinFunc(rows, byLongestStop))
}

func byLongestStop(a, b Row) int { return cmp.Compare(a.LongestStop.Median, b.LongestStop.Median) }

func (g Group) markPausing() {
	for i, row := range g.Rows {
		g.Rows[i].Pausing = g.calmer(row) != nil
	}
}

// comparePauses holds a row's standstills against the baseline's. Pauses of a few milliseconds differ severalfold
// between two days on one machine, so a rise must also be large in itself.
func (a *Analysis) comparePauses(g Group, old, row Row, tolerance float64) {
	const leastLonger, leastShare = float64(10 * time.Millisecond), 0.01
	worse := func(was, now Figure, least float64) bool {
		return was.Below(now) && now.Median > max(was.Median*(1+tolerance), was.Median+least)
	}
	longer, more := worse(old.LongestStop, row.LongestStop, leastLonger), worse(old.StoppedShare, row.StoppedShare, leastShare)
	// What would be the outcome "pauses" beside the baseline's cell needs no intervals.
	if longer || more || old.LongestStop.Known() && g.standsStill(row, old) && row.StoppedFor.Median > old.StoppedFor.Median*(1+tolerance) {
		a.breach(g, row, "longest stop %s and time stopped %s, were %s and %s", units.Nanos(row.LongestStop.Median),
			units.Percent(row.StoppedShare.Median), units.Nanos(old.LongestStop.Median), units.Percent(old.StoppedShare.Median))
	}
}

// standstills also reports long pauses that no other row shows up, if the bridge has a part in them.
func standstills(g Group) *Finding {
	rows := g.where(func(r Row) bool { return r.Pausing || r.ForcedFull.Median > 0 && g.standsStill(r, Row{}) })
	if len(rows) == 0 {
		return nil
	}
	describe := func(r Row) string {
		return fmt.Sprintf("%s of the time and up to %s at once under %s", units.Percent(r.StoppedShare.Median), units.Nanos(r.LongestStop.Median), r.Setting)
	}
	worst := slices.MaxFunc(rows, byLongestStop)
	finding := &Finding{
		Outcome: results.OK, Title: "The program stands still under " + which(rows, g.Rows),
		Detail: "It was stopped for " + describe(worst),
		Remedy: "Close handles when you are done with them, so that no collection has to find them. " +
			"-Xlog:gc gives the cause of each of Java's pauses, and -XX:+UseZGC shortens them.",
	}
	if calm := g.calmer(worst); calm != nil {
		finding.Detail += ", against " + describe(*calm)
	}
	finding.Detail += "."
	if full := int64(worst.ForcedFull.Median); full > 0 {
		finding.Detail += " The bridge forced " + units.Plural(full, "full collection") + "."
	}
	return finding
}
