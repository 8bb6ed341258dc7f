package py_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/py"
)

func TestAnEndedThreadLeavesNoSpareObjects(t *testing.T) {
	const threads = 200
	testenv.InChild(t, func() {
		start(t)
		exec(t, "local = threading.local()\ndef work():\n local.mark = Counted()\n return len([[float(i)] for i in range(50)])")
		work := eval(t, "work")
		blocks := func() int { return value[int](t, "sys.getallocatedblocks()") }
		runtime.LockOSThread() // so that no goroutine below gets this thread
		defer runtime.UnlockOSThread()
		before := blocks()
		for i := range threads {
			burst(1, func(int) {
				runtime.LockOSThread() // for good: the thread ends with the goroutine
				must(py.Call[int](work))
			})
			testenv.Await(t, "the thread's state is cleared", func() bool { return deaths(t) > i })
		}
		assert.Less(t, blocks()-before, 20*threads, "each had 100 to spare")
	})
}
