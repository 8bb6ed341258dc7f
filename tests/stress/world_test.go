// Package stress mixes everything that the bridge does, at random and from all three languages at once.
//
// STRESS_SEED repeats a run's choices, though not its timing. STRESS_TIME is its length.
package stress

import (
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

const classesVariable = "STRESS_CLASSES"

// inChild runs the current test in a process of its own under the runtimes' checks, and returns its output.
func inChild(t *testing.T, limit time.Duration, env ...string) string {
	classes := testenv.CompileFiles(t, "", "testdata/Mix.java")
	command := testenv.Self(t, append(env, classesVariable+"="+classes, "PYTHONPATH=testdata")...)
	command.Env = append(command.Env, testenv.Checked...)
	command.Limit = limit
	result := testenv.MustRun(t, command)
	require.Contains(t, result.Stdout, "--- PASS: "+t.Name())
	return result.Stdout
}

// world is the two runtimes, with the mix loaded.
type world struct {
	vm  *jvm.VM
	mix *py.Object
}

func start(strategy strategy.Name, gil string) *world {
	w := &world{vm: must(bridge.StartJava(jvm.Config{
		ClassPath: []string{os.Getenv(classesVariable)},
		// A heap that is resident from the start leaves any growth to the rest of the process.
		Options: []string{"-Xms96m", "-Xmx96m", "-XX:+AlwaysPreTouch"},
	}))}
	check(py.Start(py.Config{Properties: map[string]string{settings.CleanupKey: string(strategy), settings.GILKey: gil}}))
	expect(strategy, interp.Settings().Strategy)
	w.mix = must(py.Import("mix"))
	w.java("begin", "()V")
	return w
}

func (w *world) stop() {
	w.java("end", "()V")
	w.mix.Close()
	check(py.Stop())
}

func (w *world) java(name, signature string, args ...any) jvm.Value {
	return must(w.vm.CallStatic("Mix", name, signature, args...))
}

func call[T any](w *world, name string, args ...any) T {
	function := must(w.mix.Attr(name))
	defer function.Close()
	return must(py.Call[T](function, args...))
}

func eval[T any](expression string) (value T) {
	result := must(py.Eval(expression))
	defer result.Close()
	check(result.Decode(&value))
	return value
}

// settle collects until only the two handles of the module remain, and every token has been freed.
func (w *world) settle(t *testing.T) {
	defer func() {
		if t.Failed() {
			t.Log(must(bridge.Leaks()))
		}
	}()
	testenv.Await(t, "all that was dropped is freed", func() bool {
		interp.CollectGo()
		w.java("sweep", "()V")
		must(bridge.CollectCycles())
		stats := bridge.Stats()
		return stats.Live == 2 && stats.Backlog == 0 && eval[int]("len(__import__('mix').alive)") == 0
	})
	require.Empty(t, eval[[]string]("__import__('mix').faults"))
}
