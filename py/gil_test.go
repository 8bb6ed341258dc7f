package py_test

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/py"
)

func TestHoldIsReentrantAndDropLetsOthersIn(t *testing.T) {
	start(t)
	assert.Equal(t, io.EOF, py.Hold(func(*py.GIL) error {
		return py.Hold(func(g *py.GIL) error {
			assert.NoError(t, g.Drop(func() {
				assert.Equal(t, 2, onAnotherGoroutine(t, "1 + 1"))
				assert.Equal(t, 4, value[int](t, "2 + 2"))
			}))
			return io.EOF
		})
	}))
}

func TestAGILTokenWorksOnlyInItsScopeAndGoroutine(t *testing.T) {
	start(t)
	o := eval(t, "1")
	expired := func(g *py.GIL) {
		_, retainErr := g.Retain(o)
		_, adoptErr := g.Adopt(1)
		assert.Equal(t, []error{py.ErrExpired, py.ErrExpired, py.ErrExpired}, []error{retainErr, adoptErr, g.Drop(func() {})})
	}
	var escaped *py.GIL
	require.NoError(t, py.Hold(func(g *py.GIL) error {
		escaped = g
		var other sync.WaitGroup
		other.Go(func() { expired(g) })
		other.Wait()
		return g.Drop(func() { expired(g) })
	}))
	expired(escaped)
	expired(nil)
	expired(new(py.GIL))
}

func TestRawPointersCarryTheirOwnReference(t *testing.T) {
	start(t)
	first := eval(t, "Counted()")
	require.NoError(t, py.Hold(func(g *py.GIL) error {
		pointer, err := g.Retain(first)
		require.NoError(t, err)
		assert.Equal(t, apply[uintptr](t, "id", first), pointer)
		first.Close()
		assert.Zero(t, deaths(t))

		second, err := g.Adopt(pointer)
		second.Close()
		assert.Equal(t, 1, deaths(t))
		return err
	}))
}

func TestCancellingAContextInterruptsRunningPython(t *testing.T) {
	start(t)
	exec(t, "def spin(started):\n global tidied\n try:\n  started()\n  while True: str(1)\n finally: tidied = True")
	ctx, cancel := context.WithCancelCause(t.Context())
	err := py.HoldContext(ctx, func(*py.GIL) error {
		_, err := eval(t, "spin").Call(func() { cancel(io.EOF) })
		return err
	})
	assert.ErrorIs(t, err, io.EOF)
	raised(t, err, "KeyboardInterrupt", "")
	assert.True(t, value[bool](t, "tidied"))

	assert.Equal(t, io.EOF, py.HoldContext(ctx, func(*py.GIL) error { return errors.New("it ran") }))
}

func TestAContextLetsAnImportFinish(t *testing.T) {
	start(t)
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "slow_module.py"), "import sys\nsys.cancel()\nfor _ in range(2_000_000): pass\nwhole = True")
	exec(t, "def load(folder, cancel):\n sys.cancel = cancel\n sys.path.append(folder)\n import slow_module\n while True: pass")
	ctx, cancel := context.WithCancel(t.Context())
	_, err := py.CallContext[any](ctx, eval(t, "load"), dir, func() { cancel() })
	require.ErrorIs(t, err, context.Canceled)
	assert.True(t, value[bool](t, "sys.modules['slow_module'].whole"))
}

func TestALateCancellationReachesNoLaterCall(t *testing.T) {
	start(t)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	for range 300 {
		ctx, cancel := context.WithCancel(t.Context())
		require.NoError(t, py.HoldContext(ctx, func(g *py.GIL) error {
			cancel()
			return g.Drop(runtime.Gosched)
		}))
		require.Equal(t, 4950, value[int](t, "sum(i for i in range(100))"))
	}
}

func TestManyGoroutinesNeedNoThreadLocking(t *testing.T) {
	const goroutines = 200
	testenv.InChild(t, func() {
		start(t)
		add := eval(t, "lambda f, n: f(n) + 1")
		double := func(n int) int {
			runtime.Gosched()
			return 2 * n
		}
		var group sync.WaitGroup
		for g := range goroutines {
			group.Go(func() {
				for i := range 50 {
					result, err := py.Call[int](add, double, g+i)
					assert.NoError(t, err)
					assert.Equal(t, 2*(g+i)+1, result)
					runtime.Gosched()
				}
			})
		}
		group.Wait()
		assert.Less(t, testenv.OSThreads(t), goroutines+30, "at most one thread for each call in flight")
	}, "GOMAXPROCS=8")
}

func TestThreadStateLastsAsLongAsALockedGoroutine(t *testing.T) {
	start(t)
	exec(t, "local = threading.local()")
	var goroutine sync.WaitGroup
	runtime.LockOSThread() // so that the goroutine below gets another thread
	defer runtime.UnlockOSThread()
	goroutine.Go(func() {
		runtime.LockOSThread() // for good: the thread ends with the goroutine
		assert.NoError(t, py.Exec("local.value = Counted('mine')"))
		runtime.Gosched()
		assert.NoError(t, py.Exec("assert local.value.name == 'mine'"))
	})
	goroutine.Wait()
	assert.False(t, value[bool](t, "hasattr(local, 'value')"))
	testenv.Await(t, "the value is freed", func() bool { return deaths(t) == 1 })
}

func TestCtypesCallbacksFindTheThreadsState(t *testing.T) {
	testenv.InChild(t, func() {
		start(t)
		exec(t, `
import ctypes
def sort():
    for library in ctypes.PyDLL(None), ctypes.CDLL(None):
        numbers, pointer = (ctypes.c_int * 3)(3, 1, 2), ctypes.POINTER(ctypes.c_int)
        compare = ctypes.CFUNCTYPE(ctypes.c_int, pointer, pointer)(lambda a, b: a[0] - b[0])
        library.qsort(numbers, 3, 4, compare)
        yield from numbers
class Sorter:
    def __del__(self): Counted.deaths.append(list(sort()))`)
		want := []int{1, 2, 3, 1, 2, 3}
		assert.Equal(t, want, value[[]int](t, "sort()"))
		abandon(t, "Sorter", 1)
		testenv.AwaitCollecting(t, "the destructor has run", func() bool { return deaths(t) == 1 })
		assert.Equal(t, want, value[[]int](t, "Counted.deaths[0]"))
	})
}
