package bridge_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

const (
	object   = "Ljava/lang/Object;"
	pyObject = "Lorg/jpy/PyObject;"
)

func TestMain(m *testing.M) { os.Exit(testenv.Supervise(m, nil)) }

const prelude = `
import jpy, sys

class Counted:
    deaths = []
    def __del__(self): self.deaths.append(None)
`

// start starts both runtimes unless they run, and gives Python a new class Counted.
func start(t *testing.T, javaOptions ...string) *jvm.VM {
	t.Helper()
	vm, err := bridge.Start(bridge.Config{Java: jvm.Config{Options: javaOptions}})
	require.NoError(t, err)
	require.NoError(t, py.Exec(prelude))
	return vm
}

// value evaluates a function and calls it.
func value[T any](t *testing.T, function string, args ...any) T {
	t.Helper()
	f, err := py.Eval(function)
	require.NoError(t, err)
	defer f.Close()
	result, err := py.Call[T](f, args...)
	require.NoError(t, err, function)
	return result
}

func deaths(t *testing.T) int { return value[int](t, "lambda: len(Counted.deaths)") }

func className(o *jvm.Object) string {
	return must(jvm.As[string](must(o.Call("getClass", "()Ljava/lang/Class;")).Object().Call("getName", "()Ljava/lang/String;")))
}

func strategy(vm *jvm.VM) string {
	return must(jvm.As[string](vm.CallStatic("org.gojpy.Bridge", "strategy", "()Ljava/lang/String;")))
}

func collectJava(vm *jvm.VM) { must(vm.CallStatic("java.lang.System", "gc", "()V")) }

func failure(_ any, err error) error { return err }
