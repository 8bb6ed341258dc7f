package compare

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/gojpy/gojpy/internal/cli/compare/cell"
	"github.com/gojpy/gojpy/internal/cli/compare/growth"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/settings"
)

// checkGrowth finds out which cells of the user's workload were still growing at their end.
//
// Their own runs cannot tell: garbage that no collection has found rises just as a leak does, and to collect it there
// would do the strategy's work. So the workload runs again, with collections. Cells that ended alike share that run.
func (p *plan) checkGrowth(ctx context.Context, logs *logs, bar *progress, done int) error {
	var teams [][]*job
	for _, j := range p.jobs {
		if j.workload.BuiltIn || len(j.Runs) == 0 || !j.mayGrow() {
			continue
		}
		if j.longest().Elapsed < growth.ShortestRun {
			j.Growth = &results.Growth{Unknown: fmt.Sprintf("the runs were too short, at under %s", units.Duration(growth.ShortestRun))}
		} else if i := slices.IndexFunc(teams, func(team []*job) bool { return team[0].endedLike(j) }); i >= 0 {
			teams[i] = append(teams[i], j)
		} else {
			teams = append(teams, []*job{j})
		}
	}
	for i, team := range teams {
		// The workload is least likely to hang under the defaults.
		j := team[max(0, slices.IndexFunc(team, func(j *job) bool { return j.Strategy == settings.Default().Strategy && j.GIL == results.Drop }))]
		bar.begin(done+i, done+len(teams), j.Name()+", for growth")
		found, looked, err := j.runForGrowth(ctx, logs)
		if err != nil {
			return err
		}
		for _, j := range team {
			j.adopt(growth.Confirm(found, looked, j.longest()))
			j.borrowRoots(looked.Leaks)
		}
		bar.result(growth.Summary(j.Growth))
	}
	return nil
}

func (j *job) longest() results.Run {
	return slices.MaxFunc(j.Runs, func(a, b results.Run) int { return cmp.Compare(a.Elapsed, b.Elapsed) })
}

// mayGrow spares the user a second wait for a run that ended badly, unless growth may be why.
func (j *job) mayGrow() bool {
	const suspicious = 64 << 20
	switch worst := j.Worst(); worst.Outcome {
	case results.Error, results.Deadlock:
		return false
	case results.Timeout, results.Crash:
		return worst.Steady != nil && worst.Steady.MemoryAdded > suspicious
	default:
		return true
	}
}

// endedLike reports whether two cells of one program left about as much behind, and added about as much memory.
func (j *job) endedLike(other *job) bool {
	const someObjects, someBytes = 10, 32 << 20
	figures := func(run results.Run) (handles, wrappers, added int64) {
		if run.Leaks != nil && run.Leaks.Wrappers != nil {
			handles, wrappers = run.Leaks.Handles, *run.Leaks.Wrappers
		}
		if run.Steady != nil {
			added = run.Steady.MemoryAdded
		}
		return handles, wrappers, added
	}
	near := func(a, b, slack int64) bool { return max(a, b) <= min(a, b)*3/2+slack }
	h1, w1, m1 := figures(j.longest())
	h2, w2, m2 := figures(other.longest())
	return j.Python == other.Python && j.Tuning == other.Tuning && j.Worst().Stopped == other.Worst().Stopped &&
		near(h1, h2, someObjects) && near(w1, w2, someObjects) && near(m1, m2, someBytes)
}

func (j *job) runForGrowth(ctx context.Context, logs *logs) (*results.Growth, results.Run, error) {
	spec, seen := j.spec, j.longest()
	spec.Log, spec.Env = logs.next(j.Cell), append(slices.Clone(spec.Env), record.LookVariable+"=1")
	if !seen.Outcome.Hung() {
		spec.Timeout *= 2 // the looks take up to half of the time
	}
	if seen.Settings[settings.LeakSampleKey] == "0" {
		const samples = 5000 // each costs a walk of the stack
		crossings := seen.Stats.Made
		if seen.Latency != nil {
			crossings = max(crossings, seen.Latency.Count)
		}
		spec.Env = withOverrides(spec.Env, fmt.Sprint(settings.LeakSampleKey, "=", 1+crossings/samples))
	}
	result, err := cell.Run(ctx, spec)
	if err != nil {
		return nil, results.Run{}, err
	}
	logs.settle(false)
	found := growth.Judge(result.Recordings)
	if !found.Grew() && result.Outcome.Severity() > max(j.Worst().Outcome.Severity(), results.Leak.Severity()) {
		found = &results.Growth{Unknown: fmt.Sprintf("the run that was to tell went wrong: %s (%s)", result.Outcome, result.Reason)}
	}
	return found, result.Run, nil
}

// borrowRoots fills in what the timed runs leave out if the heaps are large.
func (j *job) borrowRoots(looked *results.Leaks) {
	for _, run := range j.Runs {
		if own := run.Leaks; own != nil && slices.Contains(own.Unseen, leaks.TooLarge) && looked != nil && len(looked.Roots) > 0 {
			own.Roots, own.Unseen = looked.Roots, slices.Concat(looked.Unseen, []string{"These come from the run that looked for growth."})
		}
	}
}

func (j *job) adopt(found *results.Growth) {
	j.Growth = found
	for i, run := range j.Runs {
		if found.Leaks() && run.Outcome == results.OK {
			j.Runs[i].Outcome, j.Runs[i].Reason = results.Leak, growth.Summary(found)
		}
	}
}
