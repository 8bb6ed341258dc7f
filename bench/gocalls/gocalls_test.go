package gocalls

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

// The numbers start here, beyond Python's cache of small ones.
const first = int64(1000)

func Benchmark(b *testing.B) {
	if os.Getenv("MEASURE_NAMES") == "" {
		b.Skip("run it with: BENCH_ROWS='*go-*' go tool mage bench")
	}
	pythonCalls(b)
	javaCalls(b)
	b.Run("no-call", onNewThreads(func() bool { return true }))
}

func pythonCalls(b *testing.B) {
	require.NoError(b, py.Start(py.Config{}))
	require.True(b, bindPython())
	add, rawAdd := pythonFunction(b, "add")
	nothing, rawNothing := pythonFunction(b, "nothing")

	b.Run("python-add-any", func(b *testing.B) {
		for n := first; b.Loop(); n++ {
			if sum, err := py.Call[int64](add, n, n+7); err != nil || sum != 2*n+7 {
				b.Fatal(sum, err)
			}
		}
	})
	b.Run("python-add-fused", func(b *testing.B) {
		for n := first; b.Loop(); n++ {
			if sum, ok := fusedPythonAdd(rawAdd, n, n+7); !ok || sum != 2*n+7 {
				b.Fatal(sum, ok)
			}
		}
	})
	b.Run("python-add", func(b *testing.B) {
		for n := first; b.Loop(); n++ {
			if sum, err := py.CallNumbers[int64](add, n, n+7); err != nil || sum != 2*n+7 {
				b.Fatal(sum, err)
			}
		}
	})
	b.Run("python-empty", func(b *testing.B) {
		for b.Loop() {
			if none, err := py.Call[any](nothing); err != nil || none != nil {
				b.Fatal(none, err)
			}
		}
	})
	b.Run("python-empty-fused", func(b *testing.B) {
		for b.Loop() {
			if !fusedPythonEmpty(rawNothing) {
				b.Fatal("Python raised")
			}
		}
	})
	b.Run("python-first", onNewThreads(func() bool {
		sum, err := py.Call[int64](add, first, 7)
		return err == nil && sum == first+7
	}))
}

func pythonFunction(b *testing.B, name string) (function *py.Object, raw uintptr) {
	callee, err := py.Import("callee")
	require.NoError(b, err)
	defer callee.Close()
	function, err = callee.Attr(name)
	require.NoError(b, err)
	require.NoError(b, py.Hold(func(gil *py.GIL) error {
		raw, err = gil.Retain(function)
		return err
	}))
	return function, raw
}

func javaCalls(b *testing.B) {
	vm, err := jvm.Start(jvm.Config{ClassPath: filepath.SplitList(os.Getenv("CLASSPATH"))})
	require.NoError(b, err)
	add, err := vm.Method("org.gojpy.bench.Target", "add", "(JJ)J")
	require.NoError(b, err)
	nothing, err := vm.Method("org.gojpy.bench.Target", "nothing", "()V")
	require.NoError(b, err)
	require.True(b, bindJava(vm.Raw()))
	// Java compiles the methods now, and not while the first of a pair is timed.
	for range 100_000 {
		if _, ok := fusedJavaAdd(first, 7); !ok || !fusedJavaEmpty() {
			b.Fatal("Java threw")
		}
	}

	b.Run("java-add", func(b *testing.B) {
		for n := first; b.Loop(); n++ {
			if sum, err := add.Call(jvm.Of(n), jvm.Of(n+7)); err != nil || sum.Int() != 2*n+7 {
				b.Fatal(sum, err)
			}
		}
	})
	b.Run("java-add-fused", func(b *testing.B) {
		for n := first; b.Loop(); n++ {
			if sum, ok := fusedJavaAdd(n, n+7); !ok || sum != 2*n+7 {
				b.Fatal(sum, ok)
			}
		}
	})
	b.Run("java-empty", func(b *testing.B) {
		for b.Loop() {
			if _, err := nothing.Call(); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("java-empty-fused", func(b *testing.B) {
		for b.Loop() {
			if !fusedJavaEmpty() {
				b.Fatal("Java threw")
			}
		}
	})
	b.Run("java-first", onNewThreads(func() bool {
		sum, err := add.Call(jvm.Of(first), jvm.Of(int64(7)))
		return err == nil && sum.Int() == first+7
	}))
}

// onNewThreads uses up one OS thread for each call: a goroutine that ends while locked takes its thread with it.
func onNewThreads(call func() bool) func(*testing.B) {
	return func(b *testing.B) {
		right := make(chan bool)
		for b.Loop() {
			go func() {
				runtime.LockOSThread()
				right <- call()
			}()
			if !<-right {
				b.Fatal("the call failed")
			}
		}
	}
}
