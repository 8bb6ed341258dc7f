package command_test

import (
	"archive/zip"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/testenv"
)

func TestRacingProcessesShareOneWholeJar(t *testing.T) {
	t.Parallel()
	cache := t.TempDir()
	command := testenv.Gojpy(t, "classpath")
	// The option is for the user's program. It would stop javac.
	command.Env = []string{"XDG_CACHE_HOME=" + cache, "JAVA_TOOL_OPTIONS=-javaagent:missing.jar"}
	var racers []*child.Process
	for range 4 {
		racers = append(racers, testenv.Start(t, command))
	}
	want := filepath.Join(cache, "gojpy", filepath.Base(filepath.Dir(testenv.Jar(t))), filepath.Base(testenv.Jar(t)))
	for _, racer := range racers {
		require.Equal(t, want+"\n", succeeded(t, racer.Wait()))
	}

	jar, err := zip.OpenReader(want)
	require.NoError(t, err)
	defer jar.Close()
	var names []string
	for _, file := range jar.File {
		names = append(names, file.Name)
		assert.NotContains(t, file.Name, "org/junit/", "a stub is in the jar")
	}
	assert.Subset(t, names, []string{"org/jpy/PyObject.class", "org/gojpy/Bridge.class", "META-INF/services/javax.script.ScriptEngineFactory"})

	leftovers, err := filepath.Glob(filepath.Join(cache, "gojpy", "*.part*"))
	require.NoError(t, err)
	assert.Empty(t, leftovers)
	info, err := os.Stat(filepath.Join(cache, "gojpy"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o700), info.Mode().Perm())
}

func TestJavaWithoutCompilerNeedsTheShippedJar(t *testing.T) {
	t.Parallel()
	release := t.TempDir()
	command := testenv.Command{
		Args: []string{copyFile(t, testenv.Binary(t), filepath.Join(release, "gojpy")), "classpath"},
		Env:  []string{"XDG_CACHE_HOME=" + t.TempDir(), "JAVA_HOME=" + fakeJDK(t, "17.0.1")},
	}
	refused(t, testenv.Run(t, command), "has no javac", "JAVA_HOME to a full JDK")

	shipped := copyFile(t, testenv.Jar(t), filepath.Join(release, filepath.Base(testenv.Jar(t))))
	assert.Equal(t, shipped+"\n", succeeded(t, testenv.Run(t, command)))

	jar, err := os.ReadFile(shipped)
	require.NoError(t, err)
	testenv.WriteFile(t, shipped, string(jar[:len(jar)-1])+"x") // as if made from other sources
	refused(t, testenv.Run(t, command), "has no javac")
}

func TestProgramsRunWithoutACacheFolder(t *testing.T) {
	t.Parallel()
	temporary := t.TempDir()
	env := []string{"XDG_CACHE_HOME", "HOME", "TMPDIR=" + temporary, "GOJPY_PYTHON=" + testenv.Python(t)}
	output := succeeded(t, gojpy(t, env, "python", "-c", useJava+"; print(jpy.__file__)"))
	assert.True(t, strings.HasPrefix(output, filepath.Join(temporary, "gojpy-")), output)
}
