package py_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/py"
)

func TestNothingWorksBeforeStartAndNothingBreaks(t *testing.T) {
	testenv.InChild(t, func() {
		assert.False(t, py.Running())
		assert.NoError(t, py.Stop())
		assert.Zero(t, py.Cleanup())

		runtime.LockOSThread() // so that the goroutine below gets another thread
		var goroutine sync.WaitGroup
		goroutine.Go(func() {
			runtime.LockOSThread() // for good: the thread ends with the goroutine
			assert.ErrorIs(t, py.Exec("pass"), py.ErrNotRunning)
		})
		goroutine.Wait()
		testenv.Await(t, "the refused thread is forgotten", func() bool { return len(cpy.Threads()) == 0 })

		assert.ErrorContains(t, py.Start(py.Config{Python: t.TempDir()}), "no Python executable found")
		assert.ErrorContains(t, py.Start(py.Config{Properties: map[string]string{settings.CleanupKey: "eager"}}), "choose from")
		start(t)
		assert.True(t, py.Running())
	})
}

func TestStopReleasesTheBacklogAndRunsExitHandlers(t *testing.T) {
	testenv.InChild(t, func() {
		start(t, settings.CleanupKey, "manual")
		var events []string
		apply[any](t, "lambda f: globals().update(note=f)", func(event string) { events = append(events, event) })
		exec(t, "import atexit; atexit.register(note, 'exit handler'); Counted.__del__ = lambda self: note('destructor')")
		abandon(t, "Counted", 1)
		awaitNoticed(t, 1)

		require.NoError(t, py.Stop())
		assert.Equal(t, []string{"destructor", "exit handler"}, events)
		assert.False(t, py.Running())
		assert.ErrorIs(t, py.Exec("pass"), py.ErrNotRunning)
		assert.NoError(t, py.Stop())
	})
}

func TestHandlesFromBeforeARestartAreStale(t *testing.T) {
	testenv.InChild(t, func() {
		start(t)
		exec(t, "old = 1")
		used, closed := eval(t, "Counted"), eval(t, "Counted()")
		dropped, err := used.Call()
		require.NoError(t, err)
		require.NoError(t, py.Stop())
		start(t)

		raised(t, py.Exec("assert 'old' not in globals(); raise KeyError"), "KeyError", "")
		_, err = used.Call()
		assert.ErrorIs(t, err, py.ErrStale)
		_, err = py.Call[any](used, 1)
		assert.ErrorIs(t, err, py.ErrStale)
		_, err = py.From([]any{used})
		assert.ErrorIs(t, err, py.ErrStale)

		closed.Close()
		runtime.KeepAlive(dropped)
		testenv.AwaitCollecting(t, "both count as stale", func() bool { return interp.Stats().Stale == 2 })
		assert.Zero(t, deaths(t))
	})
}

func TestStopGivesUpOnACallThatDoesNotEnd(t *testing.T) {
	testenv.InChild(t, func() {
		start(t, settings.StopWaitKey, "50")
		entered, leave := make(chan bool), make(chan bool)
		var call sync.WaitGroup
		call.Go(func() {
			assert.True(t, apply[bool](t, "lambda f: f()", func() bool { close(entered); return <-leave }))
		})
		<-entered

		assert.ErrorContains(t, py.Stop(), "still in flight")
		assert.Equal(t, 2, value[int](t, "1 + 1"))
		leave <- true
		call.Wait()
		assert.ErrorContains(t, py.Hold(func(*py.GIL) error { return py.Stop() }), "from inside a call")
		assert.NoError(t, py.Stop())
	})
}

func TestAContextInterruptsACallThatStopWaitsFor(t *testing.T) {
	testenv.InChild(t, func() {
		start(t)
		ctx, cancel := context.WithCancel(t.Context())
		entered := make(chan bool)
		var calls sync.WaitGroup
		calls.Go(func() {
			assert.ErrorIs(t, py.HoldContext(ctx, func(*py.GIL) error {
				close(entered)
				return py.Exec("while True: pass")
			}), context.Canceled)
		})
		<-entered
		calls.Go(func() {
			for py.Exec("pass") == nil { // until the gate is shut
			}
			cancel()
		})
		require.NoError(t, py.Stop())
		calls.Wait()
	})
}

func TestARestartIsRefusedWhileAnOldDaemonThreadSurvives(t *testing.T) {
	testenv.InChild(t, func() {
		start(t)
		// The thread is inside its write, which cannot end, once the pipe's first byte is there.
		exec(t, `
import os
reader, writer = os.pipe()
threading.Thread(target=os.write, args=(writer, bytes(1 << 24)), name="blocked", daemon=True).start()
os.read(reader, 1)`)
		require.NoError(t, py.Stop())
		assert.ErrorContains(t, py.Start(py.Config{}), `survive: "blocked"`)
	})
}

func TestRestartsRaceWithCallersUnderEveryStrategy(t *testing.T) {
	testenv.InChild(t, func() {
		var over atomic.Bool
		var calls atomic.Int64
		var callers sync.WaitGroup
		for range 3 {
			callers.Go(func() {
				for !over.Load() {
					list, err := py.From([]int{1})
					if err == nil {
						_, err = list.CallMethod("copy")
						list.Close()
						calls.Add(1)
					}
					if err != nil && !errors.Is(err, py.ErrNotRunning) && !errors.Is(err, py.ErrShuttingDown) {
						assert.ErrorIs(t, err, py.ErrStale)
					}
					runtime.Gosched()
				}
			})
		}
		for _, strategy := range strategy.Plain() {
			start(t, settings.CleanupKey, string(strategy))
			enough := calls.Load() + 300
			testenv.AwaitCollecting(t, "the callers have got in", func() bool { return calls.Load() > enough })
			require.NoError(t, py.Stop())
		}
		over.Store(true)
		callers.Wait()
		testenv.AwaitCollecting(t, "each handle is released or stale", func() bool {
			s := interp.Stats()
			return s.Made == s.Released+s.Stale+s.Backlog
		})
	})
}
