package stress

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
)

// Each operation, repeated, must leave Python's totals as they were: of references on a debug
// build, and of memory blocks on any other. Caches fill first, so one unchanged repeat is the proof.
func TestEveryOperationBalances(t *testing.T) {
	if !testenv.IsChild(t) {
		t.Log(inChild(t, 10*time.Minute))
		return
	}
	runtime.LockOSThread() // another thread would bring a thread state of its own
	const count, mostRepeats = 10, 30
	w := start(strategy.Manual, "drop")
	balanced := 0
	balance := func(name string, repeat func()) {
		var totals []int
		for len(totals) < mostRepeats {
			repeat()
			w.settle(t)
			totals = append(totals, call[int](w, "total"))
			if n := len(totals); n > 1 && totals[n-1] == totals[n-2] {
				balanced++
				return
			}
		}
		assert.Failf(t, "the totals never balance", "%s, after every %d: %v", name, count, totals)
	}
	for _, name := range goNames() {
		balance("Go's "+name, func() { w.runGo(name, 1, count) })
	}
	for _, name := range must(jvm.As[[]string](w.vm.CallStatic("Mix", "names", "()[Ljava/lang/String;"))) {
		balance("Java's "+name, func() { w.java("run", "(Ljava/lang/String;JI)V", name, 1, count) })
	}
	for _, name := range eval[[]string]("list(__import__('mix').OPERATIONS)") {
		balance("Python's "+name, func() { call[any](w, "run", name, 1, count) })
	}
	t.Logf("%d operations balance, in %s", balanced,
		eval[string]("'references' if hasattr(__import__('sys'), 'gettotalrefcount') else 'memory blocks'"))
	w.stop()
}
