package command_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/python/find"
)

func askPython(t *testing.T, python, expression string) string {
	t.Helper()
	code := "import sys, sysconfig; print(" + expression + ")"
	return strings.TrimSpace(testenv.MustRun(t, testenv.Command{Args: []string{python, "-c", code}}).Stdout)
}

func TestVirtualEnvironmentUnderAPathWithSpacesIsUsed(t *testing.T) {
	t.Parallel()
	venv := filepath.Join(t.TempDir(), "my env é")
	testenv.MustRun(t, testenv.Command{Args: []string{"python3", "-m", "venv", "--without-pip", venv}})
	python := filepath.Join(venv, "bin", "python")
	testenv.WriteFile(t, filepath.Join(askPython(t, python, `sysconfig.get_path("purelib")`), "marker.py"), `
import subprocess, sys
def prefixes():
    child = subprocess.check_output([sys.executable, "-c", "import marker, sys; print(sys.prefix, end='')"], encoding="utf-8")
    return sys.prefix + "|" + child
`)
	classes := testenv.Compile(t, "", evalSource)
	unset := []string{"GOJPY_PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX", "LC_ALL=C.UTF-8"}
	ways := map[string]struct{ option, variable string }{
		"property":                  {"-Dgojpy.python=" + venv, "GOJPY_PYTHON=/nowhere"},
		"GOJPY_PYTHON's folder":     {"-Dunused", "GOJPY_PYTHON=" + venv},
		"GOJPY_PYTHON's executable": {"-Dunused", "GOJPY_PYTHON=" + python},
		"VIRTUAL_ENV":               {"-Dunused", "VIRTUAL_ENV=" + venv},
		"PATH":                      {"-Dunused", "PATH=" + filepath.Dir(python) + ":" + os.Getenv("PATH")},
	}
	for name, way := range ways {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			const expression = `__import__("marker").prefixes()`
			env, want := append([]string{}, unset...), venv+"|"+venv+"\n"
			env = append(env, way.variable)
			assert.Equal(t, want, succeeded(t, gojpy(t, env, "java", way.option, "-cp", classes, "Eval", expression)))
			assert.Equal(t, want, succeeded(t, gojpy(t, env, "python", way.option, "-c", "print("+expression+")")))
		})
	}
}

func TestEmptyFolderGivesACatchableErrorAndASecondChance(t *testing.T) {
	t.Parallel()
	classes := testenv.Compile(t, "", `
import org.jpy.*;
public class Retry {
  public static void main(String[] args) {
    try {
      PyLib.startPython();
    } catch (RuntimeException e) {
      System.out.println("caught " + e.getMessage());
    }
    System.clearProperty("gojpy.python");
    PyLib.startPython();
    System.out.println("running " + PyLib.isPythonRunning());
  }
}`)
	empty := t.TempDir()
	output := succeeded(t, gojpy(t, nil, "java", "-Dgojpy.python="+empty, "-cp", classes, "Retry"))
	assert.Regexp(t, `^caught .*tried .*\nrunning true\n$`, output)
	assert.Contains(t, output, empty+"/bin/python, "+empty+"/bin/python3")
}

func TestOnlyAVersionedLibraryIsEnoughForCompiledModules(t *testing.T) {
	t.Parallel()
	installed, err := find.Python("")
	require.NoError(t, err)
	prefix, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)

	// An installation like Debian's without its development package: no libpython3.N.so, only .so.1.0.
	python := copyFile(t, installed.Executable, filepath.Join(prefix, "bin", "python3"))
	name, _, _ := strings.Cut(filepath.Base(installed.Library), ".so")
	library := copyFile(t, installed.Library, filepath.Join(prefix, "lib", name+".so.1.0"))
	standard := askPython(t, installed.Executable, `sysconfig.get_path("stdlib")`)
	require.NoError(t, os.Symlink(standard, filepath.Join(prefix, "lib", filepath.Base(standard))))

	const expression = `([__import__(m) for m in "math _struct _socket select _ctypes _decimal unicodedata zlib".split()][0].sqrt(9),
		{line.split()[-1] for line in open("/proc/self/maps") if "/libpython" in line})`
	env := []string{"LD_LIBRARY_PATH", "LD_PRELOAD", "PYTHONHOME", "PYTHONPATH", "GOJPY_PYTHON=" + python}
	want := "(3.0, {'" + library + "'})\n"
	assert.Equal(t, want, succeeded(t, gojpy(t, env, "java", "-cp", testenv.Compile(t, "", evalSource), "Eval", expression)))
	assert.Equal(t, want, succeeded(t, gojpy(t, env, "python", "-c", "print("+expression+")")))
}
