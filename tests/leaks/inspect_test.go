package leaks_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/testenv"
)

const script = `
import java.lang.management.ManagementFactory;
import javax.management.*;
import org.jpy.*;
public class Script {
  public static void main(String[] args) throws Exception {
    if (args.length > 0) {
      PyLib.startPython();
      PyObject.executeCode(args[0], PyInputMode.SCRIPT).close();
    } else {
      System.out.println("ready");
      Thread.sleep(100_000);
    }
  }
  public static void deadlock(PyObject callback) throws Exception {
    Thread other = new Thread(callback::str, "stuck\u001b[2J");
    other.start();
    System.out.println("ready");
    other.join();
  }
  public static String operate(String operation) throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName name = new ObjectName("org.gojpy:type=Bridge");
    while (!server.isRegistered(name)) Thread.sleep(10);
    return server.getMBeanInfo(name).getOperations().length + " " + server.invoke(name, operation, null, null);
  }
}`

func ready(t *testing.T, command testenv.Command) *child.Process {
	t.Helper()
	running := testenv.Start(t, command)
	require.True(t, running.Await("ready"))
	return running
}

func inspect(t *testing.T, pid int, flags ...string) testenv.Result {
	t.Helper()
	return testenv.Run(t, testenv.Gojpy(t, append([]string{"inspect", strconv.Itoa(pid)}, flags...)...))
}

func refused(t *testing.T, pid int, reason string) {
	t.Helper()
	result := inspect(t, pid, "--leaks")
	assert.Equal(t, 1, result.Status)
	assert.Regexp(t, fmt.Sprintf("^gojpy: cannot inspect process %d: .*%s.*\n$", pid, reason), result.Output())
}

// unharmed ends a process, and checks that nothing had reached it before.
func unharmed(t *testing.T, running *child.Process) {
	t.Helper()
	running.Kill()
	result := running.Wait()
	assert.Equal(t, syscall.SIGKILL, result.Signal)
	assert.Equal(t, "ready\n", result.Output())
}

func TestInspect(t *testing.T) {
	classes := testenv.Compile(t, "", script)
	const idle = `import jpy, time; jpy.array("byte", 1); print("ready", flush=True); time.sleep(100)`

	t.Run("names the root under a Java main program", func(t *testing.T) {
		testenv.InspectLeaking(t, testenv.Gojpy(t, "java", "-cp", classes, "Script", testenv.Leaking))
	})
	t.Run("names the root under a Python main program", func(t *testing.T) {
		testenv.InspectLeaking(t, testenv.Gojpy(t, "python", "-c", testenv.Leaking))
	})

	t.Run("shows counters and stacks in a deadlock", func(t *testing.T) {
		running := ready(t, testenv.Gojpy(t, "python", "-Dgojpy.gil=hold", "-DPyObject.cleanup=manual", "-cp", classes, "-c",
			"import jpy\ndef waiting(): jpy.get_type('Script').deadlock([])\nwaiting()"))
		testenv.AwaitInspectable(t, running.PID())
		assert.Regexp(t, `^process \d+: strategy manual, .* resident\nmade +1\n`, inspect(t, running.PID()).Output())
		testenv.Await(t, "the second thread to wait", func() bool {
			return strings.Contains(inspect(t, running.PID(), "--stacks").Stdout, "waits for the GIL to call")
		})
		stacks := inspect(t, running.PID(), "--stacks").Stdout
		assert.Regexp(t, `(?s)^--- Java ---.*Script.deadlock.*"stuck\\x1b\[2J".*--- GIL ---.*holds the GIL.*--- Python ---.*line 2 in waiting.*--- Go ---`, stacks)
		assert.NotContains(t, stacks, "\x1b")

		var parsed struct {
			PID      int
			Strategy string
			Counters map[string]int
			Stacks   string
		}
		require.NoError(t, json.Unmarshal([]byte(inspect(t, running.PID(), "--json", "--stacks").Stdout), &parsed))
		assert.Equal(t, []any{running.PID(), "manual", 1}, []any{parsed.PID, parsed.Strategy, parsed.Counters["live"]})
		assert.Contains(t, parsed.Stacks, "in waiting")
		unharmed(t, running)
	})

	t.Run("leaves other processes alone", func(t *testing.T) {
		shell := ready(t, testenv.Command{Args: []string{"sh", "-c", "echo ready; exec sleep 100"}})
		refused(t, shell.PID(), "runs no JVM")
		unharmed(t, shell)
		refused(t, shell.PID(), "no such process")

		plain := ready(t, testenv.Command{Args: []string{filepath.Join(testenv.JDK(t).Home, "bin", "java"), "-cp", classes + ":" + testenv.Jar(t), "Script"}})
		refused(t, plain.PID(), "a JVM without gojpy")
		unharmed(t, plain)

		closed := ready(t, testenv.Gojpy(t, "java", "-XX:+DisableAttachMechanism", "-cp", classes, "Script", idle))
		testenv.AwaitInspectable(t, closed.PID())
		refused(t, closed.PID(), "DisableAttachMechanism")
		unharmed(t, closed)
	})

	t.Run("sends no signal to a JVM that leaves signals to Python", func(t *testing.T) {
		running := ready(t, testenv.Gojpy(t, "python", "-c", idle))
		testenv.AwaitInspectable(t, running.PID())
		require.NoError(t, os.Remove(fmt.Sprint("/tmp/.java_pid", running.PID())))
		refused(t, running.PID(), "was that file removed")
		unharmed(t, running)
	})

	t.Run("refuses another user's process", func(t *testing.T) {
		if os.Geteuid() != 0 {
			t.Skip("only root can start one")
		}
		other := exec.Command("sleep", "100")
		other.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		require.NoError(t, other.Start())
		refused(t, other.Process.Pid, "belongs to user")
		require.NoError(t, other.Process.Kill())
		assert.ErrorContains(t, other.Wait(), "killed")
	})

	t.Run("has its operations on the JMX bean too", func(t *testing.T) {
		result := testenv.MustRun(t, testenv.Gojpy(t, "python", "-cp", classes, "-c", `
import jpy
KEPT = jpy.array("int", 3)
for operation in "leakReport", "leakReportJson", "stacks": print(jpy.get_type("Script").operate(operation))`))
		assert.Regexp(t, `(?s)^3 gojpy leak report.*global __main__.KEPT ⇒ int\[\].*\n3 \{"handles":0.*\n3 --- Java ---.*line 4, in <module>`, result.Stdout)
	})
}
