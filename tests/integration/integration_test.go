// Package integration runs real libraries under the bridge, and compares their answers with plain Python's.
//
// It uses the standard library and NumPy. INTEGRATION=all adds pandas, PyArrow, scikit-learn and PyTorch.
package integration

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

const (
	count = 8 // how often each job runs on each kind of thread
	limit = 10 * time.Minute

	classesVariable = "INTEGRATION_CLASSES"
	answersVariable = "INTEGRATION_ANSWERS"
)

var all = os.Getenv("INTEGRATION") == "all"

func libraries() []string {
	if all {
		return []string{"numpy", "pandas", "pyarrow", "sklearn", "torch"}
	}
	return []string{"numpy"}
}

func python(t *testing.T) string {
	if !all {
		return testenv.Python(t)
	}
	path, err := toolchain.DataScience()
	require.NoError(t, err)
	return path
}

// environment is for the children of a test. A child has it already.
func environment(t *testing.T) []string {
	if os.Getenv(classesVariable) != "" {
		return nil
	}
	return []string{
		"GOJPY_PYTHON=" + python(t), "PYTHONPATH=" + testenv.Path(t, "tests", "integration", "testdata"),
		classesVariable + "=" + testenv.CompileFiles(t, "", "testdata/Jobs.java", "testdata/Virtual.java"),
	}
}

func classes(env []string) string { return strings.TrimPrefix(env[len(env)-1], classesVariable+"=") }

func newJDK(t *testing.T) string {
	home, err := toolchain.JDKHome(25)
	testenv.SkipWithoutConda(t, err)
	return "JAVA_HOME=" + home
}

// inChild is testenv.InChild with time to load large libraries.
func inChild(t *testing.T, body func(), env ...string) {
	if testenv.IsChild(t) {
		body()
		return
	}
	command := testenv.Self(t, env...)
	command.Limit = limit
	require.Contains(t, testenv.MustRun(t, command).Stdout, "--- PASS: "+t.Name())
}

func TestLibrariesAnswerAsInPlainPython(t *testing.T) {
	env := environment(t)
	if env != nil {
		args := append([]string{python(t), "-m", "jobs", strconv.Itoa(count), "asyncio", "futures"}, libraries()...)
		answers := testenv.MustRun(t, testenv.Command{Args: args, Env: env, Limit: limit}).Stdout
		env = append(env, answersVariable+"="+answers)
	}
	for _, strategy := range strategy.Plain() {
		t.Run(string(strategy), func(t *testing.T) {
			t.Parallel()
			inChild(t, func() { runJobs(t, strategy, false) }, env...)
		})
	}
	t.Run("lazy GIL", func(t *testing.T) {
		t.Parallel()
		inChild(t, func() { runJobs(t, strategy.Adaptive, false) }, append([]string{settings.OverrideVariable + "=" + settings.GILKey + "=lazy"}, env...)...)
	})
	t.Run("virtual threads", func(t *testing.T) {
		t.Parallel()
		inChild(t, func() { runJobs(t, strategy.Adaptive, true) }, append([]string{newJDK(t)}, env...)...)
	})
}

// runJobs runs each job from Java's threads, from goroutines and from Python's threads, all at once.
func runJobs(t *testing.T, strategy strategy.Name, virtual bool) {
	var answers map[string][]string
	require.NoError(t, json.Unmarshal([]byte(os.Getenv(answersVariable)), &answers))
	require.Len(t, answers, 2+len(libraries()))
	vm, err := bridge.Start(bridge.Config{Java: jvm.Config{
		ClassPath: []string{os.Getenv(classesVariable)},
		Options:   []string{"-Xcheck:jni", testenv.NoticesApart, "-D" + settings.CleanupKey + "=" + string(strategy)},
	}})
	require.NoError(t, err)
	jobs, err := py.Import("jobs")
	require.NoError(t, err)
	for name, wanted := range answers {
		// Importing a large package from several threads at once fails in plain Python too.
		_, err := jobs.CallMethod("run", name, 0)
		require.NoError(t, err, name)

		var threads sync.WaitGroup
		threads.Go(func() {
			got, err := jvm.As[[]string](vm.CallStatic("Jobs", "onThreads", "(Ljava/lang/String;IZ)Ljava/util/List;", name, count, virtual))
			assert.NoError(t, err, name)
			assert.Equal(t, wanted, got, "%s on Java's threads", name)
		})
		threads.Go(func() {
			var got []string
			list, err := jobs.CallMethod("on_threads", name, count)
			if assert.NoError(t, err, name) && assert.NoError(t, list.Decode(&got)) {
				assert.Equal(t, wanted, got, "%s on Python's threads", name)
			}
		})
		for number := range count {
			threads.Go(func() {
				answer, err := jobs.CallMethod("run", name, number)
				if assert.NoError(t, err, name) {
					assert.Equal(t, wanted[number], repr(t, answer), "%s on a goroutine", name)
				}
			})
		}
		threads.Wait()
	}
	require.NoError(t, py.Stop())
}

func repr(t *testing.T, object *py.Object) string {
	text, err := object.CallMethod("__repr__")
	assert.NoError(t, err)
	return text.String()
}

func TestLibrariesAreRefusedAfterARestart(t *testing.T) {
	if !all {
		t.Skip("tests/faults tries NumPy")
	}
	inChild(t, func() {
		for _, restarted := range []bool{false, true} {
			require.NoError(t, py.Start(py.Config{}))
			for _, name := range append(libraries(), "scipy") {
				if _, err := py.Import(name); restarted {
					assert.ErrorContains(t, err, fmt.Sprintf("loaded %s, whose compiled code does not survive a restart", name))
				} else {
					require.NoError(t, err)
				}
			}
			require.NoError(t, py.Stop())
		}
	}, environment(t)...)
}

func TestPytestNeedsNoOptions(t *testing.T) {
	t.Parallel()
	env := environment(t)
	command := testenv.Gojpy(t, "python", "-cp", classes(env), "-m", "pytest", "-p", "no:cacheprovider", filepath.Join("testdata", "test_under_pytest.py"))
	command.Env = env
	assert.Contains(t, testenv.MustRun(t, command).Stdout, "3 passed")
}

func TestVirtualThreadsCallPython(t *testing.T) {
	t.Parallel()
	env := environment(t)
	command := testenv.Gojpy(t, "java", "-cp", classes(env), "Virtual")
	command.Env = append(env, newJDK(t))
	assert.Equal(t, "sum 500500\ninterrupted true\n", testenv.MustRun(t, command).Output())
}
