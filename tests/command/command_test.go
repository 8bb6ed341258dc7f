// Package command_test drives the built gojpy command as its users do.
package command_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/host/version"
)

// evalSource evaluates its first argument in Python, and prints the result and its other arguments.
const evalSource = `
import org.jpy.*;
public class Eval {
  public static void main(String[] args) {
    PyLib.startPython();
    System.out.println(PyObject.executeCode(args[0], PyInputMode.EXPRESSION).str());
    for (int i = 1; i < args.length; i++) System.out.println(args[i]);
  }
}`

// gojpy runs the command with changes to the environment.
func gojpy(t *testing.T, env []string, args ...string) testenv.Result {
	t.Helper()
	command := testenv.Gojpy(t, args...)
	command.Env = env
	return testenv.Run(t, command)
}

// succeeded returns the standard output of a run that must have had status zero.
func succeeded(t *testing.T, result testenv.Result) string {
	t.Helper()
	require.Zero(t, result.Status, "%s", result)
	return result.Stdout
}

// link returns a link to the command, at name inside a new folder.
func link(t *testing.T, name string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.Symlink(testenv.Binary(t), path))
	return path
}

func copyFile(t *testing.T, from, to string) string {
	t.Helper()
	testenv.MustRun(t, testenv.Command{Args: []string{"install", "-D", from, to}})
	return to
}

func TestVersionIsPrintedBothWays(t *testing.T) {
	t.Parallel()
	for _, word := range []string{"version", "--version"} {
		assert.Equal(t, "gojpy "+version.Number()+"\n", succeeded(t, gojpy(t, nil, word)))
	}
}

func TestHelpListsEveryCommand(t *testing.T) {
	t.Parallel()
	help := succeeded(t, gojpy(t, nil, "--help"))
	for _, name := range strings.Fields("java python junit compare classpath doctor version completion") {
		assert.Contains(t, help, "\n  "+name+" ")
		assert.Contains(t, succeeded(t, gojpy(t, nil, "help", name)), "Usage:\n  gojpy "+name)
	}
	for _, name := range []string{"junit", "doctor"} {
		assert.Contains(t, succeeded(t, gojpy(t, nil, name, "--help")), "Usage:\n  gojpy "+name+" [java options]")
	}
}

func TestShellCompletionOffersCommands(t *testing.T) {
	t.Parallel()
	script := succeeded(t, gojpy(t, nil, "completion", "bash"))
	registered := testenv.MustRun(t, testenv.Command{Args: []string{"bash"}, Stdin: script + "\ncomplete -p gojpy\n"})
	assert.Contains(t, registered.Stdout, "__start_gojpy")
	assert.Regexp(t, `^junit\t.*\n:\d+\n$`, succeeded(t, gojpy(t, nil, "__complete", "ju")))
}

func TestJavaPassesEveryWordAfterTheClassToTheProgram(t *testing.T) {
	t.Parallel()
	words := []string{"--help", "-h", "--", "two words", "", "java", "-Dx=y", "@file", "--version"}
	result := gojpy(t, nil, append([]string{"java", "-cp", testenv.Compile(t, "", evalSource), "Eval", "6 * 7"}, words...)...)
	assert.Equal(t, "42\n"+strings.Join(words, "\n")+"\n", succeeded(t, result))
	assert.Empty(t, result.Stderr)
}

func TestJavaEndsWithTheProgramsStatus(t *testing.T) {
	t.Parallel()
	classes := testenv.Compile(t, "", evalSource,
		`public class Quit { public static void main(String[] a) { org.jpy.PyLib.startPython(); System.exit(7); } }`)
	assert.Equal(t, 7, gojpy(t, nil, "java", "-cp", classes, "Quit").Status)

	thrown := gojpy(t, nil, "java", "-cp", classes, "Eval", "1 / 0")
	assert.Equal(t, 1, thrown.Status)
	assert.Contains(t, thrown.Stderr, `Exception in thread "main"`)
	assert.Contains(t, thrown.Stderr, "division by zero")
}

func TestLinkNamedJavaIsJava(t *testing.T) {
	t.Parallel()
	java := link(t, "bin/java")
	result := testenv.Run(t, testenv.Command{
		Args: []string{java, "-cp", testenv.Compile(t, "", evalSource), "Eval", "'a' * 3"},
		// First on PATH, the link must not be mistaken for the JDK.
		Env: []string{"JAVA_HOME", "PATH=" + filepath.Dir(java) + ":" + filepath.Join(testenv.JDK(t).Home, "bin") + ":" + os.Getenv("PATH")},
	})
	assert.Equal(t, "aaa\n", succeeded(t, result))
}

func TestLinkNamedPythonIsPython(t *testing.T) {
	t.Parallel()
	const code = `import jpy; print(jpy.get_type("java.lang.System").getProperty("via"))`
	for _, name := range []string{"python", "python3"} {
		python := link(t, name)
		result := testenv.Run(t, testenv.Command{
			Args: []string{python, "-Dvia=" + name, "-c", code},
			// First on PATH, the link must not be mistaken for CPython.
			Env: []string{"GOJPY_PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX", "PATH=" + filepath.Dir(python) + ":" + os.Getenv("PATH")},
		})
		assert.Equal(t, name+"\n", succeeded(t, result))
	}
}

func TestPythonTakesJavaOptionsOnlyFromTheFront(t *testing.T) {
	t.Parallel()
	classes := testenv.Compile(t, "", `public class Greeter { public static String greet() { return "hello"; } }`)
	script := testenv.WriteFile(t, filepath.Join(t.TempDir(), "main.py"), `
import sys, jpy
print(jpy.get_type("Greeter").greet())
print(jpy.get_type("java.lang.System").getProperty("first"), jpy.get_type("java.lang.System").getProperty("late"))
print(jpy.get_type("java.lang.Runtime").getRuntime().maxMemory() <= 64 << 20)
print(sys.flags.optimize, sys.argv[1:])
`)
	result := gojpy(t, nil, "python", "-Dfirst=a b", "-cp", classes, "-J-Xmx64m", "-O", script, "-Dlate=1", "-cp", "--help")
	assert.Equal(t, "hello\na b None\nTrue\n1 ['-Dlate=1', '-cp', '--help']\n", succeeded(t, result))
}

func TestPythonRunsOnTheFirstThreadAndEndsWithTheProgramsStatus(t *testing.T) {
	t.Parallel()
	command := testenv.Gojpy(t, "python", "-")
	command.Stdin = "import os, sys, threading; print(threading.get_native_id() == os.getpid()); sys.exit(5)"
	result := testenv.Run(t, command)
	assert.Equal(t, "True\n", result.Stdout)
	assert.Equal(t, 5, result.Status)
}

func TestADeletedFileOfTheCacheIsUnpackedAgain(t *testing.T) {
	t.Parallel()
	env := []string{"XDG_CACHE_HOME=" + t.TempDir()}
	for range 2 {
		succeeded(t, gojpy(t, env, "python", "-c", "import jpy, os; os.remove(jpy._types.__file__)"))
	}
}
