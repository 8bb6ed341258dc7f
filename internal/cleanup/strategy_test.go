package cleanup

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
)

const testBatch = 10

// The figures of the adaptive strategy, as doc.go gives them.
const (
	callerSlice = 100 * time.Microsecond
	workerSlice = 2 * time.Millisecond
	grace       = 20 * time.Millisecond
	idlePoll    = 100 * time.Millisecond
	helpAt      = 1 << 14
	helpCount   = 64
)

// forEachStrategy runs body on a started host, on a fake clock, once any worker has gone to sleep.
func forEachStrategy(t *testing.T, strategies []strategy.Name, body func(*testing.T, *host)) {
	for _, strategy := range strategies {
		t.Run(string(strategy), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := withStrategy(strategy)
				s.Batch, s.ActiveSleep = testBatch, time.Millisecond
				h := newHost(s, nil)
				h.start(1)
				synctest.Wait()
				body(t, h)
				h.stop()
				assert.Empty(t, h.python.faults)
			})
		})
	}
}

func only(name strategy.Name) []strategy.Name { return []strategy.Name{name} }

func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestWhoDrainsAndWhen(t *testing.T) {
	const backlog = 25
	type released = map[strategy.Name]int
	for name, occasion := range map[string]struct {
		happen func(*host)
		want   released
	}{
		"a constructor":     {(*host).Constructed, released{strategy.Init: testBatch, strategy.InitThread: testBatch}},
		"an outermost call": {func(h *host) { h.call(true, func() {}) }, released{strategy.Deferred: backlog, strategy.Adaptive: backlog}},
		"a nested call":     {func(h *host) { h.call(false, func() {}) }, released{}},
		"a short idleness":  {func(*host) { pass(2 * grace) }, released{strategy.Adaptive: backlog}},
		"a long idleness": {
			func(*host) { pass(time.Minute) },
			released{strategy.Thread: backlog, strategy.InitThread: backlog, strategy.Adaptive: backlog},
		},
	} {
		t.Run(name, func(t *testing.T) {
			forEachStrategy(t, allStrategies, func(t *testing.T, h *host) {
				h.abandon(backlog)
				occasion.happen(h)
				assert.Equal(t, occasion.want[h.settings.Strategy], h.python.releasedCount())
			})
		})
	}
}

func TestCleanupReleasesOneBatchUnderEveryStrategy(t *testing.T) {
	forEachStrategy(t, allStrategies, func(t *testing.T, h *host) {
		h.abandon(testBatch + 3)
		assert.Equal(t, []int{testBatch, 3, 0}, []int{h.Cleanup(), h.Cleanup(), h.Cleanup()})
	})
}

func TestNobodyTakesTheGILForAnEmptyQueue(t *testing.T) {
	forEachStrategy(t, allStrategies, func(t *testing.T, h *host) {
		h.Constructed()
		h.Cleanup()
		pass(time.Minute)
		assert.Zero(t, h.python.holds[Constructor].Load()+h.python.holds[Cleaner].Load())
	})
}

func TestOnlyInitTakesTheGILInAConstructor(t *testing.T) {
	forEachStrategy(t, allStrategies, func(t *testing.T, h *host) {
		h.abandon(2 * helpAt)
		h.Constructed()
		onInit := slices.Contains([]strategy.Name{strategy.Init, strategy.InitThread}, h.settings.Strategy)
		assert.Equal(t, onInit, h.python.holds[Constructor].Load() > 0)
	})
}

func TestAConstructorInsideADestructorStartsNoBatch(t *testing.T) {
	forEachStrategy(t, only(strategy.Init), func(t *testing.T, h *host) {
		h.abandon(1)
		h.python.releasing.Store(true)
		h.Constructed()
		assert.Zero(t, h.python.releasedCount())
	})
}

func TestThreadSleepsBrieflyAfterAFullBatchAndLongOtherwise(t *testing.T) {
	forEachStrategy(t, only(strategy.Thread), func(t *testing.T, h *host) {
		h.abandon(testBatch + 1)
		pass(h.settings.PassiveSleep)
		assert.Equal(t, testBatch, h.python.releasedCount())
		pass(h.settings.ActiveSleep)
		assert.Equal(t, testBatch+1, h.python.releasedCount())

		h.abandon(1)
		pass(h.settings.PassiveSleep - 1)
		assert.Equal(t, testBatch+1, h.python.releasedCount())
		pass(1)
		assert.Equal(t, testBatch+2, h.python.releasedCount())
	})
}

func TestDeferredIsNotKeptByWhatArrivesMeanwhile(t *testing.T) {
	forEachStrategy(t, only(strategy.Deferred), func(t *testing.T, h *host) {
		h.python.destructor = func(uintptr) { h.abandon(1) }
		h.abandon(5)
		h.call(true, func() {})
		h.python.destructor = nil
		assert.Equal(t, 5, h.python.releasedCount())
	})
}

func TestAdaptiveDelaysACallByAboutOneSlice(t *testing.T) {
	for _, destructor := range []time.Duration{callerSlice / 100, callerSlice / 7, 10 * callerSlice} {
		forEachStrategy(t, only(strategy.Adaptive), func(t *testing.T, h *host) {
			h.slowDestructors(destructor)
			h.abandon(1000)
			began := time.Now()
			h.call(true, func() {})
			assert.GreaterOrEqual(t, time.Since(began), callerSlice)
			assert.LessOrEqual(t, time.Since(began), 2*callerSlice+destructor)
		})
	}
}

func TestAdaptiveMakesProducersHelpWithALargeBacklog(t *testing.T) {
	forEachStrategy(t, only(strategy.Adaptive), func(t *testing.T, h *host) {
		h.slowDestructors(callerSlice)
		h.abandon(helpAt - 1)
		h.call(false, func() {})
		assert.Zero(t, h.python.releasedCount())

		h.abandon(1)
		h.call(false, func() {})
		assert.GreaterOrEqual(t, h.python.releasedCount(), helpCount)
		assert.Less(t, h.python.releasedCount(), 2*helpCount)
	})
}

func TestAdaptiveWorkerLeavesAFreshBacklogToCallers(t *testing.T) {
	forEachStrategy(t, only(strategy.Adaptive), func(t *testing.T, h *host) {
		for range 100 {
			h.abandon(3)
			pass(grace / 2)
			h.call(true, func() {})
			pass(grace)
		}
		assert.Equal(t, 300, h.python.releasedCount())
		assert.Zero(t, h.python.holds[Cleaner].Load())
	})
}

func TestAdaptiveWorkerGivesTheGILUpBetweenSlices(t *testing.T) {
	forEachStrategy(t, only(strategy.Adaptive), func(t *testing.T, h *host) {
		h.slowDestructors(workerSlice / 10)
		h.abandon(1000)
		pass(grace + workerSlice/2)
		began := time.Now()
		h.python.enter(func() { assert.LessOrEqual(t, time.Since(began), 2*workerSlice) })
		pass(time.Second)
		assert.Equal(t, 1000, h.python.releasedCount())
	})
}

func TestHaltEndsAllAutomaticCleanup(t *testing.T) {
	forEachStrategy(t, allStrategies, func(t *testing.T, h *host) {
		h.abandon(2 * helpAt)
		h.Halt()
		assert.Zero(t, h.python.workers.Load())
		h.Constructed()
		h.call(true, func() {})
		pass(time.Minute)
		assert.Zero(t, h.python.releasedCount())
	})
}

func TestCleanupKeepsItsBatchSizeAfterHalt(t *testing.T) {
	forEachStrategy(t, only(strategy.Thread), func(t *testing.T, h *host) {
		h.abandon(testBatch + 1)
		h.Halt()
		assert.Equal(t, testBatch, h.Cleanup())
	})
}

func TestChangingTheStrategyReplacesTheWorker(t *testing.T) {
	forEachStrategy(t, only(strategy.Thread), func(t *testing.T, h *host) {
		h.abandon(5)
		h.Begin(1, withStrategy(strategy.Adaptive))
		pass(idlePoll + grace)
		assert.EqualValues(t, 1, h.python.workers.Load())
		assert.Equal(t, 5, h.python.releasedCount())
	})
}
