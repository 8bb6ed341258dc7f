package assets

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/java/jdk"
)

func files(pairs ...string) fstest.MapFS {
	all := fstest.MapFS{}
	for i := 0; i < len(pairs); i += 2 {
		all[pairs[i]] = &fstest.MapFile{Data: []byte(pairs[i+1])}
	}
	return all
}

func TestHashFollowsSourcesAndNothingElse(t *testing.T) {
	hash := func(pairs ...string) string {
		sources, err := readTree(files(pairs...))
		require.NoError(t, err)
		return sources.hash
	}
	plain := hash("jpy/__init__.py", "a")
	assert.Equal(t, plain, hash("jpy/__init__.py", "a", "jpy/__pycache__/x.pyc", "", "embed.go", "", ".mypy_cache/x", "", "jpy/.swp", ""))
	assert.NotEqual(t, plain, hash("jpy/__init__.py", "b"))
	assert.NotEqual(t, plain, hash("jpy/_other.py", "a"))
}

func TestPythonDirHoldsThePackageAndJpyutil(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dir, err := PythonDir()
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(dir, "jpy", "__init__.py"))
	assert.FileExists(t, filepath.Join(dir, "jpyutil.py"))
	assert.NoFileExists(t, filepath.Join(dir, "embed.go"))
}

func TestProgramIsCompiledAgainstTheLibraryAndKeepsItsManifest(t *testing.T) {
	kit, err := jdk.Find("")
	require.NoError(t, err)
	cache := t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	jar, err := Program(kit, "hello", files(
		"resources/META-INF/MANIFEST.MF", "Manifest-Version: 1.0\nMain-Class: Hello\n",
		"stubs/Absent.java", "class Absent { static final int ANSWER = 42; }",
		"src/Hello.java", `public class Hello {
		  public static void main(String[] a) {
		    org.jpy.PyObject unused = null;
		    System.out.print(Absent.ANSWER + " " + Hello.class.getResource("Absent.class"));
		  }
		}`))
	require.NoError(t, err)
	output, err := exec.Command(filepath.Join(kit.Home, "bin", "java"), "-jar", jar).Output()
	require.NoError(t, err)
	assert.Equal(t, "42 null", string(output))

	_, err = Program(kit, "broken", files("src/Broken.java", "class Broken {"))
	require.ErrorContains(t, err, "Broken.java:1")
	entries, err := os.ReadDir(filepath.Join(cache, "gojpy"))
	require.NoError(t, err)
	for _, entry := range entries {
		assert.NotRegexp(t, `^broken-[^.]*$|\.part`, entry.Name())
	}
}
