// Package cycles_test tests the cycle collector where that needs a process of its own. tests/junit covers each strategy.
package cycles_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/py"
)

const listener = `
import gc, time, jpy
Holder, System = jpy.get_type("java.util.concurrent.atomic.AtomicReference"), jpy.get_type("java.lang.System")
def hold(value): return Holder(jpy.convert(value, "org.jpy.PyObject"))
class Listener:
    def __init__(self): self.source = hold(self)
def listeners(): return sum(type(each) is Listener for each in gc.get_objects())
`

func python(t *testing.T, env []string, code string, options ...string) testenv.Result {
	t.Helper()
	command := testenv.Gojpy(t, slices.Concat([]string{"python"}, options, []string{"-c", listener + code})...)
	command.Env = append(command.Env, env...)
	return testenv.MustRun(t, command)
}

// strategyFor leaves graphs at rest to the one pass, and lets the default strategy work beside changing ones.
func strategyFor(mode string) string {
	if mode == "rest" {
		return "-DPyObject.cleanup=manual"
	}
	return "-Dgojpy.cycles=manual"
}

func TestShapesFinalisersAndWeakReferences(t *testing.T) {
	for name, find := range map[string]func(testing.TB) string{"GIL": testenv.Python, "free-threaded": testenv.FreeThreadedPython} {
		t.Run(name, func(t *testing.T) {
			command := testenv.Gojpy(t, "python", "-DPyObject.cleanup=manual", "-m", "pytest", "-q", "-p", "no:cacheprovider", "test_loops.py")
			command.Env, command.Limit = append(command.Env, "PYTHONMALLOC=debug", "GOJPY_PYTHON="+find(t)), 5*time.Minute
			assert.Regexp(t, `\d+ passed in`, testenv.MustRun(t, command).Stdout)
		})
	}
}

func TestRandomGraphsAgreeWithAnOracle(t *testing.T) {
	classes := testenv.CompileFiles(t, "", "testdata/graphs/Vertex.java")
	run := func(t *testing.T, python, collector string, args ...string) {
		t.Helper()
		command := testenv.Gojpy(t, slices.Concat([]string{
			"python", "-J-Xcheck:jni", "-J" + testenv.NoticesApart, "-J-XX:+Use" + collector, strategyFor(args[len(args)-1]), "-cp", classes, "testdata/random_graphs.py",
		}, args)...)
		command.Env, command.Limit = append(command.Env, "PYTHONMALLOC=debug", "GOJPY_PYTHON="+python), 5*time.Minute
		assert.Regexp(t, args[1]+` graphs agree; passes freed [1-9]`, testenv.MustRun(t, command).Stdout)
	}
	t.Run("at rest", func(t *testing.T) { run(t, testenv.Python(t), "G1GC", "1", "200", "5", "rest") })
	t.Run("changing", func(t *testing.T) { run(t, testenv.Python(t), "ParallelGC", "2", "200", "20", "mutate") })
	t.Run("changing without a GIL", func(t *testing.T) { run(t, testenv.FreeThreadedPython(t), "ZGC", "3", "200", "20", "mutate") })
}

func TestLoopsHeldOnlyByGoStayUsableUntilGoLetsGo(t *testing.T) {
	testenv.InChild(t, func() {
		_, err := bridge.Start(bridge.Config{Python: py.Config{Properties: map[string]string{"gojpy.cycles": "manual"}}})
		require.NoError(t, err)
		require.NoError(t, py.Exec(listener+`
def ring(links):
    nodes = [Listener() for _ in range(links)]
    for node, after in zip(nodes, nodes[1:] + nodes[:1]): node.source = hold(after)
    return nodes[0]
def length(first):
    count, node = 1, first.source.get()
    while node is not first: count, node = count + 1, node.source.get()
    return count
def whole(loops): return sum(each.source.get() is each for each in loops)`))
		eval := func(expression string) *py.Object {
			object, err := py.Eval(expression)
			require.NoError(t, err)
			return object
		}
		count := func(function string, args ...any) int {
			n, err := py.Call[int](eval(function), args...)
			require.NoError(t, err)
			return n
		}
		collect := func() bridge.Cycles {
			freed, err := bridge.CollectCycles()
			require.NoError(t, err)
			require.Empty(t, freed.Reason)
			return freed
		}
		ring, loops, wrapper := eval("ring(10_000)"), eval("[Listener() for _ in range(100_000)]"), eval("ring(50).source")
		viaJava, err := bridge.ToJava(wrapper)
		require.NoError(t, err)
		wrapper.Close()

		collect()
		assert.Equal(t, 10_000, count("length", ring))
		assert.Equal(t, 100_000, count("whole", loops))
		wrapper, err = bridge.ToPython(viaJava)
		require.NoError(t, err)
		assert.Equal(t, 50, count("lambda holder: length(holder.get())", wrapper))
		report, err := bridge.Leaks()
		require.NoError(t, err)
		assert.Empty(t, report.Loops)

		ring.Close()
		loops.Close()
		wrapper.Close()
		require.NoError(t, viaJava.Close())
		assert.Equal(t, bridge.Cycles{Handles: 110_050, Wrappers: 110_050, JavaCollections: 1}, collect())
		assert.Zero(t, count("listeners"))
	})
}

func TestWithoutCandidatesNoJavaCollectionIsAskedFor(t *testing.T) {
	result := python(t, nil, `
beans = jpy.get_type("java.lang.management.ManagementFactory").getGarbageCollectorMXBeans()
def collections(): return sum(bean.getCollectionCount() for bean in beans)
rooted, plain, before = Listener(), hold([1, 2]), collections()
print(jpy.collect_cycles(), collections() - before)`, "-J-Xmn256m")
	assert.Equal(t, "{'handles': 0, 'wrappers': 0, 'java_collections': 0, 'reason': ''} 0\n", result.Stdout)
}

func TestWhereAPassCannotBeSafeItFreesNothingAndSaysWhy(t *testing.T) {
	const code = `
Listener()
freed, report = jpy.collect_cycles(), jpy.leak_report()
(kept,) = (each for each in gc.get_objects() if type(each) is Listener)
print(freed["handles"], kept.source.get() is kept, freed["reason"], report)`
	check := func(t *testing.T, reason string, env []string, options ...string) {
		t.Helper()
		text := python(t, env, code, options...).Stdout
		assert.Regexp(t, "(?s)0 True [^\n]*"+reason+".*Loops were not looked for: [^\n]*"+reason, text)
	}
	t.Run("3.13t", func(t *testing.T) {
		check(t, "cannot stop its threads", []string{"GOJPY_PYTHON=" + testenv.CondaPython(t, "3.13t")})
	})
	t.Run("no collector", func(t *testing.T) {
		check(t, "ignored the request", nil, "-J-XX:+UnlockExperimentalVMOptions", "-J-XX:+UseEpsilonGC")
	})
	t.Run("no finalizers", func(t *testing.T) {
		home, err := toolchain.JDKHome(25)
		testenv.SkipWithoutConda(t, err)
		check(t, "runs no finalizers", []string{"JAVA_HOME=" + home}, "-J--finalization=disabled")
	})
}

func TestAFullJavaHeapLeavesTheLoopsWholeForALaterPass(t *testing.T) {
	result := python(t, nil, `
for _ in range(30_000): Listener()
jpy.collect_cycles()  # loads the classes that a pass needs
for _ in range(30_000): Listener()
ballast = []
try:
    while True: ballast.append(jpy.array("byte", 1 << 15))
except MemoryError: del ballast[-16:]
freed = jpy.collect_cycles()
del ballast
whole = sum(each.source.get() is each for each in gc.get_objects() if type(each) is Listener)
print(freed["handles"], "OutOfMemoryError" in freed["reason"], whole, jpy.collect_cycles()["handles"])`,
		"-J-Xmx32m", "-J-XX:+UseSerialGC", "-J-Xcheck:jni", "-J"+testenv.NoticesApart, "-DPyObject.cleanup=manual")
	assert.Regexp(t, `(?m)^0 True 30000 30000$`, result.Stdout)
}

// Loops of 10 KiB are made until a pass has run, or 400 MiB of them have not drawn one.
const untilAPass = `
for made in range(40_000):
    Listener().payload = bytearray(b"x") * 10240
    if made % 500 == 0 and min(map(jpy.stats().get, ["cycle_passes", "cycle_handles", "released"])) and listeners() < made: break
print(jpy.stats()["cycle_passes"] > 0, listeners() < made)`

func TestAdaptiveRunsAPassByItselfUnlessToldNotTo(t *testing.T) {
	assert.Equal(t, "True True\n", python(t, nil, untilAPass).Stdout)
	for _, option := range []string{"-Dgojpy.cycles=manual", "-Dgojpy.collect=never", "-J-XX:+DisableExplicitGC"} {
		assert.Equal(t, "False False\n", python(t, nil, untilAPass, option).Stdout, option)
	}
}

func TestAPassDuringACallLeavesItsReceiverAlone(t *testing.T) {
	result := python(t, nil, `
Builder = jpy.get_type("java.lang.StringBuilder")
class Letters(list):
    def __iter__(self):
        jpy.collect_cycles()
        return iter([33])
handles = [[Builder(str(i))] for i in range(6)]
print(jpy.get_type("Caller").appendToFirst(jpy.array("org.jpy.PyObject", handles), Letters()))`, "-cp", testenv.Compile(t, "", `
import org.jpy.PyObject;
public class Caller {
  public static String appendToFirst(PyObject[] lists, PyObject letters) {
    var builders = java.util.Arrays.stream(lists).map(list -> list.call("pop")).toList();
    builders.get(0).call("append", letters, 0, 1).close();
    return builders.toString();
  }
}`))
	assert.Equal(t, "[0!, 1, 2, 3, 4, 5]\n", result.Stdout)
}

func TestAnExplicitPassWorksThoughForcedCollectionsAreOff(t *testing.T) {
	result := python(t, nil, `Listener(); print(jpy.collect_cycles()["handles"], listeners())`, "-J-XX:+DisableExplicitGC", "-Dgojpy.collect=never")
	assert.Equal(t, "1 0\n", result.Stdout)
}

const leaky = `
import org.jpy.*;
public class Leaky {
  static final java.util.List<PyObject> KEPT = new java.util.ArrayList<>();
  public static void main(String[] args) {
    PyLib.startPython();
    PyObject.executeCode(System.getProperty("code") + "Listener()", PyInputMode.SCRIPT).close();
    for (int i = 0; i < 3; i++) KEPT.add(PyObject.executeCode("set()", PyInputMode.EXPRESSION));
    PyObject.executeCode("'dropped'", PyInputMode.EXPRESSION);
    if (args[0].equals("json")) System.out.print(org.gojpy.Bridge.leakReportJson());
    if (args[0].equals("stop")) PyLib.stopPython();
    if (args[0].equals("exit")) System.exit(0);
  }
}`

func TestTheLeakReportIsPrintedHoweverTheProgramEnds(t *testing.T) {
	classes := testenv.Compile(t, "", leaky)
	run := func(ending string, options ...string) testenv.Result {
		return testenv.MustRun(t, testenv.Gojpy(t, slices.Concat([]string{"java", "-Dgojpy.cycles=manual", "-Dcode=" + listener, "-cp", classes}, options, []string{"Leaky", ending})...))
	}
	const loop = "Listener.__dict__ → java.util.concurrent.atomic.AtomicReference ⇒ Listener"
	const report = `gojpy leak report: live handles: 4
        3  set
        1  Listener
Live wrappers of Java objects: 1
        1  java.util.concurrent.atomic.AtomicReference
Dead loops across the heaps, which only a cycle pass frees:
        1  ` + loop + `
What holds them, largest first:
  3 × set, some bytes
    static Leaky.KEPT[…] ⇒ set
No root leads to 1 handle, as in a dead loop.
`
	size := regexp.MustCompile(`[\d.]+ (Ki)?B\b`) // which differs among Pythons
	for _, ending := range []string{"return", "exit", "stop"} {
		assert.Equal(t, report, size.ReplaceAllString(run(ending, "-Dgojpy.leaks=true").Stderr, "some bytes"), ending)
	}
	for _, ending := range []string{"return", "exit"} {
		assert.Equal(t, report, size.ReplaceAllString(run(ending, "-Dgojpy.leaks=true", "-XX:+UseZGC").Stderr, "some bytes"), ending)
	}
	for _, ending := range []string{"", "System.exit(0)"} {
		assert.Contains(t, python(t, nil, "Listener(); "+ending, "-Dgojpy.leaks=true", "-Dgojpy.cycles=manual", "-J-XX:+UseZGC").Stderr, loop)
	}
	assert.Empty(t, run("return").Stderr)
	assert.Contains(t, python(t, nil, "Listener()", "-Dgojpy.leaks=true", "-Dgojpy.cycles=manual").Stderr, loop)

	const site = "Leaky.main(Leaky.java:8)"
	var parsed bridge.LeakReport
	require.NoError(t, json.NewDecoder(strings.NewReader(run("json", "-Dgojpy.leaks.sample=1").Stdout)).Decode(&parsed))
	assert.Equal(t, bridge.LeakType{Type: "set", Count: 3, Sites: []bridge.LeakSite{{Site: site, Count: 3, Stack: site}}}, parsed.Types[0])
	assert.Equal(t, []bridge.LeakLoop{{Path: loop, Count: 1}}, parsed.Loops)
}
