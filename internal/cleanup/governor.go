package cleanup

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/stats"
)

// Memory is what the adaptive strategy watches, and the collectors that it can ask for help.
// The methods that collect are called with the GIL.
type Memory interface {
	// Resident returns the process's resident size in bytes.
	Resident() int64
	// Trim hands freed memory back to the system, so that Resident shows it.
	Trim()
	// Handles returns the number of live handles.
	Handles() int64
	// CollectOwners runs the collectors of the languages that hold handles, and queues the dead.
	CollectOwners()
	// Lingers reports whether what a released object held may wait for the thread that made it,
	// or else for CollectPython, as it does on a free-threaded build.
	Lingers() bool

	// Wrappers returns the number of Python objects that pin a Java object.
	Wrappers() int64
	// JavaHeap returns the bytes in use and the limit, or zeros if there is no JVM.
	JavaHeap() (used, limit int64)
	// JavaCollections counts Java's collections, whoever asked for them.
	JavaCollections() int64
	// CollectPython runs Python's collector.
	CollectPython()
	// CollectCycles frees loops that cross the heaps, and returns how many handles it freed.
	CollectCycles() int
}

const (
	leastStep   = 128 << 20 // growth in resident size that calls for a collection
	backedOffTo = 512 << 20 // how far that rises while collections free nothing
	heapSteps   = 16        // a sixteenth of the Java heap's limit calls for a Python collection

	// After a forced pause the program runs undisturbed for this many times as long.
	collectionRest = 2
	cycleRest      = 10

	leastSurvivors = 1000 // fewer new survivors than this do not call for a cycle pass
	leastWindow    = time.Second
	mostWindow     = time.Minute
	mostSkips      = 16
)

// gauge tells when a size has grown by a step from its lowest point since the last collection.
type gauge struct {
	base, step int64
}

func (g *gauge) grown(size int64) bool {
	if g.step == 0 || size < g.base {
		g.base = size
	}
	return g.step > 0 && size-g.base >= g.step
}

// reset starts the next round with the least step, or after a fruitless collection a doubled one.
func (g *gauge) reset(size, least, most int64, fruitful bool) {
	g.base = size
	if fruitful {
		g.step = least
	} else {
		g.step = max(least, min(2*g.step, most))
	}
}

// governor asks for collections. A small handle can pin a large object in another heap, so
// the collector that could free it feels no pressure and never runs by itself.
type governor struct {
	engine *Engine
	memory Memory
	now    func() time.Time

	// busy is only ever tried. Its holder may lose the GIL, so waiting for it could deadlock.
	busy         sync.Mutex
	resident     gauge
	heap         gauge
	wrappers     int64 // the fewest wrappers seen since Python last collected for us
	heapRelieved bool  // that collection freed some
	restUntil    time.Time
	cycles       cycleWatch
	reuse        reuseWatch
	lingering    lingerWatch

	drained              atomic.Int64 // references that left the queue
	paused, longestPause atomic.Int64
}

// lingerWatch holds values of governor.drained.
type lingerWatch struct {
	seen, settled int64
	restUntil     time.Time
}

// cycleWatch is the state that rations cycle passes.
type cycleWatch struct {
	restUntil   time.Time
	survivors   int64 // handles that the last pass left
	fruitful    bool  // the last pass freed most handles
	skips, left int   // how many chances to pass up after fruitless passes

	window      time.Duration
	opened      time.Time
	fewest      int64 // handles that lived through the window
	collections int64

	quiet quietWatch
}

// quietWatch remembers since when the number of handles has been the same.
type quietWatch struct {
	handles, bar      int64
	since             time.Time
	collections       int64 // Java's, just before that
	collectionsBefore int64 // at the last look
}

func (g *governor) init(e *Engine, memory Memory) {
	g.engine, g.memory, g.now = e, memory, time.Now
	g.cycles.window = leastWindow
}

// poll collects if memory has grown enough. hold runs a function with the GIL.
func (g *governor) poll(p *policy, hold func(func())) {
	due := false
	g.exclusively(func() { due = g.residentGrown() || g.heapGrown() || g.quotaFull() })
	if !due {
		return
	}
	// The GIL comes first: while the worker waits for it, producers must be able to collect.
	hold(func() {
		g.exclusively(func() {
			if g.heapGrown() {
				g.relieveHeap(p)
			}
			if g.residentGrown() {
				g.relieveResident(p)
			} else if g.quotaFull() {
				g.relieveReused(p)
			}
		})
	})
}

func (g *governor) exclusively(f func()) {
	if g.busy.TryLock() {
		defer g.busy.Unlock()
		f()
	}
}

func (g *governor) resting() bool { return g.now().Before(g.restUntil) }

func (g *governor) residentGrown() bool {
	size := g.memory.Resident()
	grown := g.resident.grown(size)
	if g.reuse.active() {
		grown = size >= g.reuse.began+g.resident.step
	}
	if g.resident.step == 0 {
		g.resident.step = leastStep
	}
	return grown && !g.resting()
}

func (g *governor) quotaFull() bool {
	return g.reuse.active() && g.reuse.due(g.memory.Handles()) && !g.resting()
}

func (g *governor) heapGrown() bool {
	wrappers := g.memory.Wrappers()
	if wrappers <= g.wrappers {
		g.wrappers = wrappers
		return false
	}
	used, limit := g.memory.JavaHeap()
	grown := g.heap.grown(used)
	if g.heap.step == 0 {
		g.heap.step = min(leastStep, limit/heapSteps)
	}
	// While collections help, more pauses are better than an OutOfMemoryError.
	urgent := used > limit/4*3 && g.heapRelieved
	return grown && (urgent || !g.resting())
}

// relieveResident frees Python objects that dead Java and Go handles pin.
func (g *governor) relieveResident(p *policy) {
	low, high := g.resident.base, g.memory.Resident()
	size, handles := high, g.memory.Handles()
	// recovered reports whether half of the growth has come back.
	recovered := func(freed int) bool {
		if size = g.memory.Resident(); freed > 0 && size > low+(high-low)/8 {
			g.memory.Trim()
			size = g.memory.Resident()
		}
		return size <= (low+high)/2
	}

	freed := g.engine.DrainAll()
	if !recovered(freed) && g.memory.Handles() > 0 {
		g.restUntil = g.pause(collectionRest, g.memory.CollectOwners)
		freed += g.engine.DrainAll()
		if freed > 0 && g.memory.Lingers() && !recovered(freed) {
			g.settle()
		}
		if !recovered(freed) && g.chanceForCycles(p) {
			freed += g.collectCycles()
			recovered(freed)
		}
	}
	// With no handle at all there is nothing to back off from: growth is none of our business.
	fruitful := freed > 0 || g.memory.Handles() == 0
	g.resident.reset(size, max(leastStep, size/4), max(backedOffTo, size/2), fruitful)
	left := g.memory.Handles()
	g.reuse.grew(handles-left, left, size, size > (low+high)/2)
}

// watchLingering settles releases once they have paused: the threads that could may now be idle.
func (g *governor) watchLingering(hold func(func())) {
	due := false
	g.exclusively(func() {
		l, drained := &g.lingering, g.drained.Load()
		due = drained == l.seen && drained != l.settled && !g.now().Before(l.restUntil) && g.memory.Lingers()
		l.seen = drained
	})
	if due {
		hold(func() { g.exclusively(g.settle) })
	}
}

func (g *governor) settle() {
	g.lingering.settled = g.drained.Load()
	g.lingering.restUntil = g.pause(cycleRest, g.memory.CollectPython)
}

// relieveHeap frees Java objects that wrappers in Python's cyclic garbage pin.
func (g *governor) relieveHeap(p *policy) {
	before := g.memory.Wrappers()
	g.restUntil = g.pause(collectionRest, g.memory.CollectPython)
	used, limit := g.memory.JavaHeap()
	if g.memory.Wrappers() >= before && used > limit/2 && g.chanceForCycles(p) {
		g.collectCycles()
		used, _ = g.memory.JavaHeap()
	}
	g.wrappers = g.memory.Wrappers()
	g.heapRelieved = g.wrappers < before
	g.heap.reset(used, min(leastStep, limit/heapSteps), limit/4, g.heapRelieved)
}

// watchSurvivors runs a cycle pass when many new handles have lived through a Java collection.
func (g *governor) watchSurvivors(p *policy, hold func(func())) {
	due := false
	g.exclusively(func() {
		c, handles := &g.cycles, g.memory.Handles()
		c.fewest, c.survivors = min(c.fewest, handles), min(c.survivors, handles)
		collections := g.memory.JavaCollections()
		if g.now().Sub(c.opened) < c.window || collections == c.collections {
			return
		}
		due = c.fewest >= c.survivors+max(leastSurvivors, c.survivors/2) && g.cyclesPossible(p)
		c.opened, c.fewest, c.collections = g.now(), handles, collections
	})
	if due {
		hold(func() { g.exclusively(func() { g.collectCycles() }) })
	}
}

// watchQuiet runs a pass for fewer survivors, once their number has stopped changing. A program
// whose handles rightly stay gets only a few such passes, since each fruitless one raises the bar.
func (g *governor) watchQuiet(p *policy, hold func(func())) {
	due := false
	g.exclusively(func() {
		c, q, handles := &g.cycles, &g.cycles.quiet, g.memory.Handles()
		if handles != q.handles {
			q.handles, q.since = handles, g.now()
			q.collections = q.collectionsBefore
		}
		q.collectionsBefore = g.memory.JavaCollections()
		due = handles > c.survivors+q.bar && g.now().Sub(q.since) >= leastWindow &&
			q.collectionsBefore > q.collections && g.cyclesPossible(p)
	})
	if due {
		hold(func() {
			g.exclusively(func() {
				if q := &g.cycles.quiet; g.collectCycles() > 0 {
					q.bar = 0
				} else {
					q.bar = 10 * (q.bar + 1)
				}
			})
		})
	}
}

func (g *governor) cyclesPossible(p *policy) bool {
	return p.AutoCycles && g.memory.Wrappers() > 0 && !g.now().Before(g.cycles.restUntil)
}

// chanceForCycles reports whether a pass should run now that ordinary cleanup has not helped.
func (g *governor) chanceForCycles(p *policy) bool {
	c := &g.cycles
	// While passes help, memory does not wait for their rest: loops would pile up meanwhile and
	// make each pass, and so each rest, longer than the last.
	if !p.AutoCycles || g.memory.Wrappers() == 0 || !c.fruitful && !g.cyclesPossible(p) || g.memory.Handles() <= c.survivors {
		return false
	}
	c.left--
	return c.left < 0
}

func (g *governor) collectCycles() (freed int) {
	c := &g.cycles
	before := g.memory.Handles()
	c.restUntil = g.pause(cycleRest, func() { freed = g.memory.CollectCycles() })
	c.survivors = g.memory.Handles()
	c.fruitful = int64(freed) > before/2
	if freed > 0 {
		c.window, c.skips = leastWindow, 0
	} else {
		c.window, c.skips = min(2*c.window, mostWindow), min(2*c.skips+1, mostSkips)
	}
	c.left = c.skips
	return freed
}

// pause runs and counts a forced pause, and returns when the rest after it ends.
func (g *governor) pause(rest time.Duration, collect func()) time.Time {
	began := g.now()
	collect()
	took := g.now().Sub(began)
	g.paused.Add(int64(took))
	stats.Raise(&g.longestPause, int64(took))
	return began.Add((1 + rest) * took)
}
