package leaktest_test

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/bridge/leaktest"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/py"
)

func TestMain(m *testing.M) { os.Exit(testenv.Supervise(m, nil)) }

// recorded is a test whose failure is kept for another to look at.
type recorded struct {
	testing.TB
	failure string
}

func (r *recorded) Error(args ...any) { r.failure = fmt.Sprint(args...) }

func failureOf(t *testing.T, body func()) string {
	var r recorded
	t.Run("checked", func(t *testing.T) {
		r.TB = t
		leaktest.Check(&r)
		body()
	})
	return r.failure
}

var kept []*py.Object

func eval(code string) *py.Object {
	object, err := py.Eval(code)
	if err != nil {
		panic(err)
	}
	return object
}

func keep(code string) { kept = append(kept, eval(code)) }

func TestCheckFailsExactlyTheTestsThatLeak(t *testing.T) {
	assert.Empty(t, failureOf(t, func() {}), "nothing runs yet")
	assert.Empty(t, failureOf(t, func() {
		_, err := bridge.Start(bridge.Config{Python: py.Config{Properties: map[string]string{"gojpy.leaks.sample": "1"}}})
		require.NoError(t, err)
		require.NoError(t, py.Exec("import jpy; SEEN = []"))
		eval("[]").Close()
		eval("{}")
	}))

	failure := failureOf(t, func() { keep("bytearray(1 << 20)") })
	assert.Contains(t, failure, "the test left 1 handle alive\n")
	assert.Regexp(t, `1 × bytearray, 1.0 MiB\n +a py.Object in Go ⇒ bytearray\n +1 sampled at leaktest_test.eval\(leaktest_test.go:\d+\)\n +called from leaktest_test.keep\(`, failure)

	failure = failureOf(t, func() {
		kept[0].Close()
		keep("[jpy.array('int', 1)]")
	})
	assert.Contains(t, failure, "the test left 1 handle and 1 wrapper alive\n")
	assert.Contains(t, failure, "a py.Object in Go ⇒ list[…] ⇒ int[]\n")

	failure = failureOf(t, func() { require.NoError(t, py.Exec("SEEN.append(jpy.array('long', 1))")) })
	assert.Regexp(t, `^the test left 1 wrapper alive\n(.*\n)+ +global __main__.SEEN\[…\] ⇒ long\[\]\n.*<module>.*\n.*leaktest_test.Test`, failure)
	assert.NotContains(t, failure, "py.Object", "that one is older")
}

func TestADroppedHandleIsNoLeakWhileGosCleanupsAreHeldUp(t *testing.T) {
	_, err := bridge.Start(bridge.Config{})
	require.NoError(t, err)
	assert.Empty(t, failureOf(t, func() {
		begun := make(chan struct{})
		runtime.AddCleanup(new([64]byte), func(span time.Duration) {
			close(begun)
			time.Sleep(span)
		}, 500*time.Millisecond)
		runtime.GC()
		<-begun
		eval("{}")
	}))
}

func TestOnlyThisPackageImportsTesting(t *testing.T) {
	imports := testenv.MustRun(t, testenv.Command{Args: []string{"go", "list", "-deps", ".."}}).Stdout
	assert.False(t, slices.Contains(strings.Fields(imports), "testing"))
	assert.Contains(t, imports, "gojpy/internal/host\n")
}
