package faults

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

func hooksRan(t *testing.T, result testenv.Result, status int) {
	assert.Equal(t, status, result.Status, result)
	assert.ElementsMatch(t, []string{"exit handler", "shutdown hook"}, said(result), result)
	assert.Contains(t, result.Stderr, "buffered text")
}

func TestExitRunsBothHooksOnceAndKeepsTheStatus(t *testing.T) {
	each(t, []string{"Exits.exit", "Exits.exitInCallback", "exits.exit", "exits.java_exit", "exits.java_exit_on_thread"},
		func(t *testing.T, name string) { hooksRan(t, testenv.Run(t, program(t, name)), 7) })
}

func TestReturningFromMainRunsBothHooks(t *testing.T) {
	each(t, []string{"Exits.returns", "exits.add_hooks"},
		func(t *testing.T, name string) { hooksRan(t, testenv.Run(t, program(t, name)), 0) })
}

func TestGoRunsBothHooksByStoppingTheRuntimes(t *testing.T) {
	t.Parallel()
	hooksRan(t, testenv.Run(t, golang(t, func(vm *jvm.VM) {
		check(py.Exec("import exits; exits.add_hooks()"))
		check(vm.Stop())
		check(py.Stop())
		os.Exit(7)
	})), 7)
}

func TestExitWithTheGILRunsExitHandlers(t *testing.T) {
	t.Parallel()
	expect(t, java(t, "Exits.exitWithGil"), 7, "exit handler")
}

func TestBusyDaemonsDoNotHoldUpTheExit(t *testing.T) {
	each(t, []string{"Exits.exitAmidDaemons", "Exits.startDaemons", "exits.exit_amid_daemons"}, func(t *testing.T, name string) {
		status := map[bool]int{false: 3, true: 0}[name == "Exits.startDaemons"]
		assert.NotContains(t, expect(t, program(t, name), status).Stderr, "Fatal")
	})
}

func TestBusyDaemonsDoNotHoldUpGo(t *testing.T) {
	t.Parallel()
	expect(t, golang(t, func(vm *jvm.VM) {
		must(vm.CallStatic("Exits", "startDaemons", "()V"))
		os.Exit(3)
	}), 3)
}

func TestLateCallersGetAnException(t *testing.T) {
	each(t, []string{"Exits.stopAmidCalls", "exits.end_amid_calls"},
		func(t *testing.T, name string) { expect(t, program(t, name), 0, "refused") })
}
