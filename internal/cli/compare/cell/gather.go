package cell

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/cli/compare/junit"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/stats"
)

// stuckAfter is how long a backlog must have gone untouched at exit to be a leak. It is longer
// than the default sleep of the thread strategy's worker.
const stuckAfter = 1500 * time.Millisecond

func (p *process) gather(stop *stop, elapsed time.Duration, output string) results.Run {
	hosts, hostsErr := p.reader.Hosts()
	tests, testsErr := junit.Read(p.folder)
	run := combine(hosts, p.began, elapsed)
	run.Tests = tests
	status, _ := p.state.Sys().(syscall.WaitStatus)
	run.Status = status.ExitStatus()
	if status.Signaled() {
		run.Status = 128 + int(status.Signal())
	}
	cutShort := slices.ContainsFunc(hosts, func(h *record.Host) bool { return h.PID == p.cmd.Process.Pid && !h.Finished })

	lastWords, panicked := strategy.Panicked(output)

	switch err := errors.Join(hostsErr, testsErr); {
	case err != nil:
		run.Outcome, run.Reason = results.Error, err.Error()
	case p.Unrecorded && stop == nil && run.Status == 0:
		run.Outcome = results.OK
	case len(hosts) == 0 && !panicked:
		run.Outcome, run.Reason = results.Error, fmt.Sprintf("no host started, and the command ended with status %d", run.Status)
		if stop != nil {
			run.Reason, run.Stopped = "no host started; "+stop.reason, true
		}
	case panicked && (stop != nil || run.Status != 0 || len(hosts) == 0):
		reason, _, _ := strings.Cut(lastWords, "\n")
		run.Outcome, run.Reason, run.Left, output = results.Crash, excerpt(reason), nil, panicFrames(lastWords)
	case stop != nil:
		run.Outcome, run.Reason, run.Hang, run.Stopped, run.Left = stop.outcome, stop.reason, stop.hang, true, nil
		output = stop.output
	case status.Signaled():
		run.Outcome, run.Reason = results.Crash, fmt.Sprintf("killed by signal %d (%s)", status.Signal(), status.Signal())
	case run.Status != 0 && (cutShort || fatal(output)):
		run.Outcome, run.Reason = results.Crash, fmt.Sprintf("a host died, with status %d", run.Status)
	case run.Status != 0:
		run.Outcome, run.Reason = results.Failed, fmt.Sprintf("ended with status %d", run.Status)
	default:
		run.Outcome, run.Reason = judgeLeaks(run, hosts)
	}
	if run.Outcome.Severity() > results.Leak.Severity() {
		run.Output = excerpt(output)
	}
	return run
}

// panicFrames keeps of a strategy's last words the frames nearest to the panic.
func panicFrames(lastWords string) string {
	const mostLines = 6
	_, frames, _ := strings.Cut(lastWords, "\npanic(")
	lines := strings.Split(frames, "\n")
	return strings.Join(lines[min(2, len(lines)):min(2+mostLines, len(lines))], "\n")
}

// fatal finds the last words of a host that was not the command itself.
func fatal(output string) bool {
	return strings.Contains(output, "A fatal error has been detected by the Java Runtime") ||
		strings.Contains(output, "Fatal Python error")
}

func judgeLeaks(run results.Run, hosts []*record.Host) (results.Outcome, string) {
	// Loops that are being collected as the program runs are only the latest few.
	if loops := run.Leaks.InLoops(); loops > 0 && run.Stats.CycleHandles == 0 && !awaitTheirPass(run.Leaks, hosts) {
		return results.Leak, units.Plural(loops, "reference loop") + " left at exit"
	}
	if slices.ContainsFunc(hosts, stuck) {
		return results.Leak, units.Plural(run.Stats.Backlog, "dead object") + " never released"
	}
	return results.OK, ""
}

// awaitTheirPass reports whether all the loops are dropped instances of Python classes that extend Java's, under the
// strategy that frees those in its own time.
func awaitTheirPass(left *results.Leaks, hosts []*record.Host) bool {
	return !slices.ContainsFunc(left.Loops, func(l results.Loop) bool { return !leaks.Inherent(l.Path) }) &&
		!slices.ContainsFunc(hosts, func(h *record.Host) bool { return h.Strategy != strategy.Adaptive })
}

// stuck reports whether nothing has been taken from the host's backlog for some time.
func stuck(host *record.Host) bool {
	drained := func(s stats.Snapshot) int64 { return s.Noticed - s.Backlog }
	last := host.Last()
	for _, sample := range slices.Backward(host.Samples) {
		if sample.Stats.Backlog == 0 || drained(sample.Stats) != drained(last.Stats) {
			return false
		}
		if last.Time.Sub(sample.Time) >= stuckAfter {
			return true
		}
	}
	return false
}

// combine adds up the hosts of one run.
func combine(hosts []*record.Host, began time.Time, elapsed time.Duration) results.Run {
	run := results.Run{Elapsed: elapsed, Hosts: len(hosts), Timeline: timeline(hosts, began, elapsed), Steady: steady(hosts, afterSetUp)}
	var calls, waits []stats.Bucket
	var reporting, longest time.Duration
	for _, host := range hosts {
		last := host.Last()
		run.Java, run.Python = cmp.Or(run.Java, host.Java), cmp.Or(run.Python, host.Python)
		run.Overridden = append(run.Overridden, host.Overridden...)
		if life := last.Time.Sub(host.Samples[0].Time); life >= longest {
			longest, run.Settings, run.JavaOptions = life, host.Settings, host.JavaOptions
			if host.Collector != "" && !slices.Contains(run.JavaOptions, host.Collector) {
				run.JavaOptions = append(slices.Clone(run.JavaOptions), host.Collector)
			}
		}
		run.PeakMemory = max(run.PeakMemory, last.PeakResident)
		run.Collections += last.Collections
		run.Stats = add(run.Stats, last.Stats)
		calls, waits = append(calls, host.CallLatency...), append(waits, host.ReleaseWait...)
		reporting = max(reporting, host.LeaksTook)
		var leaks results.Leaks
		if json.Unmarshal(host.Leaks, &leaks) == nil {
			run.Leaks = addLeaks(run.Leaks, leaks)
		}
	}
	// The leak report is ours, and takes longest under the strategies that leave most behind.
	run.Elapsed -= reporting
	slices.Sort(run.Overridden)
	run.Overridden = slices.Compact(run.Overridden)
	run.PeakMemory = max(run.PeakMemory, run.Timeline.Peak())
	run.Latency, run.ReleaseWait = results.NewSpread(calls), results.NewSpread(waits)
	if run.Leaks != nil {
		run.Left = new(run.Leaks.Handles + run.Stats.Backlog)
	}
	return run
}

func add(a, b stats.Snapshot) stats.Snapshot {
	sum := a
	total, other := reflect.ValueOf(&sum).Elem(), reflect.ValueOf(b)
	for i := range total.NumField() {
		total.Field(i).SetInt(total.Field(i).Int() + other.Field(i).Int())
	}
	sum.PeakBacklog = max(a.PeakBacklog, b.PeakBacklog)
	sum.LongestForcedPause = max(a.LongestForcedPause, b.LongestForcedPause)
	return sum
}

// timeline puts the samples of all hosts on one grid, and adds up the hosts that ran in each step.
func timeline(hosts []*record.Host, began time.Time, elapsed time.Duration) results.Timeline {
	const mostSteps, shortestStep = 120, 50 * time.Millisecond
	step := max(elapsed/(mostSteps-1)+1, shortestStep)
	steps := int(elapsed/step) + 1
	line := results.Timeline{Step: step, Memory: make([]int64, steps), Backlog: make([]int64, steps), Held: make([]int64, steps), Wrappers: make([]int64, steps)}
	place := func(s record.Sample) int { return min(max(int(s.Time.Sub(began)/step), 0), steps-1) }
	end := 0
	for _, host := range hosts {
		samples, latest := host.Samples, host.Samples[0]
		for i := place(latest); len(samples) > 0; i++ {
			var memory, backlog, held, wrappers int64
			note := func(s record.Sample) {
				memory, backlog, held = max(memory, s.Resident), max(backlog, s.Stats.Backlog), max(held, results.Held(s.Stats))
				wrappers = max(wrappers, s.Stats.Wrappers)
			}
			if place(samples[0]) > i {
				note(latest)
			}
			for ; len(samples) > 0 && place(samples[0]) <= i; samples = samples[1:] {
				latest = samples[0]
				note(latest)
			}
			line.Memory[i] += memory
			line.Backlog[i] += backlog
			line.Held[i] += held
			line.Wrappers[i] += wrappers
			end = max(end, i+1)
		}
	}
	line.Memory, line.Backlog, line.Held, line.Wrappers = line.Memory[:end], line.Backlog[:end], line.Held[:end], line.Wrappers[:end]
	return line
}
