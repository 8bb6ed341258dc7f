package dist_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// environment is an empty virtual environment, whose pip can reach jpy itself and nothing else.
type environment struct {
	t              *testing.T
	python, wheels string
}

func newEnvironment(t *testing.T) environment {
	t.Helper()
	wheels, err := toolchain.JpyWheels()
	require.NoError(t, err)
	dir := t.TempDir()
	output(t, python(testenv.Python(t), "-m", "venv", "--without-pip", dir))
	return environment{t, filepath.Join(dir, "bin", "python"), wheels}
}

func (e environment) pip(args ...string) string {
	e.t.Helper()
	command := python(testenv.Python(e.t), slices.Concat([]string{"-m", "pip", "--python", e.python}, args)...)
	command.Env = append(command.Env, "PIP_NO_INDEX=1", "PIP_FIND_LINKS="+e.wheels, "PIP_DISABLE_PIP_VERSION_CHECK=1")
	return output(e.t, command)
}

// bridge says whose jpy and jpyutil are imported, or why they are not.
func (e environment) bridge() string {
	e.t.Helper()
	command := python(e.python, "-c", `
try:
    import jpy, jpyutil
except ImportError as error:
    print(error)
else:
    print("gojpy" if hasattr(jpy, "stats") else "jpy", "gojpy" if hasattr(jpyutil, "_locations") else "jpy")`)
	command.Env = append(command.Env, "LD_LIBRARY_PATH="+filepath.Dir(testenv.JDK(e.t).Library)) // for jpy itself
	return output(e.t, command)
}

const (
	allOurs   = "gojpy gojpy\n"
	allTheirs = "jpy jpy\n"
	remedy    = ".*Run `pip uninstall jpy gojpy`. Then install gojpy's two wheels"
	mixed     = `^gojpy: jpy itself \(jpy\..*so\) and gojpy are both installed in /` + remedy
)

func TestTheStandInMeetsARequirementForJpy(t *testing.T) {
	t.Parallel()
	e, built := newEnvironment(t), packages(t)
	e.pip("install", "--find-links", filepath.Dir(built.Wheel), built.StandIn)
	assert.Contains(t, e.pip("install", "--upgrade", "jpy>=2.1.0", "jpy=="+toolchain.JpyVersion), "already satisfied")
	assert.Equal(t, allOurs, e.bridge())
}

func TestTheTwoWheelsReplaceJpyAndGiveWayAgain(t *testing.T) {
	t.Parallel()
	e, built := newEnvironment(t), packages(t)
	e.pip("install", "jpy")
	e.pip("install", built.Wheel, built.StandIn)
	assert.Equal(t, allOurs, e.bridge())
	e.pip("uninstall", "--yes", "jpy", "gojpy")
	e.pip("install", "jpy")
	assert.Equal(t, allTheirs, e.bridge())
}

func TestJpyInstalledOverOursIsRefusedWithARemedyThatWorks(t *testing.T) {
	t.Parallel()
	e, built := newEnvironment(t), packages(t)
	e.pip("install", built.Wheel)
	e.pip("install", "jpy")
	assert.Regexp(t, mixed, e.bridge())
	e.pip("uninstall", "--yes", "jpy", "gojpy")
	e.pip("install", built.Wheel, built.StandIn)
	assert.Equal(t, allOurs, e.bridge())
}

func TestOursInstalledOverJpyIsRefusedAndSoIsWhatRemovingJpyLeaves(t *testing.T) {
	t.Parallel()
	e := newEnvironment(t)
	e.pip("install", "jpy")
	e.pip("install", packages(t).Wheel)
	assert.Regexp(t, mixed, e.bridge())
	e.pip("uninstall", "--yes", "jpy")
	assert.Regexp(t, "^gojpy: jpyutil.py is missing from /"+remedy, e.bridge())
}
