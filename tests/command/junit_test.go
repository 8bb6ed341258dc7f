package command_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// Each suite passes if Python's 6 * 7 is the property "answer".
const (
	jupiterSource = `
import org.jpy.*;
import org.junit.jupiter.api.*;
class JupiterTest {
  @Test void pythonMultiplies() {
    PyLib.startPython();
    Assertions.assertEquals(Integer.getInteger("answer"), PyObject.executeCode("6 * 7", PyInputMode.EXPRESSION).getIntValue());
  }
  @Test void strategyArrives() {
    PyLib.startPython();
    Assertions.assertEquals(System.getProperty("PyObject.cleanup", "adaptive"), org.gojpy.Bridge.strategy());
  }
}`
	vintageSource = `
import org.jpy.*;
import org.junit.*;
public class VintageTest {
  @Test public void pythonMultiplies() {
    PyLib.startPython();
    Assert.assertEquals((int) Integer.getInteger("answer"), PyObject.executeCode("6 * 7", PyInputMode.EXPRESSION).getIntValue());
  }
}`
)

func TestJUnitRunsSuitesOfBothGenerations(t *testing.T) {
	t.Parallel()
	console := testenv.Maven(t, toolchain.JUnitConsole)
	classPath := testenv.Compile(t, console, jupiterSource, vintageSource) + ":" + filepath.Join(filepath.Dir(console), "*")

	cases := map[string]struct {
		args   []string
		status int
		says   string
	}{
		"scanning by default":       {[]string{"-Danswer=42", "-DPyObject.cleanup=manual"}, 0, " 3 tests successful"},
		"class by bare name":        {[]string{"-Danswer=42", "VintageTest"}, 0, " 1 tests successful"},
		"method by bare name":       {[]string{"JupiterTest#strategyArrives"}, 0, " 1 tests successful"},
		"java option after JUnit's": {[]string{"-c", "JupiterTest", "-Danswer=42"}, 0, " 2 tests successful"},
		"JUnit's own subcommand":    {[]string{"discover"}, 0, " 3 tests found"},
		"no test":                   {[]string{"-p", "nowhere", "--fail-if-no-tests"}, 2, " 0 tests found"},
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result := gojpy(t, nil, append([]string{"junit", "-cp", classPath}, c.args...)...)
			assert.Equal(t, c.status, result.Status, "%s", result)
			assert.Contains(t, result.Stdout, c.says)
		})
	}

	t.Run("failures give status and reports", func(t *testing.T) {
		t.Parallel()
		reports := t.TempDir()
		result := gojpy(t, nil, "junit", "-Danswer=41", "-cp", classPath, "--reports-dir", reports)
		assert.Equal(t, 1, result.Status, "%s", result)
		for engine, counts := range map[string]string{"jupiter": `tests="2" skipped="0" failures="1"`, "vintage": `tests="1" skipped="0" failures="1"`} {
			report, err := os.ReadFile(filepath.Join(reports, "TEST-junit-"+engine+".xml"))
			require.NoError(t, err)
			assert.Contains(t, string(report), counts)
			assert.Regexp(t, `expected: ?<41> but was: ?<42>`, string(report))
		}
	})
}

func TestJUnitWorksWithLaunchersOfJUnit5(t *testing.T) {
	t.Parallel()
	for _, version := range []string{"1.9.3", "1.11.4"} { // before and after subcommands came
		console := testenv.Maven(t, "org.junit.platform:junit-platform-console-standalone:"+version)
		result := gojpy(t, nil, "junit", "-Danswer=42", "-cp", testenv.Compile(t, console, jupiterSource)+":"+console)
		assert.Contains(t, succeeded(t, result), " 2 tests successful")
		assert.NotContains(t, result.Output(), "WARNING: Delegated")
	}
}

func TestJUnit4AloneRunsNamedClasses(t *testing.T) {
	t.Parallel()
	junit4 := testenv.Maven(t, toolchain.JUnit4)
	classPath := testenv.Compile(t, junit4, vintageSource) + ":" + junit4

	assert.Contains(t, succeeded(t, gojpy(t, nil, "junit", "-Danswer=42", "-cp", classPath, "VintageTest")), "OK (1 test)")

	failed := gojpy(t, nil, "junit", "-Danswer=41", "-cp", classPath, "--select-class", "VintageTest")
	assert.Equal(t, 1, failed.Status)
	assert.Contains(t, failed.Stdout, "Tests run: 1,  Failures: 1")

	refused(t, gojpy(t, nil, "junit", "-cp", classPath, "VintageTest", "--reports-dir", t.TempDir()),
		"only JUnit 4", "--reports-dir", toolchain.JUnitConsole)
	refused(t, gojpy(t, nil, "junit", "-cp", classPath), "only JUnit 4", toolchain.JUnitConsole)
}
