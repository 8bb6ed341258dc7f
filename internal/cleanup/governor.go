package cleanup

import (
	"fmt"
	"math"
	"os"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/internal/stats"
)

const (
	leastStep   = 112 << 20 // growth that calls for a collection
	backedOffTo = 512 << 20 // how far that rises while collections free nothing
	tightStep   = 8 << 20   // and how far it falls near the limit
	slowSteps   = 3         // the growth from which callers wait for the worker

	// After a forced pause the program runs undisturbed for this many times as long.
	fullRest  = 2
	youngRest = 60
	cycleRest = 10

	drainSlice = 2 * time.Millisecond
)

// governor asks for collections. A small handle can pin a large object in another heap, so
// the collector that could free it feels no pressure and never runs by itself.
//
// Callers use marks, alarms, brake and heap. The rest is the worker's, which holds the GIL only to run Python.
type governor struct {
	engine *Engine
	policy *policy
	memory Memory

	marks  atomic.Pointer[marks]
	alarms chan struct{}
	brake  brake
	heap   heapWatch

	// Sizes leave Java's heap out, since collecting for its growth frees nothing of ours.
	javaWithin, javaBeside int64
	limit                  int64
	resident               gauge
	tight                  int64 // the least step, however near the limit
	brief                  bool  // it was a full one, within the budget
	restUntil              time.Time

	cycle     concurrentCycle
	loops     loopWatch
	reuse     reuseWatch
	lingering lingerWatch
}

// lingerWatch holds values of Engine.drained.
type lingerWatch struct {
	seen, settled int64
	restUntil     time.Time
}

// watch is the worker's look at memory.
func (g *governor) watch() {
	if g.limit == 0 {
		if g.limit = g.policy.Memory; g.limit == 0 {
			g.limit = g.memory.Limit()
		}
		size := g.measure()
		g.resident, g.tight, g.brief = gauge{size, leastStep}, tightStep, g.fullFits()
		g.cycle.old, g.cycle.slows = gauge{size, oldStep}, true
		g.loops.window = leastWindow
	}
	g.tendCycle()
	g.watchHeap(&g.policy.worker)
	g.watchSuspects()
	if size, grown := g.residentGrown(); grown {
		g.relieveResident(size)
	} else if g.reuse.due(g.memory.Handles()) && !g.resting() {
		g.relieveReused()
	}
	g.publish()
	g.lift()
	g.watchSurvivors()
	g.watchQuiet()
	g.watchLingering()
}

func (g *governor) publish() {
	due := g.start() + g.step() + g.javaWithin
	m := &marks{alarm: due, slow: due + (slowSteps-1)*g.step(), quota: math.MaxInt64, restUntil: g.restUntil, brief: g.brief}
	m.slow = min(m.slow, max(g.cycle.allowed(), g.size()+tightStep)+g.javaWithin)
	m.ceiling = max(due, g.ceiling()+g.javaWithin)
	if g.reuse.active() {
		m.quota = g.reuse.floor + int64(math.Ceil(g.reuse.quota))
	}
	g.marks.Store(m)
}

func (g *governor) size() int64 { return g.memory.Resident() - g.javaWithin }

// measure is size, with a fresh look at Java's share.
func (g *governor) measure() int64 {
	g.javaWithin, g.javaBeside = g.memory.Java().Footprint()
	return g.size()
}

// ceiling is the size at which the limit is at stake. It leaves room for mapped files, and for the time that collecting takes.
func (g *governor) ceiling() int64 {
	return g.limit - max(g.limit/10, min(g.limit/4, 96<<20)) - g.javaWithin - g.javaBeside
}

// start is the size from which growth counts.
func (g *governor) start() int64 {
	if g.reuse.active() {
		return g.reuse.began
	}
	return g.resident.base
}

// step is the gauge's, or less as the limit nears.
func (g *governor) step() int64 {
	return min(g.resident.step, max((g.ceiling()-g.start())/2, g.tight))
}

func (g *governor) resting() bool { return time.Now().Before(g.restUntil) }

func (g *governor) residentGrown() (size int64, grown bool) {
	size = g.size()
	if size < g.resident.base-tightStep || size >= g.start()+g.step() {
		size = g.measure()
	}
	g.resident.grown(size)
	g.cycle.old.grown(size)
	growth := size - g.start()
	return size, growth >= g.step() && (!g.resting() || growth >= slowSteps*g.step() || size >= g.ceiling())
}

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

// watchLingering settles releases once they have paused: the threads that could may now be idle.
func (g *governor) watchLingering() {
	l, drained := &g.lingering, g.engine.drained.Load()
	due := drained == l.seen && drained != l.settled && !time.Now().Before(l.restUntil) && g.memory.Lingers()
	if l.seen = drained; due {
		g.settle(false)
	}
}

func (g *governor) settle(atStake bool) {
	g.lingering.settled = g.engine.drained.Load()
	g.policy.worker.hold(func() {
		if atStake || g.pythonFits() {
			g.lingering.restUntil = time.Now().Add(cycleRest * g.collectPython())
		}
	})
}

// pythonFits and collectPython are for any thread that holds the GIL.
func (g *governor) pythonFits() bool {
	return g.engine.pythonCost.of(g.memory.PythonObjects()) <= g.policy.Pause
}

func (g *governor) collectPython() time.Duration {
	took := g.timed(g.memory.CollectPython)
	g.engine.pythonCost.note(took, g.memory.PythonObjects())
	return took
}

// timed runs and counts what stops Python.
func (g *governor) timed(stop func()) time.Duration {
	began := time.Now()
	stop()
	took := time.Since(began)
	g.engine.countPause(took)
	return took
}

// pause counts one, and begins the rest after it.
func (g *governor) pause(rest, took time.Duration) {
	g.engine.countPause(took)
	if until := time.Now().Add(rest * took); until.After(g.restUntil) {
		g.restUntil = until
	}
}

func (e *Engine) countPause(took time.Duration) {
	e.paused.Add(int64(took))
	stats.Raise(&e.longestPause, int64(took))
}
