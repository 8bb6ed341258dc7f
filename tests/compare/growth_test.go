package compare_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/dev/testenv"
)

// The shapes of growth are tested on recorded series, in package growth. This program paces itself by
// Java's collections while it is looked at. A busy machine spaces them unevenly, so it ends only after an even half.
const paced = `
import functools, json, os, time, jpy
ByteBuffer, System = jpy.get_type("java.nio.ByteBuffer"), jpy.get_type("java.lang.System")
bounded = System.getProperty("app.cache") == "bounded"
MODEL = [ByteBuffer.allocate(1 << 20) for _ in range(40)]

@functools.lru_cache(maxsize=100 if bounded else None)
def load(key):
    return ByteBuffer.allocate(100)

def looks():
    folder = os.environ["GOJPY_RECORD"]
    lines = [line for name in os.listdir(folder) for line in open(os.path.join(folder, name))]
    return [json.loads(line)["look"]["at_ns"] for line in lines if line.startswith('{"look":') and line.endswith("\n")]

def even(times):
    thirds = [sum(sixth < 6 * at / times[-1] <= sixth + 1 for at in times) for sixth in (3, 4, 5)]
    return 2 * max(thirds) <= 3 * min(thirds)

def step(n):
    for i in range(50):
        load((n, i))

if os.environ.get("GOJPY_RECORD_LOOKS"):
    n = 0
    while n < 20 or not (even(times) and even(times[:-1])):
        step(n)
        while len(times := looks()) <= n:
            time.sleep(0.01)
        n += 1
else:
    for n in range(20):
        time.sleep(0.13)
        step(n)
`

func TestOnlyTheCacheWithoutABoundIsALeak(t *testing.T) {
	t.Parallel()
	program := testenv.WriteFile(t, filepath.Join(t.TempDir(), "app.py"), paced)
	c := compare(t, 2, "--quick", "--strategies=adaptive", "--gil=drop", "--set", "app.cache=bounded,endless", "--max-growth=0", "--max-leaked=500", "--", "python", program)
	require.Equal(t, map[string]results.Outcome{
		"application adaptive/drop app.cache=bounded": results.OK, "application adaptive/drop app.cache=endless": results.Leak,
	}, c.outcomes(), c.Result)
	assert.Equal(t, []string{"application: Still growing: global __main__.load.<cache>[…] ⇒ HeapByteBuffer"}, c.findings())
	assert.Len(t, c.Cells[1].Growth.Roots, 1, "the model is not blamed")
	assert.Regexp(t, `made at load\(app\.py:\d+\)\n +\| +from step\(`, c.Stdout)
	assert.NotRegexp(t, `from .*\.go:`, c.Stdout, "the command's own frames are left out")
	assert.Contains(t, c.Stdout, "global __main__.MODEL[…]", "what is held is in view")
	assert.Len(t, c.Summary.Breaches, 2, "the endless cache breaks both limits")
	assert.Equal(t, "-DPyObject.cleanup=adaptive -Dgojpy.gil=drop -Dapp.cache=bounded", c.Summary.Properties)
}

func TestTuningsReachTheHostAndFilesStandSideBySide(t *testing.T) {
	t.Parallel()
	c := compare(t, 0, "--quick", "--strategies=thread", "--gil=drop", "--set", "PyObject.batch_close_size=256,512", "--set", "gc=parallel", "--set", `app.word=it's "so"`, "--",
		"python", "-J-XX:+UseSerialGC", "-DPyObject.batch_close_size=9", "-c", `
import jpy
print(jpy.get_type("java.lang.System").getProperty("app.word"))
print(jpy.get_type("java.lang.management.ManagementFactory").getGarbageCollectorMXBeans().get(0).getName())`)
	require.Len(t, c.Cells, 2)
	for i, size := range []string{"256", "512"} {
		run := c.Cells[i].Worst()
		assert.Equal(t, size, run.Settings["PyObject.batch_close_size"])
		assert.Equal(t, "50", run.Settings["gojpy.pause_millis"], "defaults are recorded too")
		assert.Contains(t, run.JavaOptions, "-XX:+UseParallelGC")
		assert.Contains(t, c.file(t, run.Log), "it's \"so\"\nPS ")
		assert.Contains(t, c.Stdout, "\nthread/drop batch_close_size="+size+" gc=Parallel ")
	}

	both := compare(t, 0, "--from", filepath.Join(c.out, "results.json"), "--from", sample(t))
	assert.Regexp(t, `\nthread/drop batch_close_size=256 .* \(the report\) +ok `, both.Stdout)
	assert.Regexp(t, `\nthread/drop \(results-format-1\) +leak `, both.Stdout)
	assert.NotContains(t, both.Stdout, "\nOverview\n", "they share one table")
}
