package compare

import (
	"cmp"
	"context"
	"math/rand/v2"
	"runtime"
	"slices"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/cli/compare/analysis"
	"github.com/gojpy/gojpy/internal/cli/compare/cell"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/cli/compare/workloads"
	"github.com/gojpy/gojpy/internal/host/version"
	"github.com/gojpy/gojpy/internal/settings"
)

// step is one run of a job.
type step struct {
	*job
	unrecorded bool
}

// steps puts the runs in rounds, each shuffled, so that a drift of the machine hits all cells
// alike and an interrupted comparison has covered them evenly.
func (p *plan) steps() []step {
	var round, all []step
	for _, job := range p.jobs {
		round = append(round, step{job: job})
	}
	if p.repeat >= analysis.FewestRuns {
		usual := slices.IndexFunc(p.jobs, func(j *job) bool { return j.Strategy == settings.Default().Strategy })
		round = append(round, step{job: p.jobs[max(usual, 0)], unrecorded: true})
	}
	for range p.repeat {
		rand.Shuffle(len(round), func(i, j int) { round[i], round[j] = round[j], round[i] })
		all = append(all, round...)
	}
	return all
}

// wanted spares the user a second wait for a cell that hung or had no host. An unrecorded run
// cannot be watched, so it is only for a cell that has been seen to end well.
func (s step) wanted() bool {
	if s.unrecorded {
		return len(s.Runs) > 0 && !slices.ContainsFunc(s.Runs, func(run results.Run) bool {
			return run.Stopped || run.Outcome.Severity() > results.Leak.Severity()
		})
	}
	return !slices.ContainsFunc(s.Runs, func(run results.Run) bool { return run.Outcome.Hung() || run.Outcome == results.Error })
}

// measure runs the plan. If it cannot get to the end, it returns what it has with the reason.
func (p *plan) measure(ctx context.Context, logs *logs, bar *progress) (*results.Results, error) {
	began := time.Now()
	steps := p.steps()
	var err error
	done := 0
	for len(steps) > 0 && err == nil {
		next := steps[0]
		steps = steps[1:]
		if next.unrecorded && len(next.Runs) == 0 {
			steps = append(steps, next)
		} else if next.wanted() {
			bar.begin(done, done+1+len(steps), next.Name())
			err = next.run(ctx, logs, bar)
			done++
		}
	}
	if err == nil {
		err = p.checkGrowth(ctx, logs, bar, done)
	}
	bar.end()
	r := &results.Results{
		Format: results.Format, Started: began.Truncate(time.Second), Elapsed: time.Since(began), Interrupted: err != nil,
		Machine: results.ThisMachine(), Versions: results.Versions{Gojpy: version.Number(), Go: runtime.Version()},
		Strategies: strategy.Added(), Workloads: p.workloads, Cells: p.cells(),
	}
	return r, err
}

func (s step) run(ctx context.Context, logs *logs, bar *progress) error {
	spec := s.spec
	spec.Log, spec.Unrecorded = logs.next(s.Cell), s.unrecorded
	result, err := cell.Run(ctx, spec)
	if err != nil {
		return err
	}
	run := result.Run
	if s.workload.BuiltIn {
		useReport(&run, result.FullOutput)
		if report, found := workloads.FindReport(result.FullOutput); found {
			run.Steady = result.Between(report.Began, report.Began.Add(report.Elapsed))
		}
	}
	if s.unrecorded {
		if run.Throughput != nil {
			s.Unrecorded = append(s.Unrecorded, *run.Throughput)
		} else if run.Outcome == results.OK {
			s.Unrecorded = append(s.Unrecorded, float64(run.Elapsed))
		}
		logs.settle(false)
		bar.result("unrecorded")
		return nil
	}
	spoilt := run.Outcome.Severity() > results.Leak.Severity() && !s.workload.ByDesign(s.GIL, run.Outcome)
	run.Log = logs.settle(spoilt)
	s.Runs = append(s.Runs, run)
	bar.result(string(run.Outcome))
	return nil
}

// useReport prefers what a built-in workload measured of itself to the bridge's own counters.
func useReport(run *results.Run, output string) {
	if run.Stopped || run.Outcome.Severity() > results.Leak.Severity() {
		run.Latency = nil // of calls, which would be taken for that of operations
		return
	}
	report, found := workloads.FindReport(output)
	if !found {
		run.Outcome, run.Reason = results.Failed, "the workload printed no figures"
		return
	}
	run.Throughput, run.Latency, run.Left = new(report.Throughput()), results.NewSpread(report.Latency), &report.Left
	run.Outcome, run.Reason = results.OK, ""
	if report.Left > 0 {
		run.Outcome, run.Reason = results.Leak, units.Plural(report.Left, "dead object")+" never released"
	}
}

// cells returns those that have a run. Where the workload chose its own Python, it is named now.
func (p *plan) cells() []results.Cell {
	var cells []results.Cell
	var seen string
	for _, job := range p.jobs {
		for _, run := range job.Runs {
			seen = cmp.Or(seen, run.Python)
		}
		if len(job.Runs) > 0 {
			cells = append(cells, job.Cell)
		}
	}
	for i := range cells {
		cells[i].Python = cmp.Or(cells[i].Python, seen)
	}
	return cells
}
