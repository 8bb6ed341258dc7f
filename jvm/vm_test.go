package jvm_test

import (
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
)

func property(vm *jvm.VM, name string) string {
	return must(jvm.As[string](vm.CallStatic("java.lang.System", "getProperty", "("+text+")"+text, name)))
}

func TestStartAppliesItsConfigOnceAndLeavesSignalsToGo(t *testing.T) {
	testenv.InChild(t, func() {
		lib := t.TempDir()
		for _, name := range []string{"a.jar", "b.JAR", "notes.txt"} {
			testenv.WriteFile(t, filepath.Join(lib, name), "")
		}
		assert.ErrorContains(t, failure(jvm.Start(jvm.Config{Home: lib})), "holds no lib/server/libjvm.so")
		assert.ErrorContains(t, failure(jvm.Start(jvm.Config{Options: []string{"exit"}})), "does not start with -")
		assert.ErrorContains(t, failure(jvm.Start(jvm.Config{Options: []string{"-Da=\x00"}})), "NUL")
		assert.ErrorContains(t, failure(jvm.Start(jvm.Config{Options: []string{"-XX:+AllowUserSignalHandlers"}})), "remove it")
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, syscall.SIGTERM)

		vm := must(jvm.Start(jvm.Config{ClassPath: []string{lib + "/*"}, Options: []string{"-Djava.class.path=more", "-Dkey=first"}}))
		assert.Equal(t, lib+"/a.jar:"+lib+"/b.JAR:more", property(vm, "java.class.path"))
		assert.Equal(t, "first", property(start(t, "-Dkey=second"), "key"))
		assert.Same(t, vm, must(jvm.Adopt(vm.Raw())))
		assert.ErrorContains(t, failure(jvm.Adopt(vm.Raw()+8)), "is not the JavaVM*")

		require.NoError(t, syscall.Kill(os.Getpid(), syscall.SIGTERM))
		assert.Equal(t, syscall.SIGTERM, <-signals)
	})
}

func TestARefusedOptionIsAnErrorAndSoIsTheNextAttempt(t *testing.T) {
	testenv.InChild(t, func() {
		assert.ErrorContains(t, failure(jvm.Start(jvm.Config{Options: []string{"-XX:+NoSuchOption"}})), "could not create the JVM")
		assert.ErrorContains(t, failure(jvm.Start(jvm.Config{})), "start a new process")
	})
}

func TestStopWaitsForThreadsRunsHooksAndEndsTheJVMForGood(t *testing.T) {
	testenv.InChild(t, func() {
		vm := start(t)
		events := make(chan string, 2)
		static[any](t, "linger", "(Ljava/lang/Runnable;Ljava/lang/Runnable;)V", func() { events <- "thread" }, func() { events <- "hook" })
		kept, hashCode := create(t, anyObject, "()V"), method(t, anyObject, "hashCode", "()I")
		must(hashCode.Call(kept.Value()))
		create(t, anyObject, "()V")
		assert.ErrorContains(t, vm.Frame(func(*jvm.Frame) error { return vm.Stop() }), "inside a frame")

		require.NoError(t, vm.Stop())
		require.Len(t, events, 2)
		assert.Equal(t, []string{"thread", "hook"}, []string{<-events, <-events})
		assert.ErrorIs(t, failure(kept.Call("hashCode", "()I")), jvm.ErrStopped)
		assert.ErrorIs(t, failure(hashCode.Call(kept.Value())), jvm.ErrStopped)
		assert.ErrorIs(t, vm.Stop(), jvm.ErrStopped)
		assert.NoError(t, kept.Close())
		runtime.GC()
		assert.Zero(t, vm.Raw())
		assert.ErrorContains(t, failure(jvm.Start(jvm.Config{})), "cannot create a second one")
	})
}

func TestAFullHeapIsAnOrdinaryError(t *testing.T) {
	testenv.InChild(t, func() {
		vm := start(t, "-Xmx16m")
		thrown(t, failure(vm.Convert(make([]byte, 32<<20), anyObject)), "java.lang.OutOfMemoryError", "")
		thrown(t, failure(vm.Convert(make([]float64, 2<<20), anyObject)), "java.lang.OutOfMemoryError", "")
		assert.Equal(t, "Long 1", show(t, 1))
	})
}

func TestEachRuntimeCatchesItsOwnFaults(t *testing.T) {
	testenv.InChild(t, func() {
		vm := start(t, "-Xbatch", "-Xss1m")
		var nowhere *square
		faults := func() bool {
			for range 3 {
				assert.Panics(t, func() { nowhere.side++ })
				assert.Equal(t, 4, static[int](t, "nullChecks", "(I)I", 4))
				thrown(t, failure(vm.CallStatic(things, "overflow", "(I)I", 0)), "java.lang.StackOverflowError", "")
			}
			return true
		}
		assert.True(t, faults())
		assert.True(t, onJavaThread(t, faults))
	})
}

func TestManyGoroutinesNeedNoThreadLocking(t *testing.T) {
	const goroutines = 200
	testenv.InChild(t, func() {
		double := must(start(t).Implement("java.util.function.IntUnaryOperator", func(n int) int {
			runtime.Gosched()
			return 2 * n
		}))
		var group sync.WaitGroup
		for g := range goroutines {
			group.Go(func() {
				for i := range 20 {
					assert.Equal(t, 2*(g+i), must(apply(t, double, g+i)))
					runtime.Gosched()
				}
			})
		}
		group.Wait()
		assert.Less(t, testenv.OSThreads(t), goroutines+60, "at most one thread for each call in flight")
	}, "GOMAXPROCS=8")
}

func TestAGoroutinesThreadIsADaemonThatLeavesJavaAsItEnds(t *testing.T) {
	vm := start(t)
	threads := make(chan *jvm.Object)
	for range 50 {
		go func() {
			runtime.LockOSThread() // for good: the thread ends with the goroutine
			assert.Equal(t, "true true", static[string](t, "threadFacts", "()"+text), "a daemon, with a context class loader")
			threads <- must(vm.CallStatic("java.lang.Thread", "currentThread", "()Ljava/lang/Thread;")).Object()
		}()
		thread := <-threads
		testenv.AwaitCollecting(t, "the thread has ended", func() bool { return !call[bool](t, thread, "isAlive", "()Z") })
	}
}

func TestAJVMThatOtherCodeCreatedIsHandedOver(t *testing.T) {
	dir := t.TempDir()
	launcher, guest := filepath.Join(dir, "launcher"), filepath.Join(dir, "guest.so")
	compiler := strings.Fields(testenv.MustRun(t, testenv.Command{Args: []string{"go", "env", "CC"}}).Stdout)
	testenv.MustRun(t, testenv.Command{Args: append(compiler, "-o", launcher, "testdata/launcher.c", "-ldl")})
	testenv.MustRun(t, testenv.Command{Args: []string{"go", "build", "-buildmode=c-shared", "-o", guest, "./testdata/guest"}, Limit: 10 * time.Minute})

	for _, how := range []string{"adopt", "discover"} {
		result := testenv.MustRun(t, testenv.Command{Args: []string{launcher, testenv.JDK(t).Library, guest, how}})
		assert.Equal(t, 2, strings.Count(result.Stdout, "made by the C launcher and Go recovers: true\n"), result)
		assert.Contains(t, result.Stdout, "destroyed with status 0")
	}
}
