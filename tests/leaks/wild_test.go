package leaks_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

func TestTheFirstFindingNamesTheProgramsPartInALibrarysLeak(t *testing.T) {
	// Each has 20 objects of 100 kB. The way through a library differs between versions.
	paths := map[string]string{
		"logging":    `global \S+\["app"\].handlers\[…\].<Session>.peer ⇒ StringBuilder`,
		"finalize":   `global weakref.finalize._registry\[…\].func.__self__.<Session>.peer ⇒ StringBuilder`,
		"atexit":     `<\w+ that compiled code holds>\S*.__self__.<Session>.peer ⇒ StringBuilder`,
		"tasks":      `.*\.<serve\(\)>.<local connection> ⇒ StringBuilder`,
		"contexts":   `global __main__.KEPT\[…\].<context variable request> ⇒ StringBuilder`,
		"tracebacks": `global __main__.KEPT\[…\].__traceback__.tb_frame.<local connection> ⇒ StringBuilder`,
		"keys":       `global __main__.KEPT\[…\] ⇒ StringBuilder`,
		"records":    `global __main__.KEPT\[…\] ⇒ StringBuilder`,
		"closures":   `global __main__.KEPT\[…\].<closure earlier>.<closure peer> ⇒ StringBuilder`,
		"direct":     `global __main__.KEPT\[…\] ⇒ DirectByteBuffer`,
		"timer":      `thread java.util.TimerThread\[…\] ⇒ Reminder`,
	}
	for name, python := range map[string]func(testing.TB) string{"default": testenv.Python, "free-threaded": testenv.FreeThreadedPython} {
		t.Run(name, func(t *testing.T) {
			command := testenv.Gojpy(t, "python", "-J-Xcheck:jni", "-J"+testenv.NoticesApart, testenv.Path(t, "tests/leaks/testdata/wild.py"))
			command.Env = []string{"GOJPY_PYTHON=" + python(t), "PYTHONMALLOC=debug"}
			found := map[string]string{}
			for line := range strings.Lines(testenv.MustRun(t, command).Stdout) {
				leak, finding, _ := strings.Cut(strings.TrimSpace(line), "\t")
				found[leak] = finding
			}
			for leak, path := range paths {
				assert.Regexp(t, "^20\t20\t"+path+"$", found[leak], leak)
			}
		})
	}
}

func TestAnExecutorThatNobodyHoldsNamesItsQueueAndTheJob(t *testing.T) {
	program := testenv.WriteFile(t, filepath.Join(t.TempDir(), "Main.java"), `
import java.util.concurrent.*;
import org.gojpy.*;
public class Main {
  record Job(Namespace python) implements Runnable { public void run() {} }
  static void schedule() { Executors.newScheduledThreadPool(1).schedule(new Job(Bridge.namespace()), 1, TimeUnit.DAYS); }
  public static void main(String[] args) {
    org.jpy.PyLib.startPython();
    schedule();
    // Until it waits, the pool's thread may have the job in a variable.
    while (Thread.getAllStackTraces().keySet().stream().noneMatch(t -> t.getName().startsWith("pool-") && t.getState() == Thread.State.TIMED_WAITING)) Thread.yield();
    System.out.println(Bridge.leakReport().replace("\u21d2", "=>").replace("\u2026", ""));
    Runtime.getRuntime().halt(0);
  }
}`)
	assert.Regexp(t, `thread java.lang.Thread\S+\.workQueue\[\]\.<Main\$Job>\.python => Namespace\n`,
		testenv.MustRun(t, testenv.Gojpy(t, "java", program)).Stdout)
}

func TestTheFixtureSparesWhatATestCannotAvoid(t *testing.T) {
	file := testenv.WriteFile(t, filepath.Join(t.TempDir(), "test_clean.py"), `
import logging, jpy, pytest
from java.util import ArrayList, TimerTask

pytest_plugins = ["jpy.testing"]
pytestmark = pytest.mark.usefixtures("no_leaks")
KEPT = ArrayList()

class Task(TimerTask):
    def __init__(self):
        super().__init__()
        self.rows = ArrayList()
    def run(self): pass

def test_logs(): logging.warning("%s", ArrayList())

def test_drops_an_instance(): Task().run()

def test_keeps_an_instance(): KEPT.add(Task())
`)
	command := testenv.Gojpy(t, "python", "-m", "pytest", "-q", "-p", "no:cacheprovider", file)
	command.Env = []string{"GOJPY_PYTHON=" + testenv.Python(t)}
	output := testenv.Run(t, command).Stdout
	assert.Contains(t, output, "3 passed, 1 error")
	assert.Contains(t, output, "teardown of test_keeps_an_instance")
	assert.Contains(t, output, "global test_clean.KEPT ⇒ ArrayList[…] ⇒ Task\n")
}
