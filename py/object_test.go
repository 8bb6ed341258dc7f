package py_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/py"
)

// abandon makes instances of a class, and drops their handles.
func abandon(t *testing.T, class string, count int) {
	t.Helper()
	constructor := eval(t, class)
	kept := make([]*py.Object, count) // so that no constructor finds a backlog
	for i := range kept {
		var err error
		kept[i], err = constructor.Call()
		require.NoError(t, err)
	}
}

func awaitNoticed(t *testing.T, count int64) {
	t.Helper()
	testenv.AwaitCollecting(t, "the handles are queued", func() bool { return interp.Stats().Backlog == count })
	interp.CollectGo() // the last is counted just before it is queued
}

func TestCloseReleasesAtOnceAndOnlyOnce(t *testing.T) {
	start(t)
	runtime.LockOSThread() // so that another thread closes it
	defer runtime.UnlockOSThread()
	o := eval(t, "Counted()")
	var closer sync.WaitGroup
	closer.Go(func() {
		o.Close()
		assert.Equal(t, 1, deaths(t))
	})
	closer.Wait()
	o.Close()
	assert.Equal(t, 1, deaths(t))
}

func TestEveryUseOfAClosedObjectFails(t *testing.T) {
	start(t)
	closed, open := eval(t, "dict"), eval(t, "lambda *args: args")
	closed.Close()
	failure := func(_ any, err error) error { return err }
	for _, o := range []*py.Object{closed, nil, new(py.Object)} {
		for i, err := range []error{
			failure(o.Call()), failure(o.CallMethod("keys")), failure(py.Call[int](o, 1)), failure(py.Call[int](o, "a")),
			failure(o.Attr("a")), failure(o.Item(1)), o.SetAttr("a", 1), o.SetItem(1, 1), o.Decode(new(any)),
		} {
			assert.ErrorIs(t, err, py.ErrClosed, "use %d", i)
		}
		assert.Contains(t, o.String(), "closed")
		o.Close()
	}
	assert.ErrorIs(t, failure(open.Call(closed)), py.ErrClosed)
	assert.ErrorIs(t, failure(open.Call([]any{closed})), py.ErrClosed)
}

func TestAnObjectThatIsClosedDuringItsCallOutlivesTheCall(t *testing.T) {
	start(t)
	exec(t, "class Slow(Counted):\n def __call__(self, *args): return during() + len(Counted.deaths)")
	for done, args := range [][]any{{1}, {"not a number"}} {
		o := eval(t, "Slow()")
		apply[any](t, "lambda f: globals().update(during=f)", func() int { o.Close(); return 0 })
		dead, err := py.Call[int](o, args...)
		require.NoError(t, err)
		assert.Equal(t, done, dead)
		assert.Equal(t, done+1, deaths(t))
	}
}

func TestDroppingACopyWhileTheOriginalIsClosedFreesOnce(t *testing.T) {
	const rounds = 1000
	start(t)
	counted := eval(t, "Counted")
	names := make([]int, rounds)
	for i := range names {
		names[i] = i
		original, err := counted.Call(i)
		require.NoError(t, err)
		var race sync.WaitGroup
		race.Go(func() {
			if _, err := py.From(original); err != nil {
				assert.ErrorIs(t, err, py.ErrClosed)
			}
		})
		race.Go(func() { assert.NoError(t, py.Hold(func(*py.GIL) error { original.Close(); return nil })) })
		race.Wait()
	}
	testenv.AwaitCollecting(t, "all are freed", func() bool { return deaths(t) >= rounds })
	assert.Equal(t, names, value[[]int](t, "sorted(Counted.deaths)"))
}

func TestEachStrategyReleasesDroppedHandlesAtItsOwnMoment(t *testing.T) {
	const count = 100
	// Each says what else must happen after the collection. Those with a worker need nothing.
	for name, occasion := range map[strategy.Name]func(*testing.T){
		strategy.Init:     func(t *testing.T) { eval(t, "1") },
		strategy.Manual:   func(t *testing.T) { assert.Equal(t, count, py.Cleanup()) },
		strategy.Deferred: func(t *testing.T) { exec(t, "pass") },
		strategy.Thread:   nil,
		strategy.Adaptive: nil,
	} {
		t.Run(string(name), func(t *testing.T) {
			testenv.InChild(t, func() {
				start(t, settings.CleanupKey, string(name), settings.PassiveSleepKey, "5")
				var freed atomic.Int64
				apply[any](t, "lambda report: setattr(Counted, '__del__', lambda self: report())", func() { freed.Add(1) })
				abandon(t, "Counted", count)
				if occasion == nil {
					testenv.AwaitCollecting(t, "the worker has freed all", func() bool { return freed.Load() == count })
					return
				}
				awaitNoticed(t, count)
				if name != strategy.Deferred {
					exec(t, "pass")
				}
				assert.Zero(t, freed.Load())
				occasion(t)
				assert.EqualValues(t, count, freed.Load())
			})
		})
	}
}

func TestWhatADroppedObjectHoldsIsFreedWhileItsMakerIdles(t *testing.T) {
	start(t)
	runtime.LockOSThread() // so that the worker never runs on the maker's thread
	defer runtime.UnlockOSThread()
	var freed atomic.Int64
	apply[any](t, "lambda report: setattr(Counted, '__del__', lambda self: report())", func() { freed.Add(1) })
	abandon(t, "lambda: [[Counted()]]", 100)
	testenv.AwaitCollecting(t, "all are freed", func() bool { return freed.Load() == 100 })
}

func TestLargeDroppedObjectsAreFreedWithoutACollectionByTheProgram(t *testing.T) {
	testenv.InChild(t, func() {
		start(t)
		exec(t, "class Large(Counted):\n def __init__(self): self.name, self.data = None, b'x' * (1 << 20)")
		large, mostAlive := eval(t, "Large"), 0
		for made := range 1000 {
			_, err := large.Call()
			require.NoError(t, err)
			mostAlive = max(mostAlive, made-deaths(t))
		}
		assert.Less(t, mostAlive, 600)
		assert.Positive(t, interp.Stats().ForcedGo)
		assert.Positive(t, interp.Stats().ForcedPause)
	}, "GOGC=off")
}

func TestGosCollectorNeverWaitsForTheGIL(t *testing.T) {
	testenv.InChild(t, func() {
		start(t, settings.CleanupKey, "manual")
		require.NoError(t, py.Hold(func(*py.GIL) error {
			abandon(t, "Counted", 1000)
			awaitNoticed(t, 1000)
			return nil
		}))
		assert.Equal(t, 1000, py.Cleanup())
	})
}

func TestADestructorThatRaisesDoesNotStopCleanup(t *testing.T) {
	testenv.InChild(t, func() {
		start(t, settings.CleanupKey, "manual")
		exec(t, "sys.unraisablehook = lambda e: Counted.deaths.append(e.exc_type.__name__)\nclass Bad:\n def __del__(self): 1 / 0")
		abandon(t, "Bad", 3)
		awaitNoticed(t, 3)
		assert.Equal(t, 3, py.Cleanup())
		assert.Equal(t, 3, value[int](t, "Counted.deaths.count('ZeroDivisionError')"))
	})
}
