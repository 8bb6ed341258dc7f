package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/settings"
)

// Finding is one fault that the runs show.
type Finding struct {
	// Outcome grades the finding. It is OK for one that only costs time or memory.
	Outcome results.Outcome
	Title   string
	// Group is the title of the group that it was found in.
	Group string
	// Expected says that a built-in workload is there to show this.
	Expected bool
	Detail   string
	// Evidence holds lines from the workload or the bridge. They are not ours, and must stay text.
	Evidence []string
	Remedy   string
	// Hang and Log come from one run that shows the fault.
	Hang *results.Hang
	Log  string
}

const mostEvidence = 5

// Each finder returns nil unless the group shows its fault.
var finders = []func(Group) *Finding{
	badEnd{results.Error, "Nothing measured", "Put java, junit or python after --, or have your build tool run its tests on gojpy as its java, " +
		"without skipping those that are up to date (Gradle: --rerun).", nil}.find,
	badEnd{results.Crash, "Crash", "Read the log, and any hs_err file that the JVM left in the working directory.", nil}.find,
	badEnd{results.Deadlock, "Deadlock", "The stacks show what the thread that holds the GIL waits for. Let it wait without the GIL.", deadlocked}.find,
	badEnd{results.Timeout, "Time-out", "See in the stacks what it was doing. If it only needs longer, raise --timeout.", nil}.find,
	badEnd{results.Failed, "Failure", "Read the log.", failed}.find,
	loops, unreleased, bloat, standstills, blockedConstructors,
}

func (a *Analysis) findings() []Finding {
	var all []Finding
	for _, group := range a.Groups {
		// Growth comes first, since it may be why a run failed or ran out of time.
		for _, find := range slices.Concat(growthFinders(group), finders) {
			if finding := find(group); finding != nil {
				finding.Group = a.Title(group)
				finding.Expected = group.Workload.BuiltIn && len(group.where(func(r Row) bool {
					added := !a.Ours(group.Workload, r.Setting) && finding.Outcome != results.OK && !group.Workload.ByDesign(r.GIL, finding.Outcome)
					return (added || a.Forbids(group.Workload, r.Setting, finding.Outcome)) && r.had(finding.Outcome)
				})) == 0
				all = append(all, *finding)
			}
		}
	}
	return all
}

// A badEnd is the fault of having had some outcome.
type badEnd struct {
	outcome       results.Outcome
	title, remedy string
	// refine, if set, is given the finding and the run that it cites.
	refine func(*Finding, Group, results.Run)
}

func (e badEnd) find(g Group) *Finding {
	rows := g.where(func(r Row) bool { return r.had(e.outcome) })
	if len(rows) == 0 {
		return nil
	}
	var runs []results.Run
	total := 0
	for _, row := range rows {
		total += len(row.Runs)
		runs = append(runs, row.RunsWith(e.outcome)...)
	}
	// What an added strategy did wrong is cited before what a workload does by design.
	cited := max(0, slices.IndexFunc(rows, func(r Row) bool { return byStrategy(r.RunsWith(e.outcome)[0]) }))
	run := rows[cited].RunsWith(e.outcome)[0]
	finding := &Finding{
		Outcome: e.outcome, Title: e.title + " under " + which(rows, g.Rows), Remedy: e.remedy, Hang: run.Hang, Log: run.Log,
		Detail: fmt.Sprintf("Seen in %d of %s. Under %s: %s.", len(runs), units.Plural(total, "run"), rows[cited].Setting, run.Reason),
	}
	for _, test := range run.Tests {
		if test.Status == results.Unfinished {
			finding.Evidence = append(finding.Evidence, "During the test "+test.Name)
		}
	}
	if run.Hang != nil {
		finding.Evidence = append(finding.Evidence, run.Hang.GIL...)
	} else if run.Output != "" {
		finding.Evidence = append(finding.Evidence, strings.Split(run.Output, "\n")...)
	}
	if e.refine != nil {
		e.refine(finding, g, run)
	}
	if byStrategy(run) {
		finding.Remedy = "Mend the strategy " + rows[cited].Label() + ". The log has the whole stack of its panic."
		if run.Hang != nil {
			finding.Remedy = "Mend the strategy " + rows[cited].Label() + ", whose " + run.Hang.Strategy + " did not return. " +
				"Leaving must not wait, and Work must end with its context. The Go stacks show where it stands."
		}
	}
	return finding
}

// byStrategy reports whether an added strategy blocked the run, or panicked in it.
func byStrategy(run results.Run) bool {
	return run.Hang != nil && run.Hang.Strategy != "" || strings.HasPrefix(run.Reason, strategy.Blame)
}

func deadlocked(finding *Finding, g Group, _ results.Run) {
	underDrop := g.where(func(r Row) bool { return r.GIL == results.Drop && r.Worst().Outcome == results.Deadlock })
	switch {
	case len(underDrop) == 0:
		finding.Remedy = "Set -D" + settings.GILKey + "=drop, so that no thread keeps the GIL while its Java code waits for one that needs it."
	case finding.Hang != nil && strings.Contains(finding.Hang.Java, "Java-level deadlock"):
		finding.Remedy = "The JVM found threads that wait for each other's locks. The end of the Java stacks names them."
	}
}

func failed(finding *Finding, _ Group, run results.Run) {
	var failures []string
	for _, test := range run.Tests {
		if test.Status == results.TestFailed {
			message, _, _ := strings.Cut(test.Message, "\n")
			failures = append(failures, test.Name+": "+message)
		}
	}
	if len(failures) > 0 {
		finding.Evidence = failures[:min(len(failures), mostEvidence)]
		finding.Detail += " " + units.Plural(len(failures), "test") + " failed in it."
	}
}

func loops(g Group) *Finding {
	most := func(r Row) results.Run {
		return slices.MaxFunc(r.Runs, func(a, b results.Run) int { return cmp.Compare(a.Leaks.InLoops(), b.Leaks.InLoops()) })
	}
	rows := g.where(func(r Row) bool { return most(r).Leaks.InLoops() > 0 })
	if len(rows) == 0 {
		return nil
	}
	leaks := most(slices.MaxFunc(rows, func(a, b Row) int { return cmp.Compare(most(a).Leaks.InLoops(), most(b).Leaks.InLoops()) })).Leaks
	finding := &Finding{
		Outcome: results.Leak, Title: "Reference loops between Java and Python",
		Detail: fmt.Sprintf("At exit, up to %s remained under %s. Neither runtime's own collector can free them.",
			units.Plural(leaks.InLoops(), "loop"), which(rows, g.Rows)),
		Remedy: "Close the handle in the loop when you are done with it, or call Bridge.collectCycles(). " +
			"Only adaptive collects loops by itself, once enough have piled up.",
	}
	for _, loop := range leaks.Loops[:min(len(leaks.Loops), mostEvidence)] {
		finding.Evidence = append(finding.Evidence, units.Count(float64(loop.Count))+" × "+loop.Path)
	}
	return finding
}

func unreleased(g Group) *Finding {
	rows := g.where(func(r Row) bool {
		worst := r.Worst()
		return worst.Outcome == results.Leak && !worst.Stopped && worst.Leaks.InLoops() == 0 && !strings.HasPrefix(worst.Reason, results.StillGrowing)
	})
	if len(rows) == 0 {
		return nil
	}
	worst := slices.MaxFunc(rows, func(a, b Row) int { return cmp.Compare(a.Left.Median, b.Left.Median) })
	return &Finding{
		Outcome: results.Leak, Title: "Dead objects not released under " + which(rows, g.Rows),
		Detail: fmt.Sprintf("Under %s: %s.", worst.Setting, worst.Worst().Reason),
		Remedy: "init and deferred release nothing while the program leaves Python alone, and manual nothing until it calls PyObject.cleanup(). " +
			"A strategy of your own must call Release, and from Work too if the program can be idle.",
	}
}

func bloat(g Group) *Finding {
	rows := g.where(func(r Row) bool {
		// Where the program keeps what it makes, the finding on growth has the cause.
		return (r.Bloated || r.Worst().Outcome == results.Leak && r.Worst().Stopped) && !r.Growth.Leaks()
	})
	if len(rows) == 0 {
		return nil
	}
	worst := slices.MaxFunc(rows, func(a, b Row) int { return cmp.Compare(a.Memory.Median, b.Memory.Median) })
	run := worst.Typical()
	finding := &Finding{
		Outcome: results.OK, Title: "Dropped objects pile up",
		Detail: fmt.Sprintf("Memory peaked at %s under %s", units.Bytes(worst.Memory.Median), worst.Setting),
		Remedy: "Close handles when you are done with them (try-with-resources), or use adaptive, which asks for a collection when memory grows.",
	}
	if lean := g.leanest(worst.GIL); lean != nil && worst.Bloated {
		finding.Detail += fmt.Sprintf(", against %s under %s", units.Bytes(lean.Memory.Median), lean.Setting)
		if worst.MemoryAdded.Known() && lean.MemoryAdded.Known() {
			finding.Detail += fmt.Sprintf(" (%s and %s of it added after set-up)", units.Bytes(worst.MemoryAdded.Median), units.Bytes(lean.MemoryAdded.Median))
		}
	}
	if run.Outcome == results.Leak && run.Stopped {
		finding.Outcome = results.Leak
		finding.Detail += "; the run was ended because " + run.Reason
	}
	finding.Detail += "."
	const large = 32 << 10
	if handles, each := steepestGrowth(run.Timeline); handles == 0 {
		finding.Title = "Memory grows"
		finding.Detail += " The number of handles did not grow with it."
	} else {
		finding.Detail += fmt.Sprintf(" It grew by about %s with each unreleased handle.", units.Bytes(each))
		if each >= large {
			finding.Title = "Large dropped objects pile up"
			finding.Detail += " Java sees only the small handles, and so has no reason to collect them."
		}
	}
	dropped := run.Leaks.Dropped()
	for _, kind := range dropped[:min(len(dropped), mostEvidence)] {
		const trifling = 100 // times fewer than the commonest
		if kind.Count*trifling > dropped[0].Count {
			finding.Evidence = append(finding.Evidence, units.Count(float64(kind.Count))+" × "+kind.Type+", dropped but uncollected at exit")
		}
	}
	finding.Title += " under " + which(rows, g.Rows)
	return finding
}

// steepestGrowth looks at the steps that took memory through the upper half of its climb, and
// returns how many handles piled up in them and what each cost. The lower half is left out,
// since the runtimes' own start falls into it.
func steepestGrowth(line results.Timeline) (handles int64, bytesEach float64) {
	peak := slices.Index(line.Memory, line.Peak())
	if peak < 0 {
		return 0, 0
	}
	// Set-up may have built a large heap before the first handle.
	from, first := peak, slices.IndexFunc(line.Held, func(held int64) bool { return held > 0 })
	for from > max(first, 0) && line.Memory[from] > line.Memory[peak]/2 {
		from--
	}
	handles = slices.Max(line.Held[from:peak+1]) - line.Held[from]
	if handles <= 0 {
		return 0, 0
	}
	return handles, float64(line.Memory[peak]-line.Memory[from]) / float64(handles)
}

func blockedConstructors(g Group) *Finding {
	rows := g.where(func(r Row) bool {
		return r.ConstructorWait.Median > float64(max(10*time.Millisecond, r.Typical().Elapsed/100))
	})
	if len(rows) == 0 {
		return nil
	}
	worst := slices.MaxFunc(rows, func(a, b Row) int { return cmp.Compare(a.ConstructorWait.Median, b.ConstructorWait.Median) })
	return &Finding{
		Outcome: results.OK, Title: "Constructors wait for the GIL under " + which(rows, g.Rows),
		Detail: fmt.Sprintf("Threads that only made a handle waited %s in all under %s.", units.Nanos(worst.ConstructorWait.Median), worst.Setting),
		Remedy: "init cleans up inside constructors. No other strategy takes the GIL there.",
	}
}
