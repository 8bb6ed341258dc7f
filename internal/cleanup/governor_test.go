package cleanup

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/settings"
)

var budget = settings.Default().Pause

func TestDroppedHandlesKeepMemoryWithinOneStep(t *testing.T) {
	for _, needsTrim := range []bool{false, true} {
		w := smallHeap
		w.needsTrim = needsTrim
		govern(t, w, nil, func(t *testing.T, m *model) {
			m.produce(6000, &m.dead)
			w := m.now()
			assert.LessOrEqual(t, w.peak, int64(leastStep+mebibyte))
			assert.Equal(t, 6000*mebibyte/leastStep, w.ran[Full])
			assert.Equal(t, w.ran[Full], w.forced())
		})
	}
}

func TestWhatLingersOnAFreeThreadedBuildIsCollected(t *testing.T) {
	w := smallHeap
	w.lingers = true
	govern(t, w, nil, func(t *testing.T, m *model) {
		m.produce(3000, &m.dead)
		time.Sleep(time.Second)
		before := m.now()
		assert.LessOrEqual(t, before.peak, int64(leastStep+mebibyte))
		m.Collect(Full)
		time.Sleep(time.Minute)
		assert.Zero(t, m.now().lingering)
		assert.Equal(t, before.pythonRuns+1, m.now().pythonRuns, "one collection follows a burst of releases")
	})
}

func TestEachForcedPauseIsCounted(t *testing.T) {
	govern(t, smallHeap, nil, func(t *testing.T, m *model) {
		m.produce(leastStep/mebibyte+1, &m.dead)
		m.change(func() { m.full = 3 * time.Millisecond })
		m.produce(leastStep/mebibyte, &m.dead)
		assert.Equal(t, 2, m.now().forced())
		assert.Equal(t, 8*time.Millisecond, m.host.counters().ForcedPause)
		assert.Equal(t, 5*time.Millisecond, m.host.counters().LongestForcedPause)
	})
}

func TestCollectionsBackOffWhileMemoryRightlyGrows(t *testing.T) {
	const size = 20_000
	govern(t, smallHeap, nil, func(t *testing.T, m *model) {
		m.produce(size, &m.kept)
		assert.Positive(t, m.now().forced())
		assert.Less(t, m.now().forced(), size*mebibyte/leastStep/10)
	})
	govern(t, largeHeap, nil, func(t *testing.T, m *model) {
		m.produce(size, &m.kept)
		assert.Less(t, m.now().ran[Concurrent], 10)
		assert.Less(t, m.host.counters().Slowed, largeHeap.cycle, "only the first cycle is waited for")
	})
}

func TestBackingOffEndsWhenACollectionFreesSomething(t *testing.T) {
	govern(t, smallHeap, nil, func(t *testing.T, m *model) {
		m.produce(2000, &m.kept)
		m.change(func() { m.kept, m.dead = 0, m.kept })
		m.produce(2000, &m.dead)
		m.change(func() { m.peak = 0 })
		m.produce(2000, &m.dead)
		assert.LessOrEqual(t, m.now().peak, int64(leastStep+mebibyte))
	})
}

func TestGrowthThatIsNotOursForcesNothing(t *testing.T) {
	govern(t, smallHeap, nil, func(t *testing.T, m *model) {
		m.produce(5000, &m.other)
		assert.Zero(t, m.now().forced())
	})
	w := smallHeap
	w.heapLimit, w.kept, w.keptWrappers = 8<<30, 10, 10
	govern(t, w, nil, func(t *testing.T, m *model) {
		m.produce(5000, &m.java)
		assert.Zero(t, m.now().forced())
	})
}

func TestJavasGrowthIsNotTakenForOursByAWorkerThatStandsStill(t *testing.T) {
	w := smallHeap
	w.heapLimit, w.kept = 8<<30, 10
	govern(t, w, nil, func(t *testing.T, m *model) {
		m.change(func() { m.measuring = 300 * time.Millisecond })
		m.produce(2000, &m.java)
		time.Sleep(time.Minute)
		assert.Zero(t, m.now().forced())
	})
}

func TestCallsDoNotOutrunAWorkerThatIsLateToBegin(t *testing.T) {
	w := smallHeap
	w.late = time.Second
	govern(t, w, nil, func(t *testing.T, m *model) {
		m.produce(3000, &m.dead)
		assert.Less(t, m.now().peak, int64(2*leastStep))
	})
}

func TestALargeHeapGetsYoungCollectionsAndNoCallWaits(t *testing.T) {
	govern(t, largeHeap, nil, func(t *testing.T, m *model) {
		m.produce(6000, &m.dead)
		w := m.now()
		assert.Less(t, w.peak, int64(leastStep*9/8))
		assert.Equal(t, w.ran[Young], w.forced())
		assert.Zero(t, w.longestCall)
	})
}

func TestSlowYoungCollectionsTakeLittleOfTheTime(t *testing.T) {
	w := largeHeap
	w.young = 5 * time.Millisecond
	govern(t, w, nil, func(t *testing.T, m *model) {
		began := time.Now()
		m.produce(20_000, &m.dead)
		assert.Less(t, m.host.counters().ForcedPause, time.Since(began)/50)
	})
}

func TestOldHandlesGetConcurrentCyclesThatSlowAFastProducer(t *testing.T) {
	for _, young := range []time.Duration{0, time.Millisecond} {
		w := largeHeap
		w.young = young
		govern(t, w, nil, func(t *testing.T, m *model) {
			m.produce(20_000, &m.old)
			w := m.now()
			assert.Zero(t, w.ran[Full])
			assert.Less(t, w.peak, int64(2<<30), "unslowed, each cycle would let 2000 pile up, and miss them")
			assert.Positive(t, m.host.counters().Slowed)
			assert.LessOrEqual(t, w.longestCall, budget)
		})
	}
}

func TestTheLimitHoldsWhateverItCosts(t *testing.T) {
	const limit = 1400 * mebibyte
	for _, cycle := range []time.Duration{0, largeHeap.cycle} {
		w := largeHeap
		w.cycle = cycle
		for _, pick := range []func(*model) *int64{
			func(m *model) *int64 { return &m.dead },
			func(m *model) *int64 { return &m.old },
			func(m *model) *int64 { return &m.finalised },
		} {
			govern(t, w, func(s *settings.Settings) { s.Memory = limit }, func(t *testing.T, m *model) {
				m.produce(6000, pick(m))
				assert.Less(t, m.now().peak+w.java*mebibyte, int64(limit))
			})
		}
	}
}

func TestALimitThatCannotBeKeptDrawsFewCollections(t *testing.T) {
	w := largeHeap
	w.limit = 1100 * mebibyte
	govern(t, w, nil, func(t *testing.T, m *model) {
		m.produce(3000, &m.kept)
		assert.Positive(t, m.now().ran[Full])
		assert.Less(t, m.now().ran[Full], 10)
	})
}

func TestAFullCollectionThatProvesSlowIsNotTriedAThirdTime(t *testing.T) {
	w := smallHeap
	w.full, w.java = time.Second, 10
	govern(t, w, nil, func(t *testing.T, m *model) {
		m.produce(6000, &m.dead)
		assert.Equal(t, 2, m.now().ran[Full])
	})
}

func TestOnlyAdaptiveWithCollectAutoForcesCollections(t *testing.T) {
	w := smallHeap
	w.heapLimit = 1024 * mebibyte
	for _, name := range allStrategies {
		for _, collect := range []bool{false, true} {
			govern(t, w, func(s *settings.Settings) { s.Strategy, s.Collect = name, collect }, func(t *testing.T, m *model) {
				m.produce(1000, &m.dead)
				m.produce(1000, &m.litter)
				m.host.python.enter(func() { m.host.Leaving(true, true) })
				assert.Equal(t, name == strategy.Adaptive && collect, m.now().forced() > 0, "%s, collect %t", name, collect)
			})
		}
	}
}

func TestTheWorkerCollectsWhenNoCallIsMade(t *testing.T) {
	for collect, want := range map[bool]int{true: 200, false: 0} {
		govern(t, smallHeap, func(s *settings.Settings) { s.Collect = collect }, func(t *testing.T, m *model) {
			m.change(func() { m.dead = 200 })
			time.Sleep(time.Minute)
			assert.Equal(t, want, m.host.python.releasedCount())
		})
	}
}

func TestWrappersInPythonsGarbageDoNotFillTheJavaHeap(t *testing.T) {
	w := smallHeap
	w.heapLimit = 512 * mebibyte
	govern(t, w, nil, func(t *testing.T, m *model) {
		m.produce(3000, &m.litter)
		assert.LessOrEqual(t, m.now().heapPeak, w.heapLimit/heapSteps+2*mebibyte)
		assert.Equal(t, m.now().pythonRuns, m.now().forced())
	})
}

func TestANearlyFullJavaHeapIsWorthALongPythonCollection(t *testing.T) {
	w := smallHeap
	w.heapLimit, w.python, w.pythonObjects = 512*mebibyte, time.Second, 20_000_000
	govern(t, w, nil, func(t *testing.T, m *model) {
		for i := range 300 {
			m.produce(10, &m.litter)
			m.change(func() { m.collections++ })
			if i == 30 {
				assert.Zero(t, m.now().pythonRuns, "there is room yet")
			}
		}
		assert.Less(t, m.now().heapPeak, w.heapLimit)
	})
}

func TestPythonCollectionsBackOffWhileWrappersAreKept(t *testing.T) {
	w := smallHeap
	w.heapLimit = 1024 * mebibyte
	govern(t, w, nil, func(t *testing.T, m *model) {
		m.produce(1000, &m.keptWrappers)
		assert.Positive(t, m.now().pythonRuns)
		assert.Less(t, m.now().pythonRuns, heapSteps/2)
	})
}

func TestMemoryStaysBoundedThoughTheAllocatorKeepsWhatIsFreed(t *testing.T) {
	w := smallHeap
	w.pools = true
	govern(t, w, nil, func(t *testing.T, m *model) {
		m.produce(6000, &m.dead)
		early := m.now().peak
		m.produce(54_000, &m.dead)
		assert.Less(t, early, int64(3*leastStep))
		assert.Less(t, m.now().peak, early*6/5)
	})
}

func TestAWrongGuessAtReuseWearsOff(t *testing.T) {
	guess := func(m *model) *reuseWatch {
		r := &m.host.policy.Load().governor.reuse
		r.grew(20, 0, 2*leastStep, true)
		r.grew(40, 0, 2*leastStep, true)
		assert.True(t, r.due(20))
		return r
	}
	// The test is the worker.
	produce := func(m *model, count int, kind *int64) {
		for range count {
			m.produce(1, kind)
			m.host.policy.Load().governor.watch()
		}
	}
	manual := func(s *settings.Settings) { s.Strategy = strategy.Manual }
	govern(t, smallHeap, manual, func(t *testing.T, m *model) {
		r := guess(m)
		produce(m, 100, &m.kept)
		assert.False(t, r.active(), "the collection freed nothing")
	})
	govern(t, smallHeap, manual, func(t *testing.T, m *model) {
		r := guess(m)
		produce(m, 3000, &m.dead)
		assert.Greater(t, r.quota, 100.0)
	})
}
