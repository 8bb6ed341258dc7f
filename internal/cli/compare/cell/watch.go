package cell

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/platform"
)

const (
	pollEvery = 50 * time.Millisecond
	// A host that stands still uses less than this share of a core: its timers go on ticking.
	idleShare = 0.1
)

// stop says why a run was ended from outside.
type stop struct {
	outcome results.Outcome
	reason  string
	hang    *results.Hang
	// output is what the workload had printed before it was asked for its stacks.
	output string
}

// watch returns when the command has ended, or with the reason to end it.
func (p *process) watch(ctx context.Context) (*stop, error) {
	ticker := time.NewTicker(pollEvery)
	defer ticker.Stop()
	var pulse pulse
	patience := p.Stall
	for {
		select {
		case <-p.exited:
			return nil, ctx.Err()
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-ticker.C:
		}
		now := p.observe()
		if p.Ceiling > 0 && now.memory > p.Ceiling {
			return &stop{outcome: results.Leak, reason: "memory passed the ceiling of " + units.Bytes(float64(p.Ceiling))}, nil
		}
		still := pulse.stillFor(now)
		if still == 0 {
			patience = p.Stall
		}
		late, stalled := time.Since(p.began) > p.Timeout, p.Stall > 0 && still > patience && now.hosts > 0
		if !late && !stalled {
			continue
		}
		output := p.output.String()
		hang := p.askForStacks(ctx)
		// A host that merely waits for something outside holds nobody up, and may go on.
		if (stalled || still > min(time.Second, p.Timeout/2)) && blocked(hang) && p.observe().work == now.work {
			return &stop{results.Deadlock, "no progress for " + units.Duration(still.Round(100*time.Millisecond)), hang, output}, ctx.Err()
		}
		if late {
			return &stop{results.Timeout, fmt.Sprint("still running after ", p.Timeout), hang, output}, ctx.Err()
		}
		patience *= 2
		pulse.excuse(p.observe())
	}
}

// observation is the state of the workload's processes at one moment.
type observation struct {
	at        time.Time
	hosts     int
	memory    int64
	processor time.Duration
	// work changes whenever a host makes or releases a handle, or a wait for the GIL ends.
	work int64
}

func (p *process) observe() observation {
	pids := p.runningHosts()
	now := observation{at: time.Now(), hosts: len(pids)}
	if !slices.Contains(pids, p.cmd.Process.Pid) {
		pids = append(pids, p.cmd.Process.Pid)
	}
	for _, pid := range pids {
		resident, _ := platform.Memory(pid)
		now.memory += resident
		now.processor += platform.ProcessorTime(pid)
	}
	hosts, _ := p.reader.Hosts() // gather reports the error
	for _, host := range hosts {
		last := host.Last().Stats
		now.work += 1 + last.Made + last.Released + int64(results.GILWait(last))
	}
	return now
}

// pulse finds out how long the processes have stood still.
type pulse struct {
	// moved is the last sign of life, and window the start of the span over which processor time is judged.
	moved, window observation
}

func (p *pulse) stillFor(now observation) time.Duration {
	const span = 500 * time.Millisecond // long enough for a few of the kernel's ticks
	busy := float64(now.processor-p.window.processor) > idleShare*float64(span)
	if p.moved.at.IsZero() || busy || now.work != p.moved.work || now.hosts != p.moved.hosts {
		p.moved, p.window = now, now
	} else if now.at.Sub(p.window.at) >= span {
		p.window = now
	}
	return now.at.Sub(p.moved.at)
}

// excuse leaves the processor time used so far out of account.
func (p *pulse) excuse(now observation) { p.window = now }
