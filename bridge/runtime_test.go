package bridge_test

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

func TestManyGoroutinesCrossBothBordersWithNoThreadLocking(t *testing.T) {
	const goroutines = 200
	testenv.InChild(t, func() {
		vm := start(t)
		double := must(bridge.ToPython(must(vm.Implement("java.util.function.IntUnaryOperator", func(n int) int {
			runtime.Gosched()
			return 2 * n
		}))))
		add := must(py.Eval("lambda f, n: f.applyAsInt(n) + 1"))
		var group sync.WaitGroup
		for g := range goroutines {
			group.Go(func() {
				for i := range 20 {
					assert.Equal(t, 2*(g+i)+1, must(py.Call[int](add, double, g+i)))
					runtime.Gosched()
					assert.EqualValues(t, g, must(vm.CallStatic("java.lang.Math", "abs", "(I)I", -g)).Int())
				}
			})
		}
		group.Wait()
		assert.Less(t, testenv.OSThreads(t), goroutines+60, "at most one thread for each call in flight")
	}, "GOMAXPROCS=8")
}

const faults = `
import java.util.concurrent.FutureTask;
public class Faults {
  static int length(int[] array) { return array.length; }
  public static int nullChecks() {
    int caught = 0;
    int[] some = {1};
    for (int i = 1; i <= 200_000; i++) {
      try { length(i % 50_000 == 0 ? null : some); } catch (NullPointerException e) { caught++; }
    }
    return caught;
  }
  public static int overflow(int depth) { return overflow(depth + 1) + 1; }
  public static void onNewThread(Runnable task) throws Exception {
    FutureTask<Void> future = new FutureTask<>(task, null);
    new Thread(future).start();
    future.get();
  }
}`

func TestEachRuntimeCatchesItsOwnFaultsOnEveryKindOfThread(t *testing.T) {
	testenv.InChild(t, func() {
		start(t, "-Xbatch", "-Xss1m", "-Djava.class.path="+testenv.Compile(t, "", faults))
		require.NoError(t, py.Exec(`
import concurrent.futures
Faults = jpy.get_type("Faults")
def provoke(go_recovers):
    passes = []
    def task():
        for _ in range(3):
            assert go_recovers() and Faults.nullChecks() == 4
            try: Faults.overflow(0)
            except RuntimeError as error: passes.append("StackOverflowError" in str(error))
    task()
    Faults.onNewThread(task)
    with concurrent.futures.ThreadPoolExecutor() as pool: pool.submit(task).result()
    return sum(passes)`))
		var nowhere *int
		assert.Equal(t, 9, value[int](t, "provoke", func() bool { return assert.Panics(t, func() { *nowhere++ }) }))
	})
}

var garbage []byte

func TestTheBacklogOfBothLanguagesDrainsWithNoFurtherPythonCall(t *testing.T) {
	const each = 1000
	for _, strategy := range []string{"thread", "adaptive"} {
		t.Run(strategy, func(t *testing.T) {
			testenv.InChild(t, func() {
				vm := start(t, "-DPyObject.cleanup="+strategy, "-DPyObject.passive_sleep_millis=10", "-Dgojpy.collect=never", "-Xmx32m")
				var freed atomic.Int64
				value[any](t, "lambda report: setattr(Counted, '__del__', lambda self: report(__import__('ctypes').pythonapi.PyGILState_Check()))",
					func(hasState int) { freed.Add(int64(hasState)) })
				counted := must(py.Eval("Counted"))
				for range each {
					must(counted.Call())
					made := must(counted.Call())
					check(must(bridge.ToJava(made)).Close())
					made.Close()
				}

				testenv.Await(t, "allocation alone has freed them all", func() bool {
					garbage = make([]byte, 4<<20)
					check(must(vm.Convert(garbage, "[B")).Close())
					return freed.Load() == 2*each
				})
				assert.Zero(t, bridge.Stats().ForcedJava+bridge.Stats().ForcedGo)
			})
		})
	}
}

func TestAdaptiveCollectsInGoUnlessCollectionsAreForbidden(t *testing.T) {
	const count = 400
	for option, collects := range map[string]bool{"-Dgojpy.collect=auto": true, "-Dgojpy.collect=never": false, "-XX:+DisableExplicitGC": false} {
		t.Run(option, func(t *testing.T) {
			testenv.InChild(t, func() {
				start(t, option)
				large := must(py.Eval("lambda: [Counted(), b'x' * (1 << 20)]"))
				for range count {
					must(large.Call())
				}
				assert.Equal(t, collects, deaths(t) > 0)
				assert.Equal(t, collects, bridge.Stats().ForcedGo > 0)
				assert.Equal(t, collects, bridge.Stats().ForcedPause > 0)
			}, "GOGC=off")
		})
	}
}

func TestCollectionsFinishWhileAGoroutineHoldsTheGILAndOthersQueue(t *testing.T) {
	vm := start(t)
	var coming, waiters sync.WaitGroup
	require.NoError(t, py.Hold(func(*py.GIL) error {
		for range 100 {
			must(bridge.ToJava(must(py.Eval("Counted()"))))
		}
		for range 3 {
			coming.Add(1)
			waiters.Go(func() {
				coming.Done()
				assert.NoError(t, py.Exec("pass"))
			})
		}
		coming.Wait()
		runtime.GC()
		collectJava(vm)
		return failure(bridge.CollectCycles())
	}))
	waiters.Wait()
	testenv.AwaitCollecting(t, "all are freed", func() bool { collectJava(vm); return deaths(t) == 100 })
}

func TestAllThreeLanguagesSeeTheSameCounters(t *testing.T) {
	vm := start(t)
	before := bridge.Stats().Made
	must(bridge.ToJava(must(py.Eval("Counted()"))))
	assert.Equal(t, before+2, bridge.Stats().Made, "one handle in Go and one in Java")

	inPython := value[map[string]int64](t, "jpy.stats")
	inJava := must(jvm.As[map[string]int64](vm.CallStatic("org.gojpy.Bridge", "stats", "()Ljava/util/Map;")))
	assert.Equal(t, bridge.Stats().Made, inJava["made"])
	assert.Equal(t, bridge.Stats().Made, inPython["made"])
	assert.Len(t, inPython, len(inJava))
}
