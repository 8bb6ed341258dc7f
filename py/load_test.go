package py_test

import (
	"context"
	"errors"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/py"
)

func burst(goroutines int, f func(int)) {
	var group sync.WaitGroup
	for i := range goroutines {
		group.Go(func() { f(i) })
	}
	group.Wait()
}

func TestABurstOfGoroutinesWaitsInGo(t *testing.T) {
	testenv.InChild(t, func() {
		start(t)
		work := eval(t, "lambda n: [sum(range(10_000)), n][1]")
		burst(3000, func(i int) {
			switch i % 4 {
			case 0:
				assert.Equal(t, i, must(py.CallNumbers[int](work, i)))
			case 1:
				assert.Equal(t, i, must(py.CallContext[int](t.Context(), work, i)))
			case 2:
				must(work.Call(i)).Close()
			case 3:
				assert.NoError(t, py.Scope(func(*py.Handles) error { _, err := work.Call(i); return err }))
			}
		})
		t.Log(testenv.OSThreads(t), "threads")
		assert.Less(t, testenv.OSThreads(t), 200+4*runtime.NumCPU())
	})
}

func TestCallsThatWaitForEachOtherAreAllLetIn(t *testing.T) {
	const goroutines = 150
	testenv.InChild(t, func() {
		start(t)
		barrier := must(eval(t, "threading.Barrier").Call(goroutines))
		burst(goroutines, func(int) { must(barrier.CallMethod("wait")).Close() })

		var all sync.WaitGroup
		all.Add(goroutines)
		through := eval(t, "lambda f: f()")
		burst(goroutines, func(int) {
			must(py.Call[any](through, func() {
				all.Done()
				all.Wait()
				burst(1, func(int) { assert.Equal(t, 2, value[int](t, "1 + 1")) })
			}))
		})

		// One thread that computes all the while hides that the others are blocked.
		exec(t, "over = False\ndef spin():\n while not over: pass\nsys.setswitchinterval(1e-4)")
		barrier = must(eval(t, "threading.Barrier").Call(50))
		burst(51, func(i int) {
			if i == 0 {
				exec(t, "spin()")
				return
			}
			must(barrier.CallMethod("wait")).Close()
			exec(t, "over = True")
		})
	})
}

func TestHoldContextGivesUpWhileTheGILIsHeld(t *testing.T) {
	testenv.InChild(t, func() {
		start(t)
		if !value[bool](t, "getattr(sys, '_is_gil_enabled', lambda: True)()") {
			t.Skip("nobody waits without a GIL")
		}
		require.NoError(t, py.Hold(func(*py.GIL) error {
			burst(1000, func(i int) {
				if i < 3 {
					runtime.LockOSThread()
					defer runtime.UnlockOSThread()
				}
				ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
				defer cancel()
				assert.Equal(t, context.DeadlineExceeded, py.HoldContext(ctx, func(*py.GIL) error {
					t.Error("it ran")
					return nil
				}))
			})
			return nil
		}))
		assert.Equal(t, 2, must(py.CallContext[int](t.Context(), eval(t, "len"), "ab")))
		assert.Less(t, testenv.OSThreads(t), 200+4*runtime.NumCPU())
	})
}

func TestHoldContextEndsAsItsFunctionDoesAndKeepsALockedThread(t *testing.T) {
	start(t)
	cause := errors.New("cause")
	assert.PanicsWithValue(t, cause, func() { _ = py.HoldContext(t.Context(), func(*py.GIL) error { panic(cause) }) })
	burst(1, func(int) {
		_ = py.HoldContext(t.Context(), func(*py.GIL) error { runtime.Goexit(); return nil })
		t.Error("the goroutine went on")
	})

	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	ident := eval(t, "threading.get_ident")
	assert.Equal(t, must(py.Call[uint64](ident)), must(py.CallContext[uint64](t.Context(), ident)))
	require.NoError(t, py.Hold(func(*py.GIL) error { return py.HoldContext(t.Context(), func(*py.GIL) error { return nil }) }))
}
