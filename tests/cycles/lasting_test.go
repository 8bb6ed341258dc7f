package cycles_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/host"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

// lastingOracle runs random_graphs.py in a child, in which it can ask for a round of lasting mirrors. No program can.
func lastingOracle(t *testing.T, limit time.Duration, options []string, args []string, env ...string) string {
	t.Helper()
	const argsVariable = "GOJPY_TEST_ARGS"
	if !testenv.IsChild(t) {
		command := testenv.Self(t, append(env, "CLASSPATH="+testenv.CompileFiles(t, "", "testdata/graphs/Vertex.java"), argsVariable+"="+strings.Join(args, " "))...)
		command.Args, command.Limit = append(command.Args, "-graphs="+args[1]), limit
		output := testenv.MustRun(t, command).Stdout
		assert.Regexp(t, args[1]+` graphs agree; passes freed [1-9]\d* handles, mirrors [1-9]`, output)
		return output
	}
	_, err := bridge.Start(bridge.Config{Java: jvm.Config{ClassPath: []string{os.Getenv("CLASSPATH")}, Options: append(options, strategyFor(args[3]))}})
	require.NoError(t, err)
	mirror := func() int {
		return host.Process.Java().Mirror(true, func(slice func()) bool { return interp.Hold(cpy.Cleaner, 0, slice) == nil }).Marked
	}
	run, err := py.Eval(`lambda mirror, args: __import__("runpy").run_path("testdata/random_graphs.py")["main"](*args.split(), mirror=mirror)`)
	require.NoError(t, err)
	_, err = py.Call[any](run, mirror, os.Getenv(argsVariable))
	require.NoError(t, err)
	return ""
}

func TestLastingMirrorsAgreeWithAnOracle(t *testing.T) {
	run := func(t *testing.T, python, collector string, args ...string) {
		lastingOracle(t, 5*time.Minute, []string{"-Xcheck:jni", testenv.NoticesApart, "-XX:+Use" + collector}, args, "PYTHONMALLOC=debug", "GOJPY_PYTHON="+python)
	}
	t.Run("at rest", func(t *testing.T) { run(t, testenv.Python(t), "SerialGC", "4", "200", "20", "rest") })
	t.Run("changing", func(t *testing.T) { run(t, testenv.Python(t), "G1GC", "5", "200", "20", "mutate") })
	t.Run("changing without a GIL", func(t *testing.T) { run(t, testenv.FreeThreadedPython(t), "ZGC", "6", "200", "20", "mutate") })
}

const largeHeap = `
import org.gojpy.Bridge;
import org.jpy.*;
public class LargeHeap {
  record Node(Node next) {}
  static Node[] live = new Node[250_000];
  static volatile Object garbage;
  public static void main(String[] args) throws Exception {
    for (int i = 0; i < 16 * live.length; i++) live[i / 16] = new Node(live[i / 16]);
    PyLib.startPython();
    PyObject.executeCode(System.getProperty("code") + "for _ in range(5000): Listener()", PyInputMode.SCRIPT).close();
    if (args[0].equals("old")) System.gc();
    // Java collects once by itself, which tells that the handles survive.
    for (var canary = new java.lang.ref.WeakReference<>(new Object()); !canary.refersTo(null); ) garbage = new byte[1 << 16];
    // ZGC's cycle is counted when it ends, which may be after its finds are released.
    while (Bridge.stats().get("released") < 5001 || Bridge.stats().get("forced_java_collections") == 0) Thread.sleep(10);
    var stats = Bridge.stats();
    System.out.println(stats.get("cycle_handles") + " " + stats.get("forced_full_collections"));
  }
}`

func TestLoopsInALargeHeapAreFreedWithoutAFullCollection(t *testing.T) {
	classes := testenv.Compile(t, "", largeHeap)
	for _, setup := range [][2]string{{"G1GC", "young"}, {"G1GC", "old"}, {"ZGC", "old"}} {
		t.Run(setup[0]+" "+setup[1], func(t *testing.T) {
			command := testenv.Gojpy(t, "java", "-XX:+Use"+setup[0], "-Xmx512m", "-Dcode="+listener, "-cp", classes, "LargeHeap", setup[1])
			assert.Equal(t, "5000 0\n", testenv.MustRun(t, command).Stdout)
		})
	}
}
