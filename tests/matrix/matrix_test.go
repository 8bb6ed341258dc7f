// Package matrix runs one gojpy binary on many Pythons and JDKs.
//
// It uses 3.12 and 3.14t. MATRIX=all uses every version from conda-forge, the system's
// Python and pyenv's, and a venv of each. MATRIX=faults runs tests/faults on every version instead.
// MATRIX=3.15, or any other version, uses only GOJPY_PYTHON, which must be of that version.
package matrix

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

var (
	all      = os.Getenv("MATRIX") == "all"
	versions = []string{"3.10", "3.11", "3.12", "3.13", "3.14", "3.13t", "3.14t"}
	releases = []int{17, 25}
)

// installation is a Python. Its version is that of the language, as in versions.
type installation struct{ origin, version, executable string }

func installations(t *testing.T) []installation {
	if version := os.Getenv("MATRIX"); strings.HasPrefix(version, "3.") {
		return []installation{{"chosen", version, os.Getenv("GOJPY_PYTHON")}}
	}
	if !all {
		return []installation{{"conda", "3.12", testenv.CondaPython(t, "3.12")}, {"conda", "3.14t", testenv.FreeThreadedPython(t)}}
	}
	var found []installation
	for _, version := range versions {
		found = append(found, installation{"conda", version, testenv.CondaPython(t, version)})
	}
	add := func(origin, pattern string) {
		paths, _ := filepath.Glob(pattern) // a malformed pattern finds nothing
		if len(paths) == 0 {
			t.Logf("no %s Python is installed", origin)
		}
		for _, path := range paths {
			found = append(found, installation{origin, strings.TrimPrefix(filepath.Base(path), "python"), path})
		}
	}
	const supported = "python3.1[0-5]"
	add("system", "/usr/bin/"+supported)
	root, _ := exec.Command("pyenv", "root").Output() // without pyenv nothing matches
	add("pyenv", filepath.Join(strings.TrimSpace(string(root)), "versions", "*", "bin", supported))
	return found
}

func jdk(t *testing.T, release int) string {
	home, err := toolchain.JDKHome(release)
	testenv.SkipWithoutConda(t, err)
	return "JAVA_HOME=" + home
}

var earlyRestartWarning = regexp.MustCompile(`(?m)^gojpy: after a restart, CPython 3\.12\.[0-4] .*\n`)

func TestEveryPythonWorksWithEveryJDKAndNoWarning(t *testing.T) {
	classes := testenv.CompileFiles(t, "", "testdata/Tour.java")
	env := []string{"PYTHONPATH=" + testenv.Path(t, "tests", "matrix", "testdata"), "JAVA_TOOL_OPTIONS", "LD_LIBRARY_PATH", "PYTHONDONTWRITEBYTECODE"}
	for i, python := range installations(t) {
		// tour says the versions, what became of a loop, and sys.prefix.
		tour := func(t *testing.T, prefix, executable string, release int, host string) {
			command := testenv.Gojpy(t, "java", "-cp", classes, "Tour")
			if host == "python" {
				command = testenv.Gojpy(t, "python", "-cp", classes, "-c", "import tour; tour.tour()")
			}
			command.Env = append([]string{"GOJPY_PYTHON=" + executable, jdk(t, release)}, env...)
			result := testenv.MustRun(t, command)
			number, free := strings.CutSuffix(python.version, "t")
			loop := map[bool]string{true: "kept", false: "freed"}[python.version == "3.13t"]
			assert.Regexp(t, fmt.Sprintf(`^%s\.\d+%s %d\S* %s %s\n$`, number, map[bool]string{true: "t"}[free], release, loop, regexp.QuoteMeta(prefix)), result.Stdout)
			assert.Empty(t, earlyRestartWarning.ReplaceAllString(result.Stderr, ""))
			t.Log(host, "as main:", strings.Join(strings.Fields(result.Stdout)[:2], " on JDK "))
		}
		t.Run(python.origin+" "+python.version, func(t *testing.T) {
			t.Parallel()
			venv := filepath.Join(t.TempDir(), "a venv")
			testenv.MustRun(t, testenv.Command{Args: []string{python.executable, "-m", "venv", "--without-pip", venv}})
			for j, release := range releases {
				hosts := [2]string{"java", "python"}
				// Over the two JDKs, each host meets both the installation and its venv.
				tour(t, venv, venv, release, hosts[(i+j)%2])
				if all {
					tour(t, filepath.Dir(filepath.Dir(python.executable)), python.executable, release, hosts[(i+j+1)%2])
				}
			}
		})
	}
}

func TestEveryVersionSurvivesTheFaults(t *testing.T) {
	if os.Getenv("MATRIX") != "faults" {
		t.Skip("set MATRIX=faults")
	}
	for i, version := range versions {
		release := releases[i%len(releases)]
		t.Run(fmt.Sprintf("%s on JDK %d", version, release), func(t *testing.T) {
			testenv.MustRun(t, testenv.Command{
				Args: []string{"go", "test", "-count=1", "../faults"}, Limit: 20 * time.Minute,
				Env: []string{"GOJPY_PYTHON=" + testenv.CondaPython(t, version), jdk(t, release), testenv.BinaryVariable + "=" + testenv.Binary(t)},
			})
		})
	}
}
