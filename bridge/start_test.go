package bridge_test

import (
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

func checkBothDirections(t *testing.T, vm *jvm.VM) {
	assert.Equal(t, 3, value[int](t, "lambda: __import__('jpy').get_type('java.lang.Math').abs(-3)"))
	main := must(vm.CallStatic("org.jpy.PyModule", "getMain", "()Lorg/jpy/PyModule;")).Object()
	assert.Contains(t, main.String(), "<module '__main__'")
}

func TestTheRuntimesStartInAnyOrder(t *testing.T) {
	const option = "-DPyObject.cleanup=deferred"
	java := jvm.Config{Options: []string{option}}
	python := py.Config{Properties: map[string]string{"PyObject.cleanup": "deferred"}}
	for name, begin := range map[string]func(*testing.T){
		"together": func(*testing.T) {
			must(bridge.Start(bridge.Config{Java: jvm.Config{Options: []string{"-DPyObject.cleanup=init"}}, Python: python}))
		},
		"a bare JVM first": func(*testing.T) {
			must(jvm.Start(java))
			must(bridge.Start(bridge.Config{}))
		},
		"Python first": func(*testing.T) {
			check(py.Start(python))
			must(bridge.Start(bridge.Config{}))
		},
		"the JVM by Python's first use": func(*testing.T) { check(py.Start(python)) },
		"Python by Java": func(t *testing.T) {
			vm := must(bridge.StartJava(java))
			assert.False(t, py.Running())
			runtime.LockOSThread()
			must(vm.CallStatic("org.jpy.PyLib", "startPython", "([Ljava/lang/String;)V", []string{}))
		},
		"Python by Go after Java": func(*testing.T) {
			must(bridge.StartJava(java))
			check(py.Start(py.Config{}))
		},
	} {
		t.Run(name, func(t *testing.T) {
			testenv.InChild(t, func() {
				begin(t)
				check(py.Exec("import jpy; jpy.get_type('java.lang.Object')"))
				vm := must(jvm.Start(jvm.Config{}))
				checkBothDirections(t, vm)
				assert.Equal(t, "deferred", strategy(vm))
			})
		})
	}
}

func TestABadConfigIsAnErrorThatLeavesRoomForAGoodOne(t *testing.T) {
	testenv.InChild(t, func() {
		assert.ErrorIs(t, failure(bridge.ToPython(nil)), py.ErrNotRunning)
		assert.Error(t, failure(bridge.CollectCycles()))
		assert.Error(t, failure(bridge.Leaks()))
		assert.Zero(t, bridge.Stats())
		for _, c := range []struct {
			config bridge.Config
			want   string
		}{
			{bridge.Config{Python: py.Config{Properties: map[string]string{"gojpy.gil": "keep"}}}, "choose from drop, hold"},
			{bridge.Config{Java: jvm.Config{Home: t.TempDir()}}, "libjvm.so"},
			{bridge.Config{Python: py.Config{Python: t.TempDir()}}, "no Python executable found"},
		} {
			assert.ErrorContains(t, failure(bridge.Start(c.config)), c.want)
		}
		checkBothDirections(t, start(t))
	})
}

func TestPythonRestartsBesideTheSameJVM(t *testing.T) {
	testenv.InChild(t, func() {
		vm := start(t)
		old := must(py.Eval("Counted()"))
		handle := must(bridge.ToJava(old))
		require.NoError(t, py.Stop())

		checkBothDirections(t, must(bridge.Start(bridge.Config{Python: py.Config{Properties: map[string]string{"PyObject.cleanup": "init"}}})))
		assert.Equal(t, "init", strategy(vm))
		assert.ErrorIs(t, failure(bridge.ToJava(old)), py.ErrStale)
		assert.ErrorContains(t, failure(bridge.ToPython(handle)), "stale")
	})
}

func TestPythonOutlivesTheJVM(t *testing.T) {
	testenv.InChild(t, func() {
		vm := start(t)
		require.NoError(t, py.Exec("kept = jpy.get_type('java.lang.Object')()"))
		require.NoError(t, vm.Stop())
		assert.ErrorContains(t, py.Exec("kept.hashCode()"), "JVM")
		assert.NoError(t, py.Exec("del kept; assert not jpy.has_jvm()"))
		assert.Error(t, failure(bridge.ToJava(must(py.Eval("[]")))))
		assert.NoError(t, py.Stop())
	})
}

func TestRunPythonIsThePythonCommand(t *testing.T) {
	const program = "import jpy, sys; assert jpy.get_type('java.lang.System').getProperty('key') == sys.argv[1]"
	for argument, want := range map[string]int{"right": 0, "wrong": 1} {
		t.Run(argument, func(t *testing.T) {
			testenv.InChild(t, func() {
				status, err := bridge.RunPython(jvm.Config{Options: []string{"-Dkey=right"}}, []string{"-c", program, argument})
				require.NoError(t, err)
				assert.Equal(t, want, status)
			})
		})
	}
}
