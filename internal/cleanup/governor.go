package cleanup

import (
	"math"
	"sync/atomic"
	"time"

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
	g.watchInstances()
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
	// The two figures must be of one moment, or what Java's heap gained in between would count as ours.
	const mostTries = 3
	for try := 1; ; try++ {
		before := g.memory.Resident()
		g.javaWithin, g.javaBeside = g.memory.Java().Footprint()
		if after := g.memory.Resident(); after-before < leastStep/4 || try == mostTries {
			return after - g.javaWithin
		}
	}
}

// begin keeps calls from outrunning a worker that is late with its first look, from which growth counts.
func (g *governor) begin() {
	const never = math.MaxInt64
	g.marks.Store(&marks{alarm: never, slow: g.memory.Resident() + leastStep/4, ceiling: never, quota: never})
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
