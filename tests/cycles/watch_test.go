package cycles_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

const watched = `
import org.jpy.*;
import org.junit.jupiter.api.*;
@org.gojpy.junit.NoPythonLeaks
public class WatchedTest {
  static PyObject older, kept;
  static PyObject eval(String code) { return PyObject.executeCode(code, PyInputMode.EXPRESSION); }
  @BeforeAll static void start() {
    PyLib.startPython();
    PyObject.executeCode(System.getProperty("code"), PyInputMode.SCRIPT);
    older = eval("[]");
  }
  @Test void closesAndDrops() { eval("[]").close(); eval("{}"); }
  @Test void keepsOneAndClosesAnOlder() { older.close(); kept = eval("frozenset('a')"); }
  @Test void leavesALoop() { eval("Listener()").close(); }
  @Test void leavesAWrapper() { try (PyObject names = eval("globals().setdefault('names', [])")) { names.call("append", new Object()); } }
  @Test void failsByItself() { eval("1 / 0"); }
}`

func TestNoPythonLeaksFailsExactlyTheTestsThatLeaveHandles(t *testing.T) {
	junit := testenv.Maven(t, toolchain.JUnitConsole)
	classes := testenv.Compile(t, junit, watched)
	result := testenv.Run(t, testenv.Gojpy(t, "junit", "-Dgojpy.cycles=manual", "-Dcode="+listener, "-cp", classes+":"+junit,
		"--select-class", "WatchedTest", "--details=summary", "--disable-ansi-colors"))
	assert.Equal(t, 1, result.Status)
	assert.Regexp(t, `\b1 tests successful`, result.Stdout)
	assert.Regexp(t, `keepsOneAndClosesAnOlder.*\n.*\n.*the test left 1 handle alive\ngojpy leak report.*\n(.*\n){0,2} +1  frozenset`, result.Stdout)
	assert.Regexp(t, `leavesALoop.*\n.*\n.*the test left 1 handle and 1 wrapper alive\n(.*\n){4}Dead loops.*\n.*Listener.__dict__ → \S+ ⇒ Listener`, result.Stdout)
	assert.Contains(t, result.Stdout, "static WatchedTest.kept ⇒ frozenset")
	assert.Regexp(t, `leavesAWrapper.*\n.*\n.*the test left 1 wrapper alive\n(.*\n){5} +global __main__.names\[…\] ⇒ Object`, result.Stdout)
	assert.Regexp(t, `failsByItself.*\n.*\n.*Error in Python interpreter`, result.Stdout)
}

const monitored = `
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.*;
import javax.management.*;
import jdk.jfr.*;
import jdk.jfr.consumer.*;
import org.jpy.*;
public class Monitored {
  public static void main(String[] args) throws Exception {
    if (args[0].equals("late")) PyLib.startPython();
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    Recording recording = new Recording();
    recording.start();
    PyLib.startPython();
    ObjectName name = new ObjectName("org.gojpy:type=Bridge");
    while (!server.isRegistered(name)) Thread.sleep(10);
    PyObject kept = PyObject.executeCode("[]", PyInputMode.EXPRESSION);
    System.out.println(server.getAttribute(name, "strategy") + " " + server.getAttribute(name, "live") + " "
        + (server.getMBeanInfo(name).getAttributes().length - org.gojpy.Bridge.stats().size()));

    Set<String> seen = new TreeSet<>();
    while (seen.size() < 2) {
      for (int i = 0; i < 7; i++) kept.call("copy");
      System.gc();
      PyObject.cleanup();
      Thread waiter = new Thread(kept::str, "waiter");
      PyLib.ensureGil(() -> {
        waiter.start();
        java.util.concurrent.locks.LockSupport.parkNanos(100_000_000);
        return null;
      });
      waiter.join();
      recording.dump(Path.of(args[1]));
      for (RecordedEvent e : RecordingFile.readAllEvents(Path.of(args[1]))) {
        String type = e.getEventType().getName();
        if (type.equals("org.gojpy.Cleanup")) seen.add("released " + e.getLong("released"));
        if (type.equals("org.gojpy.GilWait") && e.getThread().getJavaName().equals("waiter")) {
          seen.add("waited " + e.getString("purpose") + " " + (e.getDuration("waited").toMillis() >= 10));
        }
      }
    }
    System.out.println(seen);
  }
}`

func TestCountersReachJMXAndEventsReachFlightRecorderWhicheverStartsFirst(t *testing.T) {
	classes := testenv.Compile(t, "", monitored)
	for _, order := range []string{"early", "late"} {
		result := testenv.MustRun(t, testenv.Gojpy(t, "java", "-DPyObject.cleanup=manual", "-cp", classes, "Monitored", order, t.TempDir()+"/events.jfr"))
		assert.Equal(t, "manual 1 1\n[released 7, waited to call Python true]\n", result.Stdout, order)
	}
}
