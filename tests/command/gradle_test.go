package command_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// The checkout's own build.gradle runs, with its output and its tests moved to a scratch folder.
func TestGradleRunsTestsOnTheHostWithTheChosenStrategy(t *testing.T) {
	t.Parallel()
	gradle, err := toolchain.Gradle()
	require.NoError(t, err)
	scratch := t.TempDir()
	testenv.WriteFile(t, filepath.Join(scratch, "tests", "HostTest.java"), `
import org.jpy.*;
import org.junit.jupiter.api.*;
class HostTest {
  @Test void runsOnGo() throws Exception {
    PyLib.startPython();
    System.out.println("host: " + java.nio.file.Path.of("/proc/self/exe").toRealPath().getFileName()
        + " " + org.gojpy.Bridge.strategy() + " " + PyModule.importModule("numpy").call("hypot", 3, 4).str());
  }
}`)
	script := testenv.WriteFile(t, filepath.Join(scratch, "init.gradle"), `
def scratch = new File(System.getenv('SCRATCH'))
rootProject { afterEvaluate {
    layout.buildDirectory = new File(scratch, 'build')
    sourceSets.test.java.srcDirs = [new File(scratch, 'tests')]
    sourceSets.test.resources.srcDirs = []
} }`)
	testenv.MustRun(t, testenv.Command{
		Args: []string{
			gradle, "--no-daemon", "--init-script", script, "--project-cache-dir", filepath.Join(scratch, "cache"),
			"test", "-DPyObject.cleanup=deferred",
		},
		Dir:   testenv.Path(t),
		Env:   []string{"SCRATCH=" + scratch, "GOJPY_PYTHON", "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1"},
		Limit: 6 * time.Minute,
	})
	report, err := os.ReadFile(filepath.Join(scratch, "build", "test-results", "test", "TEST-HostTest.xml"))
	require.NoError(t, err)
	assert.Contains(t, string(report), "host: gojpy deferred 5.0\n")
}
