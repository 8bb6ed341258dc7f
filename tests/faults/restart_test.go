package faults

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/python/find"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

// thrice returns a Go program that runs the code in three interpreters, one after the other.
func thrice(t *testing.T, code string) testenv.Command {
	return golang(t, func(*jvm.VM) {
		for range 3 {
			check(py.Start(py.Config{}))
			check(py.Exec(code))
			check(py.Stop())
		}
	})
}

func TestTheStandardLibrarySurvivesRestarts(t *testing.T) {
	t.Parallel()
	command := thrice(t, "import restarts; restarts.standard_library()")
	if version := must(find.Python("")).Version; slices.Contains([]string{"3.12.0", "3.12.1", "3.12.2", "3.12.3", "3.12.4"}, version) {
		require.Contains(t, testenv.Run(t, command).Stderr, "after a restart, CPython "+version+" crashes")
		return
	}
	says := slices.Repeat([]string{"2020-02-29 0.25 2 1 3"}, 3)
	expect(t, command, 0, says...)
	command.Env = append(command.Env, "PYTHONMALLOC")
	expect(t, command, 0, says...)
}

func TestNumPyIsRefusedAfterARestart(t *testing.T) {
	t.Parallel()
	command := thrice(t, "import restarts; restarts.load('numpy')")
	command.Env = append(command.Env, "GOJPY_PYTHON="+testenv.Python(t))
	expect(t, command, 0, "loaded", "refused", "refused")
}

// The copy of a standard module stands for any compiled module from elsewhere.
func TestOtherCompiledModulesDrawAWarningAfterARestart(t *testing.T) {
	t.Parallel()
	command := thrice(t, "import sys, restarts; sys.path.insert(0, '.'); restarts.load('_queue')")
	python := testenv.Python(t)
	origin := strings.TrimSpace(testenv.MustRun(t, testenv.Command{Args: []string{python, "-c", "import _queue as m; print(m.__spec__.origin)"}}).Stdout)
	library, err := os.ReadFile(origin)
	require.NoError(t, err)
	testenv.WriteFile(t, filepath.Join(command.Dir, filepath.Base(origin)), string(library))
	command.Env = append(command.Env, "GOJPY_PYTHON="+python)
	expect(t, command, 0, "loaded", "warned", "warned")
}
