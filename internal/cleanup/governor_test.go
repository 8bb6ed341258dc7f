package cleanup

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/settings"
)

const mebibyte = 1 << 20

// fakeMemory models the two heaps. Each handle and each wrapper pins one mebibyte.
type fakeMemory struct {
	host  *host
	pause time.Duration // of each collection

	other                int64 // mebibytes that nothing pins
	kept, dead, inLoops  int64 // handles
	queued               int64 // handles that were noticed and not yet released
	untrimmed            int64 // mebibytes that are free but still resident
	pools                bool  // freed memory stays resident, and is used again
	pool                 int64
	needsTrim            bool
	lingering            int64 // mebibytes that were released, but wait for a Python collection
	lingers              bool
	keptWrappers, litter int64 // litter lies in Python's cyclic garbage
	heapLimit            int64
	javaCollections      int64

	ownerRuns, pythonRuns, cycleRuns int
	peak, heapPeak                   int64
}

func (m *fakeMemory) Resident() int64 {
	size := m.other + m.Handles() + m.queued + m.untrimmed + m.lingering
	if m.pools {
		m.pool = max(m.pool, size)
		size = m.pool
	}
	return size * mebibyte
}

func (m *fakeMemory) Lingers() bool          { return m.lingers }
func (m *fakeMemory) Trim()                  { m.untrimmed = 0 }
func (m *fakeMemory) Handles() int64         { return m.kept + m.dead + m.inLoops }
func (m *fakeMemory) Wrappers() int64        { return m.keptWrappers + m.litter + m.inLoops }
func (m *fakeMemory) JavaCollections() int64 { return m.javaCollections }

func (m *fakeMemory) JavaHeap() (used, limit int64) {
	if m.heapLimit == 0 {
		return 0, 0
	}
	return m.Wrappers() * mebibyte, m.heapLimit
}

func (m *fakeMemory) CollectOwners() {
	m.ownerRuns++
	time.Sleep(m.pause)
	m.host.abandon(int(m.dead))
	m.queued, m.dead = m.queued+m.dead, 0
}

func (m *fakeMemory) CollectPython() {
	m.pythonRuns++
	time.Sleep(m.pause)
	m.litter, m.lingering = 0, 0
}

func (m *fakeMemory) CollectCycles() int {
	m.cycleRuns++
	time.Sleep(m.pause)
	freed := m.inLoops
	m.inLoops = 0
	return int(freed)
}

func (m *fakeMemory) runs() int { return m.ownerRuns + m.pythonRuns + m.cycleRuns }

// produce makes count bridge calls, a millisecond apart, each of which adds one to kind.
func (m *fakeMemory) produce(count int, kind *int64) {
	for range count {
		m.host.call(true, func() {
			*kind++
			used, _ := m.JavaHeap()
			m.peak, m.heapPeak = max(m.peak, m.Resident()), max(m.heapPeak, used)
		})
		time.Sleep(time.Millisecond)
	}
}

// idle lets the worker's governor look at memory for a while.
func (m *fakeMemory) idle(d time.Duration) {
	g, p := &m.host.governor, m.host.policy.Load()
	hold := func(f func()) { m.host.python.enter(f) }
	for range d / idlePoll {
		time.Sleep(idlePoll)
		g.poll(p, hold)
		g.watchSurvivors(p, hold)
		g.watchQuiet(p, hold)
		g.watchLingering(hold)
	}
}

// govern runs body on a fake clock. No worker runs, so the model needs no lock.
func govern(t *testing.T, change func(*settings.Settings), body func(*testing.T, *fakeMemory)) {
	synctest.Test(t, func(t *testing.T) {
		m := &fakeMemory{pause: 5 * time.Millisecond}
		m.host = newHost(withStrategy(strategy.Manual), m)
		m.host.python.destructor = func(uintptr) {
			if m.queued--; m.needsTrim {
				m.untrimmed++
			} else if m.lingers {
				m.lingering++
			}
		}
		m.host.start(1)
		s := settings.Default()
		if change != nil {
			change(&s)
		}
		m.host.adopt(s)
		body(t, m)
		assert.Empty(t, m.host.python.faults)
	})
}

func TestDroppedHandlesKeepMemoryWithinOneStep(t *testing.T) {
	for _, needsTrim := range []bool{false, true} {
		govern(t, nil, func(t *testing.T, m *fakeMemory) {
			m.needsTrim = needsTrim
			m.produce(6000, &m.dead)
			assert.LessOrEqual(t, m.peak, int64(leastStep+mebibyte))
			assert.Equal(t, 6000*mebibyte/leastStep, m.ownerRuns)
			assert.Zero(t, m.cycleRuns+m.pythonRuns)
		})
	}
}

func TestWhatLingersOnAFreeThreadedBuildIsCollected(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.lingers = true
		m.produce(3000, &m.dead)
		assert.LessOrEqual(t, m.peak, int64(leastStep+mebibyte))

		before := m.pythonRuns
		m.CollectOwners()
		m.host.Cleanup()
		assert.Positive(t, m.lingering)
		m.idle(time.Minute)
		assert.Zero(t, m.lingering)
		assert.Equal(t, before+1, m.pythonRuns, "one collection follows a burst of releases")
	})
}

func TestEachForcedPauseIsCounted(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.produce(129, &m.dead)
		m.pause = 3 * time.Millisecond
		m.produce(128, &m.dead)
		assert.Equal(t, 2, m.runs())
		assert.Equal(t, 8*time.Millisecond, m.host.counters().ForcedPause)
		assert.Equal(t, 5*time.Millisecond, m.host.counters().LongestForcedPause)
	})
}

func TestCollectionsBackOffWhileMemoryRightlyGrows(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		const size = 20_000
		m.produce(size, &m.kept)
		assert.Positive(t, m.ownerRuns)
		assert.Less(t, m.ownerRuns, size*mebibyte/leastStep/10)
	})
}

func TestBackingOffEndsWhenACollectionFreesSomething(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.produce(2000, &m.kept)
		m.kept, m.dead = 0, m.kept
		m.produce(2000, &m.dead)
		m.peak = 0
		m.produce(2000, &m.dead)
		assert.LessOrEqual(t, m.peak, int64(leastStep+mebibyte))
	})
}

func TestGrowthWithoutHandlesForcesNothing(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.produce(5000, &m.other)
		assert.Zero(t, m.runs())
	})
}

func TestSlowCollectionsTakeAtMostAThirdOfTheTime(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.pause = time.Second
		began := time.Now()
		m.produce(20_000, &m.dead)
		assert.Greater(t, m.ownerRuns, 5)
		assert.LessOrEqual(t, m.host.counters().ForcedPause-m.pause, time.Since(began)/3)
	})
}

func TestOnlyAdaptiveWithCollectAutoForcesCollections(t *testing.T) {
	for _, name := range allStrategies {
		for _, collect := range []bool{false, true} {
			govern(t, func(s *settings.Settings) { s.Strategy, s.Collect = name, collect }, func(t *testing.T, m *fakeMemory) {
				m.heapLimit = 1024 * mebibyte
				m.produce(1000, &m.dead)
				m.produce(1000, &m.litter)
				m.host.python.enter(func() { m.host.Leaving(true, true) })
				assert.Equal(t, name == strategy.Adaptive && collect, m.runs() > 0, "%s, collect %t", name, collect)
			})
		}
	}
}

func TestTheWorkerCollectsWhenNoCallIsMade(t *testing.T) {
	for collect, want := range map[bool]int{true: 200, false: 0} {
		govern(t, func(s *settings.Settings) { s.Collect = collect }, func(t *testing.T, m *fakeMemory) {
			h := m.host
			h.Begin(1, h.policy.Load().Settings)
			pass(idlePoll)
			h.governor.exclusively(func() { m.dead = 200 })
			pass(time.Minute)
			h.Halt()
			assert.Equal(t, want, h.python.releasedCount())
		})
	}
}

func TestWrappersInPythonsGarbageDoNotFillTheJavaHeap(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.heapLimit = 512 * mebibyte
		m.produce(3000, &m.litter)
		assert.LessOrEqual(t, m.heapPeak, m.heapLimit/heapSteps+mebibyte)
		assert.Zero(t, m.ownerRuns+m.cycleRuns)
	})
}

func TestANearlyFullJavaHeapCutsTheRestShort(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.heapLimit, m.pause = 512*mebibyte, time.Second
		m.produce(3000, &m.litter)
		assert.Less(t, m.heapPeak, m.heapLimit)
	})
}

func TestPythonCollectionsBackOffWhileWrappersAreKept(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.heapLimit = 1024 * mebibyte
		m.produce(1000, &m.keptWrappers)
		assert.Positive(t, m.pythonRuns)
		assert.Less(t, m.pythonRuns, heapSteps/2)
	})
}

func TestCyclesAreCollectedWhenOrdinaryCleanupDoesNotHelp(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.produce(3000, &m.inLoops)
		assert.LessOrEqual(t, m.peak, int64(leastStep+mebibyte))
	})
	govern(t, func(s *settings.Settings) { s.AutoCycles = false }, func(t *testing.T, m *fakeMemory) {
		m.produce(3000, &m.inLoops)
		m.javaCollections++
		m.idle(time.Minute)
		assert.Zero(t, m.cycleRuns)
	})
}

func TestFruitlessCyclePassesGrowRare(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.keptWrappers = 1
		m.produce(20_000, &m.kept)
		assert.Positive(t, m.cycleRuns)
		assert.Less(t, m.cycleRuns, m.ownerRuns/2)
	})
}

func TestHandlesThatOutliveAJavaCollectionCallForACyclePass(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		// The loops take the place of other memory, so that growth gives no sign of them.
		m.other = 2 * leastSurvivors
		m.idle(time.Second)
		m.other, m.inLoops = 0, m.other
		m.idle(time.Minute)
		assert.Zero(t, m.cycleRuns, "without a Java collection nothing is known to survive")

		for range 2 {
			m.javaCollections++
			m.idle(2 * leastWindow)
		}
		assert.Equal(t, 1, m.cycleRuns)
		assert.Zero(t, m.inLoops)
	})
}

func TestASteadyNumberOfHandlesCallsForOneCyclePassOnly(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.kept, m.keptWrappers = 5*leastSurvivors, 1
		for range 100 {
			m.javaCollections++
			m.idle(10 * time.Second)
		}
		assert.Equal(t, 1, m.runs())
	})
}

func TestAFewLoopsAreCollectedOnceTheProgramIsQuiet(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.inLoops = 5
		m.idle(time.Minute)
		assert.Zero(t, m.cycleRuns, "they have survived no collection yet")
		m.javaCollections++
		m.idle(2 * time.Second)
		assert.Zero(t, m.inLoops)
	})
}

func TestHandlesThatRightlyTrickleInDrawFewPasses(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.keptWrappers = 1
		for range 500 {
			m.kept++
			m.javaCollections++
			m.idle(3 * time.Second)
		}
		assert.Equal(t, 3, m.cycleRuns)
	})
}

func TestSlowPassesThatFreeLoopsDoNotLetThemPileUp(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.pause = 50 * time.Millisecond
		m.produce(4000, &m.inLoops)
		assert.Less(t, m.peak, int64(2*leastStep))
	})
}

func TestMemoryStaysBoundedThoughTheAllocatorKeepsWhatIsFreed(t *testing.T) {
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		m.pools = true
		m.produce(6000, &m.dead)
		early := m.peak
		m.produce(54_000, &m.dead)
		assert.Less(t, early, int64(3*leastStep))
		assert.Less(t, m.peak, early*6/5)
	})
}

func TestAWrongGuessAtReuseWearsOff(t *testing.T) {
	guess := func(m *fakeMemory) *reuseWatch {
		r := &m.host.governor.reuse
		r.grew(20, 0, 2*leastStep, true)
		r.grew(40, 0, 2*leastStep, true)
		require.True(t, r.due(20))
		return r
	}
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		r := guess(m)
		m.produce(100, &m.kept)
		assert.False(t, r.active(), "the collection freed nothing")
	})
	govern(t, nil, func(t *testing.T, m *fakeMemory) {
		r := guess(m)
		m.produce(3000, &m.dead)
		assert.Greater(t, r.quota, 100.0)
	})
}
