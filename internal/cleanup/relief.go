package cleanup

import (
	"fmt"
	"math"
	"os"
	"time"

	"github.com/gojpy/gojpy/internal/settings"
)

// relieveResident frees Python objects that dead Java and Go handles pin.
func (g *governor) relieveResident(high int64) {
	low, size := g.resident.base, high
	handles, drained := g.memory.Handles(), g.engine.drained.Load()
	seen := drained
	// It has helped when half of the growth has come back.
	atStake := high >= g.ceiling()
	helped := g.relieve(atStake, func() bool {
		size = g.measure()
		if now := g.engine.drained.Load(); now > seen && size > low+(high-low)/8 {
			g.memory.Trim()
			size, seen = g.size(), now
		}
		return size <= (low+high)/2
	})
	if !helped {
		g.considerCycle(size)
	}
	// With no handle at all there is nothing to back off from: growth is none of our business.
	left := g.memory.Handles()
	fruitful := g.engine.drained.Load() > drained || left < handles || left == 0 || !g.brief && !atStake && g.cycle.slows
	g.resident.reset(size, max(leastStep, size/4), max(backedOffTo, size/2), fruitful)
	// A process that rightly is this large gets ever fewer long pauses.
	if helped {
		g.tight = tightStep
	} else if atStake {
		g.tight = min(2*g.tight, g.resident.step)
	}
	g.reuse.grew(handles-left, left, size, !helped)
}

// relieve tries ever dearer means until one has helped. Those that would stop the program for long need the limit to be at stake.
func (g *governor) relieve(atStake bool, helped func() bool) bool {
	done := func() bool {
		if g.drain() > 0 && g.memory.Lingers() && !helped() {
			g.settle(atStake)
		}
		return helped()
	}
	if g.engine.Busy() && done() || g.memory.Handles() == 0 {
		return helped()
	}
	g.pause(0, g.memory.CollectGo())
	// Where loops were the cause the last time, one collection serves for both.
	mirrored := g.loops.expected
	if mirrored {
		g.mirrorForGrowth()
	}
	g.collectJava(done)
	if done() {
		return true
	}
	if !mirrored && g.mirrorForGrowth() {
		if g.collectJava(done); done() {
			return true
		}
	}
	if atStake && g.memory.Java().Handles() > 0 && !g.fullFits() {
		g.warn()
		if g.collect(Full); done() {
			return true
		}
	}
	if g.chanceForPass(atStake) {
		g.pass()
	}
	return done()
}

// collectJava runs the most thorough collection that fits the budget.
func (g *governor) collectJava(done func() bool) {
	if g.memory.Java().Handles() == 0 {
		return
	}
	// A young collection may show that most of the heap was garbage.
	if g.brief = g.fullFits() || g.collect(Young) && g.fullFits() && !done(); g.brief {
		g.collect(Full)
	}
}

func (g *governor) fullFits() bool {
	used, _ := g.memory.Java().Heap()
	return g.engine.javaCost.of(used) <= g.policy.Pause
}

func (g *governor) collect(effort Effort) bool {
	java, began := g.memory.Java(), time.Now()
	pause, ran := java.Collect(effort)
	switch {
	case effort == Young:
		g.cycle.noYoung = !ran
		g.pause(youngRest, pause)
	case ran:
		used, _ := java.Heap()
		g.engine.javaCost.note(time.Since(began), used)
		g.pause(fullRest, pause)
		g.cycle.old.base = math.MaxInt64 // it begins anew with the next look
	}
	return ran
}

// warn says once that the limit has cost a long pause.
func (g *governor) warn() {
	if !g.engine.warned.Swap(true) {
		fmt.Fprintf(os.Stderr, "gojpy: memory is near its limit of %d MiB, so a collection may take longer than %s=%d "+
			"(allow more with %s, or close handles)\n", g.limit>>20, settings.PauseKey, g.policy.Pause.Milliseconds(), settings.MemoryKey)
	}
}

// drain releases what is in the queue now, in slices, and returns how many references anybody released meanwhile.
func (g *governor) drain() int64 {
	before := g.engine.drained.Load()
	for left, released := g.policy.worker.Len(), 1; left > 0 && released > 0 && g.policy.lasts.Err() == nil; left -= released {
		released = g.policy.worker.ReleaseFor(0, drainSlice)
	}
	return g.engine.drained.Load() - before
}
