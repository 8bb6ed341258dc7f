package faults

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// after runs a line of shell first, whose limits and ignored signals the program inherits.
func after(line string, c testenv.Command) testenv.Command {
	c.Args = slices.Concat([]string{"sh", "-c", line + ` && exec "$@"`, "sh"}, c.Args)
	return c
}

// newJDK returns the setting that chooses a JDK with restricted native access.
func newJDK(t *testing.T) string {
	home, err := toolchain.JDKHome(25)
	testenv.SkipWithoutConda(t, err)
	return "JAVA_HOME=" + home
}

func TestNativeCodeGetsItsExit(t *testing.T) {
	each(t, []string{"manners.c_exit", "manners.c_exit_with_jvm", "manners.c_exit_in_child", "Manners.cExit"},
		func(t *testing.T, name string) {
			result := testenv.MustRun(t, program(t, name))
			assert.ElementsMatch(t, []string{"C's handler", "C's buffer"}, said(result), result)
		})
}

func TestAbortEndsWithItsSignal(t *testing.T) {
	each(t, []string{"os.abort", "manners.abort_with_jvm", "Manners.abort"}, func(t *testing.T, name string) {
		result := testenv.Run(t, after("ulimit -c 0", program(t, name)))
		assert.Equal(t, syscall.SIGABRT, result.Signal, result)
		assert.NotContains(t, result.Stderr, "goroutine")
	})
}

func TestOtherSignalsHaveTheirInheritedEffect(t *testing.T) {
	each(t, []string{"manners.alarm", "Manners.alarm"}, func(t *testing.T, name string) {
		expect(t, program(t, name), 128+int(syscall.SIGALRM))
		expect(t, after("trap '' ALRM", program(t, name)), 0, "ignored")
	})
}

func TestTheLimitOnOpenFilesStays(t *testing.T) {
	t.Parallel()
	expect(t, after("ulimit -Sn 200", python(t, "manners.file_limit")), 0, "200")
	expect(t, after("ulimit -Sn 200", java(t, "Manners.fileLimit", "-XX:-MaxFDLimit")), 0, "200")
}

func TestCloserangeSparesOnlyOurDescriptors(t *testing.T) {
	t.Parallel()
	expect(t, python(t, "manners.close_all"), 0, "Bad file descriptor", "1")
}

func TestTheJVMStartsWithTheEnvironmentAsItThenIs(t *testing.T) {
	t.Parallel()
	command := python(t, "manners.change_environment")
	command.Env = append(command.Env, "JAVA_HOME=/no/such/jdk", "LATER_HOME="+testenv.JDK(t).Home, "GOJPY_OVERRIDE=PyObject.cleanup=init")
	expect(t, command, 0, "['/added'] deferred False")
}

func TestTheMainThreadKeepsItsStack(t *testing.T) {
	each(t, []string{"17", "25", "unlimited"}, func(t *testing.T, name string) {
		command := python(t, "manners.deep_stack", "-J-Xss512k")
		switch name {
		case "25":
			command.Env = append(command.Env, newJDK(t))
		case "unlimited":
			expect(t, after("ulimit -Ss $(ulimit -Hs)", python(t, "manners.use_stack", "-J-Xss512k")), 0, "fits")
			return
		}
		expect(t, after("ulimit -Ss 8192", command), 0, "fits", "StackOverflowError", "StackOverflowError", "fits")
	})
}

func TestDestroyWaitsForJavaThreadsButNotForPythons(t *testing.T) {
	each(t, []string{"manners.destroy_on_main", "manners.destroy_on_other_thread", "25"}, func(t *testing.T, name string) {
		var env []string
		if name == "25" {
			name, env = "manners.destroy_on_other_thread", []string{newJDK(t)}
		}
		command := python(t, name)
		command.Env = append(command.Env, env...)
		expect(t, command, 0, "daemons [False, False]", "done 2")
	})
}

func TestExitDoesNotWaitForJavaThreads(t *testing.T) {
	t.Parallel()
	expect(t, python(t, "manners.leave_a_thread"), 0)
}

func TestAForkedChildImportsPicklesAndSpawns(t *testing.T) {
	t.Parallel()
	expect(t, python(t, "manners.work_after_fork"), 0, "1 ModuleNotFoundError False", "ff")
}

func TestASecondImportGivesTheSameModule(t *testing.T) {
	t.Parallel()
	assert.Empty(t, expect(t, python(t, "manners.import_again", "-J-XX:-CheckJNICalls"), 0, "True 7 2 1").Stderr)
}

func TestEndedThreadsGiveTheirMemoryBackWithoutTheGIL(t *testing.T) {
	t.Parallel()
	command := python(t, "manners.end_threads", "-J-Xmx24m", "-J-Xint", "-Dgojpy.python="+testenv.FreeThreadedPython(t))
	command.Env = append(command.Env, "PYTHONMALLOC")
	expect(t, command, 0, "small", "locals released")
}

func TestNativeAccessIsTheUsersToGrant(t *testing.T) {
	t.Parallel()
	command := java(t, "Manners.loadLibrary", "--illegal-native-access=deny")
	command.Env = append(command.Env, newJDK(t))
	expect(t, command, 0, "IllegalCallerException")
}

func TestAJavaProgramCanStartItselfAgain(t *testing.T) {
	each(t, []string{"command", "link"}, func(t *testing.T, name string) {
		command := java(t, "Manners.relaunch")
		if name == "link" {
			link := filepath.Join(t.TempDir(), "java")
			require.NoError(t, os.Symlink(command.Args[0], link))
			command.Args = slices.Concat([]string{link}, command.Args[2:])
		}
		expect(t, command, 0, "again", "child 0")
	})
}

func TestProxiesRunDefaultMethodsOfAClosedModule(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	const body = "interface %s { int abs(int n); default int twice(int n) { return 2 * abs(n); } }"
	classes := testenv.CompileFiles(t, "",
		testenv.WriteFile(t, filepath.Join(dir, "module-info.java"), "module closed { exports api; }"),
		testenv.WriteFile(t, filepath.Join(dir, "Inner.java"), "package inner; public "+fmt.Sprintf(body, "Inner")),
		testenv.WriteFile(t, filepath.Join(dir, "Api.java"), "package api; "+fmt.Sprintf(body, "Hidden")+`
public class Api {
  public static int use(java.util.function.Function<Class<?>, Object> proxy) {
    return ((Hidden) proxy.apply(Hidden.class)).twice(-1) + ((inner.Inner) proxy.apply(inner.Inner.class)).twice(-10);
  }
}`))
	expect(t, java(t, "Manners.defaultMethods", "-p", classes, "--add-modules", "closed"), 0, "22")
}
