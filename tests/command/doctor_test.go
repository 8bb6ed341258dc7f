package command_test

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

func TestDoctorNamesWhatItFoundAndStartsBothRuntimes(t *testing.T) {
	t.Parallel()
	python := testenv.Python(t)
	report := succeeded(t, gojpy(t, nil, "doctor", "-Dgojpy.python="+python, "-cp", testenv.Jar(t)))
	for _, part := range []string{testenv.JDK(t).Library, testenv.Jar(t), python, "libpython3.", "PyObject.cleanup=adaptive"} {
		assert.Contains(t, report, part)
	}
	assert.Regexp(t, `ok +start +Python 3\.\d+\.\d+ and Java \d+\S* started and called each other`, report)
	assert.NotRegexp(t, `(?m)^(WRONG|note|skip)`, report)
}

func TestDoctorReadsSettingsAsTheJVMDoes(t *testing.T) {
	t.Parallel()
	env := []string{`JAVA_TOOL_OPTIONS=-DPyObject.cleanup=manual "-Dgojpy.gil= Hold "`}
	assert.Contains(t, succeeded(t, gojpy(t, env, "doctor", "-DPyObject.cleanup=init")), "PyObject.cleanup=init gojpy.gil=hold")
}

func TestDoctorListsEveryFaultAtOnce(t *testing.T) {
	t.Parallel()
	empty := t.TempDir()
	result := gojpy(t, []string{"JAVA_HOME=" + empty, "GOJPY_PYTHON=" + empty}, "doctor", "-Dgojpy.collect=often")
	refused(t, result, "to be mended: Java, settings, Python")
	assert.Regexp(t, `skip +start`, result.Stdout)
}

func TestDoctorFindsWhatOnlyStartingShows(t *testing.T) {
	t.Parallel()
	refused(t, gojpy(t, nil, "doctor", "-Xnonsense"), "to be mended: start", "-Xnonsense")
}

func TestOurClassesWinOverJpysAndDoctorSaysSo(t *testing.T) {
	t.Parallel()
	rival := filepath.Join(t.TempDir(), "jpy-1.0.jar")
	classes := testenv.Compile(t, "", `package org.jpy;
public class PyLib { public static void startPython(String... paths) { throw new Error("the other jar won"); } }`)
	testenv.MustRun(t, testenv.Command{Args: []string{filepath.Join(testenv.JDK(t).Home, "bin", "jar"), "cf", rival, "-C", classes, "."}})

	report := succeeded(t, gojpy(t, nil, "doctor", "-cp", rival+":missing.jar"))
	assert.Regexp(t, `note +class path +`+regexp.QuoteMeta(rival)+` holds jpy's own classes; gojpy's jar comes first and wins`, report)
	assert.Regexp(t, `note +class path +missing.jar does not exist`, report)

	assert.Equal(t, "3\n", succeeded(t, gojpy(t, nil, "java", "-cp", rival+":"+testenv.Compile(t, "", evalSource), "Eval", "1 + 2")))
}

func TestAMisspeltPropertyIsNamedOnceWithTheNearest(t *testing.T) {
	t.Parallel()
	const message = `the property "gojpy.colect" does not exist, and is ignored (the nearest is gojpy.collect)`
	assert.Contains(t, succeeded(t, gojpy(t, nil, "doctor", "-Dgojpy.colect=never")), message)
	result := gojpy(t, nil, "python", "-Dgojpy.colect=never", "-c", "import jpy; jpy.create_jvm(['-Dpyobject.cleanup=init'])")
	assert.Equal(t, 1, strings.Count(result.Stderr, message))
	assert.Contains(t, result.Stderr, "(the nearest is PyObject.cleanup)")
}

func TestLongAndDeepCallsUseNoDirectMemory(t *testing.T) {
	t.Parallel()
	const script = `
import jpy
def deeper(levels):
    return jpy.get_type("java.util.Optional").empty().orElseGet(lambda: deeper(levels - 1)) if levels else 0
call = jpy.cast(jpy.convert(__builtins__, "org.jpy.PyObject"), "org.jpy.PyObject").call
print(sorted({call("max", *range(count)) for count in [17, 65, 300] * 200}), {deeper(90) for _ in range(20)})`
	assert.Equal(t, "[16, 64, 299] {0}\n",
		succeeded(t, gojpy(t, nil, "python", "-J-XX:MaxDirectMemorySize=64k", "-J-XX:+DisableExplicitGC", "-c", script)))
}
