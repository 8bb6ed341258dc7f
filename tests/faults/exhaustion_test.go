package faults

import (
	"fmt"
	"maps"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

const (
	smallHeap = "-Xmx32m"
	// With its limit, JDK 25's G1 goes on throwing for a while after the heap has been emptied.
	noLimit = "-XX:-UseGCOverheadLimit"
	goesOn  = "cleanup goes on"
)

func TestExhaustionIsAnOrdinaryError(t *testing.T) {
	says := map[string][]string{
		"Exhaustion.pythonMemory":         {"[MemoryError]", goesOn},
		"exhaustion.python_memory":        {"MemoryError", goesOn},
		"Exhaustion.javaHeapUnderPython":  {"[OutOfMemoryError]", "[the Java heap has no room]", goesOn},
		"exhaustion.java_heap":            {"{'MemoryError'}", goesOn},
		"Exhaustion.fullHeap":             {"some fail", goesOn},
		"exhaustion.full_heap":            {"{'MemoryError'} 0", goesOn},
		"Exhaustion.javaStackUnderPython": {"[StackOverflowError]", goesOn},
		"Exhaustion.nearlyFullStack":      {goesOn},
		"Exhaustion.recursion":            {"usable", "usable", goesOn},
		"exhaustion.recursion":            {"{True}", "{True}", goesOn},
		"exhaustion.endless_values":       {"{True}", "{'StackOverflowError'}"},
		"Exhaustion.destructorRaises":     {"['closed', 'abandoned']", goesOn},
	}
	each(t, slices.Sorted(maps.Keys(says)), func(t *testing.T, name string) {
		command := program(t, name)
		if strings.Contains(strings.ToLower(name), "heap") {
			command.Env = append(command.Env, "JAVA_TOOL_OPTIONS="+smallHeap+" "+noLimit)
		}
		expect(t, command, 0, says[name]...)
	})
}

func TestExhaustionIsAnOrdinaryErrorInGo(t *testing.T) {
	t.Parallel()
	expect(t, golang(t, func(vm *jvm.VM) {
		module := must(py.Import("exhaustion"))
		fails := func(word string, err error) {
			if !strings.Contains(fmt.Sprint(err), word) {
				fmt.Printf("> no %s: %v\n", word, err)
			}
		}
		// These come first, while nothing that an error needs has been looked up.
		const signature = "(Ljava/util/function/Supplier;)Ljava/lang/Object;"
		apply := must(py.Eval("lambda function: function()"))
		var viaJava, viaPython func() (any, error)
		viaJava = func() (any, error) { return vm.CallStatic("Exhaustion", "call", signature, viaJava) }
		viaPython = func() (any, error) { return apply.Call(viaPython) }
		_, err := viaJava()
		fails("StackOverflowError", err)
		_, err = viaPython()
		fails("RecursionError", err)

		for name, word := range map[string]string{
			"allocate": "MemoryError", "allocate_in_java": "OutOfMemoryError", "overflow_in_java": "StackOverflowError",
			"pure": "RecursionError", "through_map": "RecursionError", "in_compiled_code": "RecursionError",
		} {
			_, err := module.CallMethod(name)
			fails(word, err)
		}
		_, err = vm.CallStatic("Exhaustion", "overflow", "()I")
		fails("StackOverflowError", err)
		_, err = vm.CallStatic("Exhaustion", "take", "([B)V", make([]byte, 48<<20))
		fails("OutOfMemoryError", err)

		// The panic crosses Python, Go and Java on its way out.
		_, err = vm.CallStatic("Exhaustion", "call", signature, func() (any, error) {
			return apply.Call(func() int { return []int{}[len(signature)] })
		})
		fails("index out of range", err)

		must(vm.CallStatic("Exhaustion", "empty", "()V"))
		empty := must(vm.Method("Exhaustion", "empty", "()V"))
		must(vm.CallStatic("Exhaustion", "fill", "()V"))
		_, err = vm.New("java.lang.StringBuilder", "(I)V", 1000)
		fails("OutOfMemoryError", err)
		must(empty.Call())

		go func() {
			for { // Go's errors hold exceptions, and those their frames
				runtime.GC()
				time.Sleep(50 * time.Millisecond)
			}
		}()
		must(vm.CallStatic("Exhaustion", "cleanupGoesOn", "()V"))
	}, smallHeap, noLimit), 0, goesOn)
}

func TestADestructorThatBlocksIsReportedWithItsStack(t *testing.T) {
	t.Parallel()
	command := java(t, "Exhaustion.destructorBlocks", "-DPyObject.cleanup=thread")
	process := testenv.Start(t, command)
	require.True(t, process.Await("unblock.wait()"))
	testenv.WriteFile(t, filepath.Join(command.Dir, "reported"), "")
	result := process.Wait()
	ended(t, result, 0, goesOn)
	assert.Regexp(t, `a destructor has held up cleanup on thread "PyObject-clean.*\n +File ".*exhaustion.py", line \d+, in __del__`, result.Stderr)
	assert.Equal(t, 1, strings.Count(result.Stderr, "held up cleanup"))
}
