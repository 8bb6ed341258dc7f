package command_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

// refused checks for a failure with a message that holds all the parts, and for no sign of a crash.
func refused(t *testing.T, result testenv.Result, parts ...string) {
	t.Helper()
	assert.Contains(t, []int{1, 2}, result.Status, "%s", result)
	for _, part := range parts {
		assert.Contains(t, result.Output(), part)
	}
	assert.NotRegexp(t, `goroutine \d+|panic:|\.go:\d+|SIGSEGV|Fatal Python error`, result.Output())
}

// fakeJDK returns a folder that looks like a JDK of that version, with the real JVM's library if it is to have one.
func fakeJDK(t *testing.T, version string) string {
	t.Helper()
	home := t.TempDir()
	testenv.WriteFile(t, filepath.Join(home, "release"), `JAVA_VERSION="`+version+`"`+"\n")
	require.NoError(t, os.Symlink(filepath.Join(testenv.JDK(t).Home, "lib"), filepath.Join(home, "lib")))
	return home
}

// disguisedPython returns a real Python that first runs code, which changes what it says of itself.
func disguisedPython(t *testing.T, code string) string {
	t.Helper()
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "sitecustomize.py"), "import sys, sysconfig\nfacts = sysconfig.get_config_vars()\n"+code)
	return testenv.WriteFile(t, filepath.Join(dir, "python"), "#!/bin/sh\nPYTHONPATH=\"${0%/*}\" exec python3 \"$@\"\n")
}

const useJava = `import jpy; jpy.get_type("java.lang.String")`

func TestBadEnvironmentsAreRefusedByEveryCommand(t *testing.T) {
	t.Parallel()
	classes := testenv.Compile(t, "", evalSource)
	empty := t.TempDir()
	cases := map[string]struct{ env, parts []string }{
		"no JDK": {
			[]string{"JAVA_HOME", "PATH=" + empty, "GOJPY_PYTHON=" + testenv.Python(t)},
			[]string{"no Java found", "set JAVA_HOME"},
		},
		"JAVA_HOME is no JDK": {[]string{"JAVA_HOME=" + empty}, []string{empty, "libjvm.so", "set JAVA_HOME"}},
		"old JDK":             {[]string{"JAVA_HOME=" + fakeJDK(t, "11.0.2")}, []string{"Java 11", "JDK 17 or newer"}},
		"no Python":           {[]string{"GOJPY_PYTHON=" + empty + "/python"}, []string{empty + "/python", "set GOJPY_PYTHON"}},
		"no shared libpython": {
			[]string{"GOJPY_PYTHON=" + disguisedPython(t, `sys.base_prefix = facts["LIBDIR"] = facts["LIBPL"] = "`+empty+`"`)},
			[]string{"libpython3.", empty, "--enable-shared"},
		},
		"Python leads back to gojpy": {
			[]string{"GOJPY_PYTHON=" + testenv.WriteFile(t, filepath.Join(t.TempDir(), "python"), "#!/bin/sh\nexec \"$REAL\" python \"$@\"\n"),
				"REAL=" + testenv.Binary(t)},
			[]string{"needs a real Python", "set GOJPY_PYTHON"},
		},
		"old Python": {
			[]string{"GOJPY_PYTHON=" + disguisedPython(t, "sys.version_info = (3, 9, 18)")},
			[]string{"3.9.18 is not supported", "3.10 to 3.15"},
		},
		"untested Python": {
			[]string{"GOJPY_PYTHON=" + disguisedPython(t, "sys.version_info = (3, 99, 0)")},
			[]string{"3.99.0 is not supported", "3.10 to 3.15"},
		},
		"unknown strategy": {
			[]string{"JAVA_TOOL_OPTIONS=-DPyObject.cleanup=eager"},
			[]string{`"eager"`, "init, thread, manual, deferred, adaptive"},
		},
	}
	for name, c := range cases {
		for _, args := range [][]string{{"java", "-cp", classes, "Eval", "1"}, {"python", "-c", useJava}, {"doctor"}} {
			t.Run(name+"/"+args[0], func(t *testing.T) {
				t.Parallel()
				refused(t, gojpy(t, c.env, args...), c.parts...)
			})
		}
	}
}

func TestBadWordsAreRefusedWithOneMessage(t *testing.T) {
	t.Parallel()
	classes := testenv.Compile(t, "", evalSource, "public class Idle {}")
	cases := map[string][]string{
		"jav":                                  {`unknown command "jav"`, "java"},
		"--verbose":                            {"--verbose", "gojpy --help"},
		"classpath extra":                      {`"extra"`},
		"completion tcsh":                      {"bash, zsh, fish"},
		"java":                                 {"nothing to run", "--help"},
		"java -cp":                             {"-cp"},
		"java Missing":                         {"Missing", "class path"},
		"java Idle":                            {"Idle", "main"},
		"java -jar missing.jar":                {"missing.jar"},
		"java @missing.args":                   {"missing.args"},
		"java -Xnonsense Eval 1":               {"-Xnonsense"},
		"java -XX:+Nonsense Eval 1":            {"Nonsense"},
		"java -DPyObject.cleanup=eager Eval 1": {`"eager"`, "init, thread, manual, deferred, adaptive"},
		"java -Dgojpy.gil=keep Eval 1":         {`"keep"`, "drop, hold"},
		"java -DPyObject.cleanup=init -DPyObject.cleanup_on_thread=true Eval 1": {"PyObject.cleanup=init", "cleanup_on_thread=true"},
		"python -cp":                           {"-cp needs a class path"},
		"python -J -Xmx1g":                     {"-J needs its value in the same word"},
		"python -Jword -c pass":                {"word"},
		"python -DPyObject.cleanup=eager -c 1": {`"eager"`, "init, thread, manual, deferred, adaptive"},
		"python missing.py":                    {"missing.py", "No such file"},
		"python --nonsense":                    {"--nonsense"},
		"junit Eval":                           {"no JUnit launcher", "junit-platform-console-standalone"},
		"doctor Eval":                          {"Eval"},
	}
	for line, parts := range cases {
		t.Run(line, func(t *testing.T) {
			t.Parallel()
			result := gojpy(t, []string{"CLASSPATH=" + classes}, strings.Fields(line)...)
			refused(t, result, parts...)
			assert.LessOrEqual(t, strings.Count(result.Stderr, "gojpy: "), 1, "%s", result)
			assert.Empty(t, result.Stdout)
		})
	}
}

func TestUnknownJVMOptionIsAnErrorInPython(t *testing.T) {
	t.Parallel()
	refused(t, gojpy(t, nil, "python", "-J-Xnonsense", "-c", useJava), "-Xnonsense")
}

func TestClosedHandleThrows(t *testing.T) {
	t.Parallel()
	classes := testenv.Compile(t, "", `
import org.jpy.*;
public class Late {
  public static void main(String[] args) {
    PyLib.startPython();
    PyObject list = PyObject.executeCode("[]", PyInputMode.EXPRESSION);
    list.close();
    list.call("append", 1);
  }
}`)
	refused(t, gojpy(t, nil, "java", "-cp", classes, "Late"), "java.lang.IllegalStateException", "closed", "Late.main")
}
