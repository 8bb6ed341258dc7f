package faults

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

var childrenSay = []string{
	"Java's child 5", "Java's broken pipe", "Python's child 6 7", "Python's broken pipe", "Python's broken pipe",
	"handlers True lacking SA_ONSTACK []",
}

func TestChildrenAndBrokenPipesAreOrdinary(t *testing.T) {
	each(t, []string{"Signals.childrenOfBoth", "signals.children_of_both"},
		func(t *testing.T, name string) { expect(t, program(t, name), 0, childrenSay...) })
}

func TestChildrenAndBrokenPipesAreOrdinaryBesideGoroutines(t *testing.T) {
	t.Parallel()
	expect(t, golang(t, func(vm *jvm.VM) {
		for range 2 {
			go func() {
				for { // collecting makes Go preempt its threads with signals
					runtime.GC()
				}
			}()
		}
		must(vm.CallStatic("Signals", "childrenOfBoth", "()V"))
		reader, writer, err := os.Pipe()
		check(errors.Join(err, reader.Close()))
		_, err = writer.WriteString("x")
		fmt.Println(">", exec.Command("sh", "-c", "exit 4").Run(), errors.Is(err, syscall.EPIPE))
	}), 0, append(childrenSay[:len(childrenSay):len(childrenSay)], "exit status 4 true")...)
}

func TestFaulthandlerLeavesNullChecksAlone(t *testing.T) {
	each(t, []string{"signals.faulthandler_before_jvm", "signals.faulthandler_after_jvm", "Signals.faulthandler"}, func(t *testing.T, name string) {
		command := program(t, name)
		command.Env = append(command.Env, "PYTHONFAULTHANDLER=1", "PYTHONDEVMODE=1")
		hasJVM := map[bool]string{true: "False", false: "True"}[strings.Contains(name, "before")]
		assert.NotContains(t, expect(t, command, 0, hasJVM+" True", "3").Stderr, "Fatal")
	})
}

// signalled starts a program, and sends it a signal once it is ready.
func signalled(t *testing.T, c testenv.Command, number syscall.Signal) *child.Process {
	process := testenv.Start(t, c)
	if !process.Await("> ready") {
		t.Fatal(process.Wait())
	}
	require.NoError(t, process.Signal(number))
	return process
}

func TestSignalsBelongToAPythonMainProgram(t *testing.T) {
	each(t, []string{"signals.sleeps", "signals.spins", "signals.waits_in_java"}, func(t *testing.T, name string) {
		run := func(number syscall.Signal) testenv.Result {
			command := python(t, name)
			process := signalled(t, command, number)
			testenv.WriteFile(t, filepath.Join(command.Dir, "signalled"), "") // which ends the call into Java
			return process.Wait()
		}
		ended(t, run(syscall.SIGINT), 0, "ready", "KeyboardInterrupt", "finally", "shutdown hook")
		ended(t, run(syscall.SIGTERM), 9, "ready", "finally", "shutdown hook")
	})
}

func TestUnhandledSignalsEndAPythonMainProgram(t *testing.T) {
	t.Parallel()
	for _, number := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		ended(t, signalled(t, python(t, "signals.unhandled"), number).Wait(), 128+int(number), "ready")
	}
}

func TestSignalsBelongToAJavaMainProgram(t *testing.T) {
	t.Parallel()
	for _, number := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		ended(t, signalled(t, java(t, "Signals.waitInPython"), number).Wait(), 128+int(number), "ready", "shutdown hook")
	}
}

func TestHundredsOfBusyThreadsDoNotSpoilAShutdown(t *testing.T) {
	t.Parallel()
	ended(t, signalled(t, java(t, "Signals.crowd"), syscall.SIGTERM).Wait(), 128+int(syscall.SIGTERM), "ready", "shutdown hook", "atexit")
}

func TestSignalsBelongToAGoMainProgram(t *testing.T) {
	t.Parallel()
	command := golang(t, func(*jvm.VM) {
		signals := make(chan os.Signal, 1)
		signal.Notify(signals, syscall.SIGINT)
		// asyncio and others import signal, which must not take the handler over.
		go func() { check(py.Exec("import signals; signals.unhandled()")) }()
		fmt.Println(">", <-signals)
	})
	ended(t, signalled(t, command, syscall.SIGINT).Wait(), 0, "ready", "interrupt")
}

func TestQuitDumpsAllThreeRuntimesInADeadlock(t *testing.T) {
	each(t, []string{"Signals.deadlock", "signals.deadlock"}, func(t *testing.T, name string) {
		command := program(t, name)
		command.Env = append(command.Env, "PYTHON_GIL=1", "_JAVA_OPTIONS=-XX:-DisplayVMOutputToStderr") // as for any user
		process := signalled(t, command, syscall.SIGQUIT)
		if !process.Await("=== end of gojpy dump ===") || !process.Await(`"VM Thread"`) {
			t.Fatal(process.Wait())
		}
		process.Kill()
		result := process.Wait()
		assert.Equal(t, syscall.SIGKILL, result.Signal, "the program goes on after a dump")
		assert.Regexp(t, `(?s)"holder".*Semaphore.acquireUninterruptibly`, result.Stdout)
		assert.Regexp(t, `(?s)=== gojpy dump ===\n--- GIL ---\n.*thread "holder" \(tid \d+\) holds the GIL`+
			`.*--- Python ---.* in keep_the_gil\n.*--- Go ---\ngoroutine `, result.Stderr)
		assert.Equal(t, 1, strings.Count(result.Stderr, "=== gojpy dump ==="))
	})
}
