package stress

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/cleanup"
	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/host"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

const (
	operationsPerWorker = 100
	roundLimit          = 2 * time.Minute
	// In a shorter run the JIT compiler's growth hides everything else.
	leastTimeForMemory = 5 * time.Minute
)

// A run has three parts, and in each the interpreter is started once under every strategy.
// The first warms up; the third must need no more than the second.
// STRESS_STRATEGY keeps one interpreter under that strategy instead.
// The GIL policies drop and lazy take turns, unless STRESS_GIL names one.
func TestRandomMixStaysFlat(t *testing.T) {
	length, err := time.ParseDuration(cmp.Or(os.Getenv("STRESS_TIME"), "5s"))
	require.NoError(t, err, "STRESS_TIME")
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("STRESS_SEED"), defaultSeed()), 10, 64)
	require.NoError(t, err, "STRESS_SEED")
	if !testenv.IsChild(t) {
		t.Logf("STRESS_SEED=%d STRESS_TIME=%v", seed, length)
		t.Log(inChild(t, length+3*roundLimit, fmt.Sprint("STRESS_SEED=", seed)))
		return
	}

	var parts [3][]sample
	strategies, began, lives, operations := strategy.Plain(), time.Now(), 0, 0
	fmt.Printf("%8s %-9s %10s %s\n", "time", "strategy", "operations", strings.Join(gauges[:], ", "))
	var w *world
	policy := func(life int) string { return cmp.Or(os.Getenv("STRESS_GIL"), []string{"drop", "lazy"}[life%2]) }
	only := strategy.Name(os.Getenv("STRESS_STRATEGY"))
	if only != "" {
		strategies, w = slices.Repeat([]strategy.Name{only}, len(strategies)), start(only, policy(0))
	}
	for part := range parts {
		for _, strategy := range strategies {
			lives++
			chance := rand.New(rand.NewPCG(seed, uint64(lives)))
			end := began.Add(length * time.Duration(lives) / time.Duration(len(parts)*len(strategies)))
			if only == "" {
				w = start(strategy, policy(lives))
			}
			if lives == 1 {
				w.loadLateClasses()
			}
			for more := true; more; more = time.Now().Before(end) {
				operations += w.round(chance)
				if chance.IntN(10) == 0 {
					w.settle(t)
				}
			}
			w.settle(t)
			s := w.sample(t)
			parts[part] = append(parts[part], s)
			fmt.Printf("%8v %-9s %10d %v\n", time.Since(began).Round(time.Second), strategy, operations, s)
			if only == "" || lives == len(parts)*len(strategies) {
				w.stop()
			}
		}
	}

	stats := bridge.Stats()
	fmt.Printf("%d handles, %d cycle passes\n", stats.Made, stats.CyclePasses)
	assert.Equal(t, stats.Made, stats.Released+stats.Stale, "every handle gives its reference back once")
	for gauge, name := range gauges {
		if gauge > jniReferences && length < leastTimeForMemory {
			break
		}
		assert.LessOrEqual(t, least(parts[2], gauge), least(parts[1], gauge)+leeway[gauge], name)
	}
}

// defaultSeed is fixed for the short run, whose verdict must not be a matter of luck.
func defaultSeed() string {
	if os.Getenv("STRESS_TIME") == "" {
		return "1"
	}
	return fmt.Sprint(rand.Uint32())
}

// round runs one to three workers in each language, and returns how many operations they performed.
func (w *world) round(chance *rand.Rand) (operations int) {
	hung := time.AfterFunc(roundLimit, func() {
		fmt.Println("a round hangs; the threads at the border:", cpy.Threads())
		_ = syscall.Kill(os.Getpid(), syscall.SIGQUIT) // Go prints its stacks and ends the process
	})
	defer hung.Stop()
	var workers sync.WaitGroup
	for _, work := range []func(seed int64){
		func(seed int64) { w.runGo("", seed, operationsPerWorker) },
		func(seed int64) { w.java("runOnNewThread", "(JI)V", seed, operationsPerWorker) },
		func(seed int64) { call[any](w, "run_on_new_thread", seed, operationsPerWorker) },
	} {
		for range 1 + chance.IntN(3) {
			seed := chance.Int64()
			workers.Go(func() { work(seed) })
			operations += operationsPerWorker
		}
	}
	workers.Wait()
	return operations
}

const (
	threads = iota
	jniReferences
	javaHeap
	resident
)

type sample [4]int64

var (
	gauges = [...]string{threads: "threads", jniReferences: "JNI references", javaHeap: "Java heap KiB", resident: "resident KiB"}
	// Go and the JVM keep a varying number of idle threads, and CPython does not free all it had at a restart.
	leeway = sample{threads: 8, jniReferences: 0, javaHeap: 512, resident: 16 << 10}
)

func (w *world) sample(t *testing.T) (s sample) {
	debug.FreeOSMemory()
	platform.TrimHeap()
	statm := strings.Fields(string(must(os.ReadFile("/proc/self/statm"))))
	s[resident] = must(strconv.ParseInt(statm[1], 10, 64)) * int64(os.Getpagesize()) >> 10
	s[threads] = int64(testenv.OSThreads(t))
	s[javaHeap] = w.java("heap", "()J").Int() >> 10
	s[jniReferences] = w.java("jniReferences", "()J").Int()
	return s
}

// loadLateClasses brings about the lookups, each of which keeps a JNI reference, that would otherwise come at a chance moment.
func (w *world) loadLateClasses() {
	java := host.Process.Java()
	java.Mirror(true, func(func()) bool { return false })
	java.Collect(cleanup.Young)
	check(must(w.vm.CallStatic("org.gojpy.Bridge", "collectCycles", "()Lorg/gojpy/Bridge$Cycles;")).Object().Close())
	// Package jvm looks at the heap once many Objects are open.
	for range 1000 {
		defer must(w.vm.New("java.lang.Object", "()V")).Close()
	}
}

// least sees past a JIT compilation in progress, which holds memory and a reference. A leak raises it too.
func least(samples []sample, gauge int) int64 {
	return slices.MinFunc(samples, func(a, b sample) int { return cmp.Compare(a[gauge], b[gauge]) })[gauge]
}
