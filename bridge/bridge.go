// Package bridge joins a JVM and CPython in one Go process, with jpy's API between them: Java
// code uses org.jpy, and Python code imports jpy. Go code uses packages jvm and py beside it.
//
// Once this package is imported, every interpreter that package py starts can import jpy.
package bridge

import (
	"github.com/gojpy/gojpy/internal/host"
	"github.com/gojpy/gojpy/internal/host/cyclepass"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/stats"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

// Config says how to start both runtimes. The zero value works.
type Config struct {
	Java jvm.Config
	// Python's Properties beat the JVM's system properties of the same names.
	Python py.Config
}

// Start starts the JVM and Python, or joins whichever of them already runs.
func Start(config Config) (*jvm.VM, error) {
	vm, err := host.Process.Start(config.Java, config.Python.Python, config.Python.Properties)
	if err == nil && config.Python.Timedeltas {
		err = py.Start(config.Python)
	}
	return vm, err
}

// StartJava starts the JVM with org.jpy first on its class path, or adds that to one that already
// runs. Python starts when Java calls PyLib.startPython, or Go calls [py.Start].
func StartJava(config jvm.Config) (*jvm.VM, error) { return host.Process.StartJava(config) }

// RunPython runs a main program as the python command does with args, and returns its exit
// status. The JVM starts, with the given configuration, when that program first needs it.
// CPython may answer sys.exit by ending the process, and then RunPython does not return.
//
// Call it from the main goroutine, locked to the first thread by an init function, so that
// signals interrupt Python's system calls.
func RunPython(java jvm.Config, args []string) (status int, err error) {
	return host.Process.RunPython(java, args)
}

// Counters holds the counts of handles, of time spent waiting for the GIL, and of forced
// collections. Its JSON names are the keys of Bridge.stats() in Java and jpy.stats() in Python.
// docs/strategies.md explains them. The fields are:
//
//	Made, Closed, Noticed, Released, Stale, Live, Backlog, PeakBacklog, Wrappers  int64
//	WaitCall, WaitReturn, WaitConstructor, WaitClose, WaitCleanup                 time.Duration
//	ForcedJava, ForcedFull, ForcedGo, ForcedPython, CyclePasses, CycleHandles     int64
//	ForcedPause, LongestForcedPause, Slowed                                       time.Duration
type Counters = stats.Snapshot

// Stats returns the counters, which add up over the life of the process. It never waits for the GIL.
func Stats() Counters { return interp.Stats() }

// Cycles counts the Handles and Wrappers that a cycle pass freed, and the JavaCollections that it
// forced. If the pass could not be run safely, Reason says why.
type Cycles = cyclepass.Freed

// CollectCycles frees loops of references that cross Java and Python, under any strategy. Python
// pauses meanwhile. Objects that Go holds count as rooted.
func CollectCycles() (Cycles, error) { return host.Process.FreeCycles() }

// LeakReport counts the live Handles and Wrappers, and lists their Types and JavaTypes, the Roots that hold
// them and the dead Loops. Note and Unseen say what could not be looked for. Its String method gives the text for people.
type LeakReport = leaks.Report

// LeakType gives the Count of live handles or wrappers for objects of one Type, and their sampled Sites.
type LeakType = leaks.Type

// LeakSite gives the Count of those sampled that were made at one Site, with one Stack, which has a line for each frame.
type LeakSite = leaks.Site

// LeakRoot gives the Count and Bytes of the objects of one Type that one Path keeps alive across the border.
// Held is "python" or "java", the heap that they are in. Growing says that the last report had fewer.
type LeakRoot = leaks.Root

// LeakLoop gives the Count of handles in dead loops that have one Path.
type LeakLoop = leaks.Loop

// Leaks runs all three collectors, and reports what remains. It stops Java and Python while it walks their heaps.
func Leaks() (LeakReport, error) { return host.Process.Leaks() }

// ToPython hands a Java object to Python. Strings and boxes become Python's own values, a
// PyObject becomes the object behind it, nil becomes None, and anything else gets a wrapper.
func ToPython(object *jvm.Object) (result *py.Object, err error) {
	err = object.Borrow(func(ref uintptr) error {
		return py.Hold(func(g *py.GIL) (err error) {
			pointer := host.Process.Border().ToPython(ref)
			if pointer == 0 {
				return pending(g)
			}
			result, err = g.Adopt(pointer)
			return err
		})
	})
	return result, err
}

// ToJava hands a Python object to Java. A wrapper gives its Java object; a bool, int, float or
// str gives a Boolean, an Integer or Long, a Double or a String; None gives nil; and anything
// else gives an org.jpy.PyObject.
func ToJava(object *py.Object) (result *jvm.Object, err error) {
	err = py.Hold(func(g *py.GIL) error {
		pointer, err := g.Retain(object)
		if err != nil {
			return err
		}
		defer cpy.Ptr(pointer).Release()
		global, ok := host.Process.Border().ToJava(pointer)
		if !ok {
			return pending(g)
		}
		vm, err := jvm.Start(jvm.Config{})
		if err == nil {
			result = vm.AdoptGlobal(global)
		}
		return err
	})
	return result, err
}

// pending returns the pending Python exception as a *py.Error, by raising it again through py.
func pending(g *py.GIL) error {
	exception, err := g.Adopt(uintptr(cpy.TakeError()))
	if err != nil {
		return err
	}
	defer exception.Close()
	module, err := py.Import("jpy._host")
	if err != nil {
		return err
	}
	defer module.Close()
	_, err = module.CallMethod("throw", exception)
	return err
}
