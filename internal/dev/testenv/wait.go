package testenv

import (
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Await polls, on the calling goroutine, until done reports true. The limit only ends a test that would hang.
func Await(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !done(); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// AwaitCollecting is Await, and runs Go's collector before each look.
func AwaitCollecting(t testing.TB, what string, done func() bool) {
	t.Helper()
	Await(t, what, func() bool {
		runtime.GC()
		return done()
	})
}

// OSThreads counts the threads of this process.
func OSThreads(t testing.TB) int {
	t.Helper()
	tasks, err := os.ReadDir("/proc/self/task")
	require.NoError(t, err)
	return len(tasks)
}
