package cleanup

import "time"

const (
	leastSurvivors = 1000 // fewer new survivors than this are not worth a collection
	leastWindow    = time.Second
	mostWindow     = time.Minute
	mostSkips      = 16
	instanceRest   = 20 // as cycleRest, for searches that nothing but time calls for
	// A cycle takes young objects for roots, and so misses a loop whose mirror is young. This many collections promote it.
	promotion = 16
)

// loopWatch rations the search for loops that cross the heaps.
type loopWatch struct {
	expected    bool // the last search for the cause of growth marked handles
	mirrorAfter time.Time

	// For eager passes.
	passAfter   time.Time
	fruitful    bool // the last one freed most handles
	skips, left int  // how many chances to pass up after fruitless ones
	unfreed     int64

	survivors   int64 // handles that the last search left
	window      time.Duration
	opened      time.Time
	fewest      int64 // handles that lived through the window
	collections int64

	quiet     quietWatch
	instances instanceWatch
}

// instanceWatch remembers the last search for dropped instances of Python's subclasses.
type instanceWatch struct {
	handles, collections int64
	window               time.Duration
	after                time.Time
}

// quietWatch remembers since when the number of handles has been the same.
type quietWatch struct {
	handles, bar      int64
	since             time.Time
	collections       int64 // Java's, just before that
	collectionsBefore int64 // at the last look
}

func (g *governor) loopsPossible() bool { return g.policy.AutoCycles && g.memory.Wrappers() > 0 }

func (g *governor) mirrorDue() bool {
	return g.loopsPossible() && !time.Now().Before(g.loops.mirrorAfter)
}

// mirror takes the handles that are due, as fast as it can. Or it takes all, at leisure, and gives way to an alarm.
func (g *governor) mirror(all bool) Mirrored {
	began, stopped := time.Now(), time.Duration(0)
	found := g.memory.Java().Mirror(all, func(slice func()) (more bool) {
		var took time.Duration
		g.policy.worker.hold(func() { took, more = g.timed(slice), true })
		stopped += took
		g.drain()
		if all {
			time.Sleep(4 * took)
		}
		return more && g.policy.lasts.Err() == nil && (!all || len(g.alarms) == 0)
	})
	if !all {
		stopped = time.Since(began)
	}
	g.loops.mirrorAfter = time.Now().Add(cycleRest * stopped)
	return found
}

// mirrorForGrowth reports whether it marked handles. While it does it takes no rest, or loops would pile up.
func (g *governor) mirrorForGrowth() bool {
	l := &g.loops
	l.expected = (l.expected && g.loopsPossible() || g.mirrorDue()) && g.mirror(false).Marked > 0
	return l.expected
}

// watchSuspects looks for loops when Java's heap has grown, and Python's collector has not helped. Java will collect by itself.
func (g *governor) watchSuspects() {
	if h := &g.heap; h.suspects.Swap(false) {
		h.marked.Store(g.mirrorForGrowth())
		used, limit := g.memory.Java().Heap()
		if full := g.heapNearlyFull(); (full || !h.marked.Load() && used > limit/2) && g.chanceForPass(full) {
			g.pass()
		}
	}
}

// watchSurvivors searches when many new handles have lived through a Java collection.
func (g *governor) watchSurvivors() {
	l, handles := &g.loops, g.memory.Handles()
	l.fewest, l.survivors, l.unfreed = min(l.fewest, handles), min(l.survivors, handles), min(l.unfreed, handles)
	collections := g.memory.Java().Collections()
	if time.Since(l.opened) < l.window || collections == l.collections {
		return
	}
	if l.fewest >= l.survivors+max(leastSurvivors, l.survivors/2) && g.mirrorDue() {
		if g.search() {
			l.window = leastWindow
		} else {
			l.window = min(2*l.window, mostWindow)
		}
	}
	l.opened, l.fewest, l.collections = time.Now(), g.memory.Handles(), g.memory.Java().Collections()
}

// watchQuiet searches among fewer survivors, once their number has stopped changing. A program
// whose handles rightly stay gets only a few such searches, since each fruitless one raises the bar.
func (g *governor) watchQuiet() {
	q, handles := &g.loops.quiet, g.memory.Handles()
	if handles != q.handles {
		q.handles, q.since = handles, time.Now()
		q.collections = q.collectionsBefore
	}
	q.collectionsBefore = g.memory.Java().Collections()
	if handles > g.loops.survivors+q.bar && time.Since(q.since) >= leastWindow && q.collectionsBefore > q.collections && g.mirrorDue() {
		if q.bar = 10 * (q.bar + 1); g.search() {
			q.bar = 0
		}
	}
}

// watchInstances searches again and again, since an instance that was in use at one search may be dropped without any
// number changing. Fruitless searches grow rare, and end in a program that does nothing.
func (g *governor) watchInstances() {
	w, java, handles := &g.loops.instances, g.memory.Java(), g.memory.Handles()
	if handles == 0 || !java.ExpectsLoops() {
		w.window, w.after = leastWindow, time.Now().Add(leastWindow)
		return
	}
	idle := w.window == mostWindow && handles == w.handles && java.Collections() == w.collections
	if idle || time.Now().Before(w.after) || !g.mirrorDue() {
		return
	}
	paused, found := g.engine.paused.Load(), g.mirror(true)
	if found.Blocked > 0 && g.passFits() {
		g.pass()
	} else if found.Marked > 0 && g.fullFits() {
		g.collect(Full)
	} else if found.Marked >= leastSurvivors && w.window < mostWindow {
		g.judge(handles, found)
	}
	w.handles, w.collections = g.memory.Handles(), java.Collections()
	if w.window = min(2*max(w.window, leastWindow), mostWindow); w.handles <= handles/2 {
		w.window = leastWindow
	}
	w.after = time.Now().Add(max(w.window, instanceRest*time.Duration(g.engine.paused.Load()-paused)))
}

// search mirrors all handles, and reports whether it found any that may lie on a loop. A few are left to Java's own collections.
func (g *governor) search() bool {
	before, found := g.memory.Handles(), g.mirror(true)
	if found.Marked >= leastSurvivors {
		g.judge(before, found)
	}
	freed := found.Blocked > 0 && g.passFits() && g.pass() > 0
	g.loops.survivors = g.memory.Handles()
	return freed || found.Marked > 0
}

// judge has Java collect the marked handles, by a concurrent cycle if need be. before is how many handles there were.
func (g *governor) judge(before int64, found Mirrored) {
	gone := func() bool { return before-g.memory.Handles() >= int64(found.Marked) }
	if g.collectJava(gone); !gone() && !g.fullFits() && !g.cycle.none && !g.cycle.running() {
		for i := 0; i < promotion && len(g.alarms) == 0 && g.policy.lasts.Err() == nil && g.collect(Young); i++ {
			time.Sleep(time.Until(g.restUntil) / 10)
		}
		g.beginCycle(g.size())
	}
}

func (g *governor) passFits() (fits bool) {
	if g.fullFits() {
		g.policy.worker.hold(func() { fits = g.pythonFits() })
	}
	return fits
}

// chanceForPass reports whether an eager pass should run now that all else has not helped.
func (g *governor) chanceForPass(atStake bool) bool {
	l := &g.loops
	// While passes help, memory does not wait for their rest: loops would pile up meanwhile and
	// make each pass, and so each rest, longer than the last.
	if !g.loopsPossible() || !l.fruitful && time.Now().Before(l.passAfter) || g.memory.Handles() <= l.unfreed {
		return false
	}
	fits := g.passFits()
	if !fits && !atStake {
		return false
	}
	if l.left--; l.left < 0 && !fits {
		g.warn()
	}
	return l.left < 0
}

func (g *governor) pass() (freed int) {
	l, before := &g.loops, g.memory.Handles()
	g.policy.worker.hold(func() {
		took := g.timed(func() { freed = g.memory.Java().CollectCycles() })
		l.passAfter = time.Now().Add(cycleRest * took)
	})
	l.unfreed, l.fruitful = g.memory.Handles(), int64(freed) > before/2
	if l.skips = min(2*l.skips+1, mostSkips); freed > 0 {
		l.skips = 0
	}
	l.left = l.skips
	return freed
}
