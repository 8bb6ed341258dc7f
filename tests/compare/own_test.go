package compare_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

func TestTheChoiceReachesAGrandchildAndBeatsItsProperties(t *testing.T) {
	classes := testenv.Compile(t, "", `
		public class Exits {
			public static void main(String[] args) {
				System.setProperty("PyObject.cleanup_on_init", "true");
				org.jpy.PyLib.startPython();
				for (int i = 0; i < 100; i++) org.jpy.PyModule.getBuiltins().call("object").close();
				System.out.println("strategy " + org.gojpy.Bridge.strategy());
				org.jpy.PyModule.getBuiltins().call("object");
				org.jpy.PyLib.stopPython();
				System.exit(0);
			}
		}`)
	c := compare(t, 0, "--quick", "--strategies=manual", "--gil=drop", "--",
		"sh", "-c", `"$0" java -Dgojpy.gil=hold -cp "$1" Exits; echo done`, testenv.Binary(t), classes)
	run := c.run(t, "manual/drop")
	assert.Contains(t, c.file(t, run.Log), "strategy manual\n")
	assert.GreaterOrEqual(t, run.Stats.Closed, int64(100), "the counters survive System.exit")
	assert.GreaterOrEqual(t, run.Latency.Count, int64(100))
	assert.Contains(t, c.Stdout, "overrode the workload's own PyObject.cleanup_on_init=true and gojpy.gil=hold")
	assert.Contains(t, c.Stdout, "No Java collection ran", "those of the leak report do not count")
}

func TestRepeatsGiveIntervalsAndTheCostOfMeasuring(t *testing.T) {
	c := compare(t, 0, "--repeat=3", "--strategies=adaptive", "--gil=drop", "--", "python", "-c", "import jpy; jpy.get_type('java.lang.Math').abs(1)")
	cell := c.Cells[0]
	assert.Len(t, cell.Runs, 3)
	assert.Len(t, cell.Unrecorded, 3)
	assert.InDelta(t, 0.75, cell.Figures["elapsed_ns"].Confidence, 1e-6)
	assert.NotEmpty(t, cell.Python)
	assert.NotEmpty(t, cell.Runs[0].Java)
	assert.Contains(t, c.Stdout, "What measuring costs: ")
}

func TestJUnitTestsThatDependOnTheStrategyAreListed(t *testing.T) {
	junit := testenv.Maven(t, toolchain.JUnitConsole)
	classes := testenv.Compile(t, junit, `
		import org.jpy.*;
		import org.junit.jupiter.api.*;
		class PickyTest {
			@BeforeAll static void start() { PyLib.startPython(); }
			@Test void makes() {
				PyModule builtins = PyModule.getBuiltins();
				for (int i = 0; i < 500; i++) builtins.call("object");
			}
			@Test @DisplayName("<i>needs</i> | a worker") void picky() {
				Assertions.assertEquals("thread", org.gojpy.Bridge.strategy());
			}
		}`)
	c := compare(t, 0, "--quick", "--strategies=thread,manual", "--gil=drop", "--", "junit", "-cp", classes+":"+junit, "PickyTest")
	assert.Equal(t, map[string]results.Outcome{"application thread/drop": results.OK, "application manual/drop": results.Failed}, c.outcomes())
	assert.Contains(t, c.Stdout, "- PickyTest › <i>needs</i> | a worker: failed under manual\n")
	assert.Contains(t, c.file(t, "summary.md"), `- PickyTest › &lt;i&gt;needs&lt;/i&gt; \| a worker: failed under manual`)
	assert.NotContains(t, c.file(t, "report.html"), "<i>needs")
	made := map[string]int64{}
	for _, test := range c.run(t, "thread/drop").Tests {
		made[test.Name] = test.Made
	}
	assert.Len(t, made, 2)
	assert.InDelta(t, 500, made["PickyTest › makes()"], 5)
}

func TestACrashAHangOrAFloodSpoilsOnlyItsCell(t *testing.T) {
	const program = `
import os, signal, sys, jpy
strategy = jpy.get_type("org.gojpy.Bridge").strategy()
print("under", strategy, flush=True)
def spin():
    while True: pass
if strategy == "init": os.kill(os.getpid(), signal.SIGKILL)
if strategy == "thread": spin()
if strategy == "manual":
    for _ in range(200): sys.stdout.buffer.write(bytes(range(256)) * 1000)
`
	// Only the hang has a short limit, which the flood could outlast on a busy machine.
	hang := compare(t, 0, "--quick", "--timeout=8s", "--gil=drop", "--strategies=thread,adaptive", "--", "python", "-c", program)
	rest := compare(t, 0, "--quick", "--gil=drop", "--strategies=init,manual,adaptive", "--", "python", "-c", program)
	assert.Equal(t, map[string]results.Outcome{"application thread/drop": results.Timeout, "application adaptive/drop": results.OK}, hang.outcomes())
	assert.Equal(t, map[string]results.Outcome{
		"application init/drop": results.Crash, "application manual/drop": results.OK, "application adaptive/drop": results.OK,
	}, rest.outcomes())
	for _, c := range []comparison{hang, rest} {
		for _, cell := range c.Cells {
			log := c.file(t, cell.Worst().Log)
			assert.True(t, strings.Contains(log, "under "+string(cell.Strategy)), cell.Name())
			assert.Less(t, len(log), 3<<20)
		}
	}
	assert.Contains(t, hang.run(t, "thread/drop").Hang.Python, "in spin")
}

func TestACommandThatStartsNoHostIsAnError(t *testing.T) {
	c := compare(t, 1, "--quick", "--", "echo", "all up to date")
	assert.Contains(t, c.Stderr, "no host started")
	assert.Contains(t, c.Stdout, "| all up to date")
	assert.Empty(t, c.Summary.Properties)
}

func TestAMistypedClassIsAnError(t *testing.T) {
	c := compare(t, 1, "--quick", "--strategies=init", "--", "java", "NoSuchMain")
	assert.Regexp(t, `\| .*NoSuchMain`, c.Stdout)
	assert.Empty(t, c.Summary.Properties)
}

func TestWithoutOutOnlyTheLogsOfSpoiltRunsStay(t *testing.T) {
	temporary := t.TempDir()
	c := testenv.Gojpy(t, "compare", "--quick", "--strategies=init", "--", "python", "-c",
		"import os; print('why'); raise SystemExit('gojpy.gil=hold' in os.environ['GOJPY_OVERRIDE'])")
	c.Env = []string{"TMPDIR=" + temporary}
	result := testenv.MustRun(t, c)
	kept, err := filepath.Glob(filepath.Join(temporary, "*", "*"))
	require.NoError(t, err)
	require.Len(t, kept, 1)
	assert.Contains(t, kept[0], "init-hold")
	assert.Contains(t, result.Stdout, "Log: "+kept[0])
}

func TestCtrlCEndsTheChildrenAndKeepsWhatWasMeasured(t *testing.T) {
	out, marks := t.TempDir(), t.TempDir()
	process := testenv.Start(t, command(t, out, "--gil=drop", "--repeat=1", "--", "python", "-c", `
import os, pathlib, subprocess, sys, time
marks = pathlib.Path(sys.argv[1])
if (marks / "first").exists():
    daemon = subprocess.Popen(["sleep", "600"], start_new_session=True)
    (marks / "draft").write_text(f"{os.getpid()} {daemon.pid}")
    (marks / "draft").rename(marks / "pids")
    time.sleep(600)
(marks / "first").touch()
`, marks))
	var pids []byte
	require.Eventually(t, func() bool {
		pids, _ = os.ReadFile(filepath.Join(marks, "pids"))
		return len(pids) > 0
	}, 2*time.Minute, 10*time.Millisecond)
	require.NoError(t, process.Signal(os.Interrupt))

	c := finished(t, 130, out, process.Wait())
	assert.True(t, c.Interrupted)
	assert.Len(t, c.Cells, 1)
	assert.Contains(t, c.file(t, "report.html"), "was interrupted")
	for word := range strings.FieldsSeq(string(pids)) {
		pid, err := strconv.Atoi(word)
		require.NoError(t, err)
		assert.ErrorIs(t, syscall.Kill(pid, 0), syscall.ESRCH)
	}
}
