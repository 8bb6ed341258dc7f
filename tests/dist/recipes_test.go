package dist_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/dist"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/platform/usercache"
)

// runRecipe runs a build tool in a copy of the recipes, with the jar published to a repository, and returns the report.
func runRecipe(t *testing.T, repository, report string, args ...string) string {
	t.Helper()
	_, err := dist.Publish(packages(t).Jar, repository)
	require.NoError(t, err)
	project := t.TempDir()
	for _, name := range []string{"build.gradle", "settings.gradle", "pom.xml", "src/test/java/GcdTest.java"} {
		text, err := os.ReadFile(testenv.Path(t, "examples/recipes", name))
		require.NoError(t, err)
		testenv.WriteFile(t, filepath.Join(project, name), string(text))
	}
	link := filepath.Join(t.TempDir(), "bin", "java")
	require.NoError(t, os.Mkdir(filepath.Dir(link), 0o755))
	require.NoError(t, os.Symlink(testenv.Binary(t), link))

	testenv.MustRun(t, testenv.Command{
		Args:  append(args, "-Dmaven.repo.local="+repository),
		Dir:   project,
		Env:   []string{"GOJPY_JAVA=" + link, "JAVA_TOOL_OPTIONS=-XX:TieredStopAtLevel=1"},
		Limit: 6 * time.Minute,
	})
	text, err := os.ReadFile(filepath.Join(project, report))
	require.NoError(t, err)
	return string(text)
}

func TestGradleProjectRunsItsTestsOnTheHost(t *testing.T) {
	t.Parallel()
	gradle, err := toolchain.Gradle()
	require.NoError(t, err)
	report := runRecipe(t, t.TempDir(), "build/test-results/test/TEST-GcdTest.xml",
		gradle, "--no-daemon", "test", "-DPyObject.cleanup=init", "-Dgojpy.leaks=true")
	assert.Contains(t, report, "leak report true\n")
	assert.Contains(t, report, `tests="1" skipped="0" failures="0"`)
	assert.Contains(t, report, "host gojpy, strategy init\n")
}

func TestMavenProjectRunsItsTestsOnTheHost(t *testing.T) {
	t.Parallel()
	maven, err := toolchain.Maven()
	testenv.SkipWithoutConda(t, err)
	// Not the user's repository, whose jar must stay, and not a new one, which would fetch the plugins each time.
	cache, err := usercache.Dir()
	require.NoError(t, err)
	repository := filepath.Join(cache, "maven-repository")
	unlock, err := usercache.Lock(repository)
	require.NoError(t, err)
	defer unlock()
	report := runRecipe(t, repository, "target/surefire-reports/TEST-GcdTest.xml",
		maven, "--batch-mode", "--no-transfer-progress", "test", "-DPyObject.cleanup=manual")
	assert.Contains(t, report, `tests="1" errors="0" skipped="0" failures="0"`)
	assert.Contains(t, report, "host gojpy, strategy manual\n")
}
