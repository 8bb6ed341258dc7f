package py_test

import (
	"errors"
	"os"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/py"
)

// The first thread never ends, so tests of threads that end must not land on it.
func init() { runtime.LockOSThread() }

func TestMain(m *testing.M) { os.Exit(testenv.Supervise(m, nil)) }

func TestEverythingHoldsWithoutAGIL(t *testing.T) {
	testenv.MustRun(t, testenv.Command{
		Args: []string{os.Args[0], "-test.skip=" + t.Name()},
		Env:  []string{"GOJPY_PYTHON=" + testenv.FreeThreadedPython(t)},
	})
}

const prelude = `
import sys, threading

class Counted:
    deaths = []
    def __init__(self, name=None): self.name = name
    def __del__(self): self.deaths.append(self.name)
`

// start starts the interpreter unless it runs, and gives it a new class Counted. Properties come as key, value, …
func start(t *testing.T, properties ...string) {
	t.Helper()
	// With the usual budget, a busy machine would rule out the collections that a free-threaded build needs.
	config := py.Config{Properties: map[string]string{"gojpy.pause_millis": "10000"}}
	for i := 0; i < len(properties); i += 2 {
		config.Properties[properties[i]] = properties[i+1]
	}
	require.NoError(t, py.Start(config))
	exec(t, prelude)
}

func exec(t *testing.T, statements string) {
	t.Helper()
	require.NoError(t, py.Exec(statements))
}

// eval returns an object that is closed at the end of the test.
func eval(t *testing.T, expression string) *py.Object {
	t.Helper()
	o, err := py.Eval(expression)
	require.NoError(t, err)
	t.Cleanup(o.Close)
	return o
}

func decoded[T any](expression string) (result T, err error) {
	o, err := py.Eval(expression)
	if err != nil {
		return result, err
	}
	defer o.Close()
	return result, o.Decode(&result)
}

func value[T any](t *testing.T, expression string) T {
	t.Helper()
	result, err := decoded[T](expression)
	require.NoError(t, err, expression)
	return result
}

// apply evaluates a function and calls it.
func apply[T any](t *testing.T, function string, args ...any) T {
	t.Helper()
	result, err := py.Call[T](eval(t, function), args...)
	require.NoError(t, err, function)
	return result
}

func deaths(t *testing.T) int {
	t.Helper()
	return value[int](t, "len(Counted.deaths)")
}

// raised checks that err is a Python exception of the given type whose message contains text.
func raised(t *testing.T, err error, kind, text string) {
	t.Helper()
	_ = caught(t, err, kind, text)
}

// caught is raised, and returns the exception.
func caught(t *testing.T, err error, kind, text string) *py.Error {
	t.Helper()
	exception, ok := errors.AsType[*py.Error](err)
	require.True(t, ok, "not a Python exception: %v", err)
	require.Equal(t, kind, exception.Type, exception.Message)
	require.Contains(t, exception.Message, text)
	return exception
}
