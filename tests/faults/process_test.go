package faults

import (
	"fmt"
	"testing"

	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

var forkSays = []string{`{"'spawn'"}`, "child 4 parent 2"}

func TestAForkedChildIsToldToSpawn(t *testing.T) {
	each(t, []string{"processes.fork", "Processes.fork"},
		func(t *testing.T, name string) { expect(t, program(t, name), 0, forkSays...) })
}

func TestAForkedChildCanBeTerminated(t *testing.T) {
	each(t, []string{"processes.fork_and_terminate", "Processes.forkAndTerminate"},
		func(t *testing.T, name string) { expect(t, program(t, name), 0, "child -15") })
}

func TestAForkedChildNeverReturnsToJava(t *testing.T) {
	t.Parallel()
	expect(t, java(t, "Processes.forkAndReturn"), 0, "child 0", "Java goes on")
}

func TestAForkedChildNeverReturnsToGo(t *testing.T) {
	t.Parallel()
	expect(t, golang(t, func(*jvm.VM) {
		check(py.Exec("import processes; processes.fork()"))
		must(py.Call[any](must(py.Eval("processes.fork_and_return"))))
		check(py.Exec("processes.plain_pool()"))
		fmt.Println("> Go goes on")
	}), 0, forkSays[0], forkSays[1], "child 0", "spawn 5", "Go goes on")
}

func TestSpawnedChildrenUseTheSameJavaAndPython(t *testing.T) {
	says := []string{"imported False", "None spawn", "4 a 'b' $c True", "5 'spawn'"}
	const property = "-Dshared=a 'b' $c"
	each(t, []string{"python", "java"}, func(t *testing.T, host string) {
		if host == "java" {
			expect(t, java(t, "Processes.pools", property), 0, says...)
		} else {
			expect(t, python(t, "processes.pools", property), 0, says...)
		}
	})
}
