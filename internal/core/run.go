package core

// #include <stdlib.h>
// #include "core.h"
import "C"

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/settings"
)

// run is the bridge's share of one life of the interpreter. Its Python objects are never
// released, since destructors may call Java to the very end.
type run struct {
	number uint32
	jtype  cpy.Ptr

	// The jpy package hands these over as it is imported.
	host, types, errors, intern cpy.Ptr
	registered                  atomic.Bool

	pythonTypes sync.Map // *class → cpy.Ptr
	variants    table[*variant]
	sets        table[*overloads]
	plans       table[*C.core_plan]
	constants   table[jni.Ref]
}

var (
	current  atomic.Pointer[run]
	adopting bool // the jpy package is importing us, not we it
)

// table numbers the things that Python refers to.
type table[T any] struct {
	sync.RWMutex
	items []T
}

func (t *table[T]) add(item T) int {
	t.Lock()
	defer t.Unlock()
	t.items = append(t.items, item)
	return len(t.items) - 1
}

func (t *table[T]) all() []T {
	t.RLock()
	defer t.RUnlock()
	return t.items
}

// guest is the interp.Guest.
type guest struct{}

func init() { interp.SetGuest(guest{}) }

var jtypeName = C.CString("jpy.JType")

// Begin makes the built-in module and imports jpy.
func (guest) Begin(number uint32) bool {
	r := &run{number: number, jtype: cpy.Ptr(C.core_new_type(jtypeName, 0, false))}
	C.core.constructor_name = C.pyobj(cpy.Str("__jinit__").Intern())
	if r.jtype == 0 || C.core.constructor_name == 0 || !C.core_make_method_types() {
		return false
	}
	current.Store(r)
	spread(interp.Settings())
	if !r.fillModule() {
		return false
	}
	if adopting {
		return true
	}
	dir, err := assets.PythonDir()
	if err != nil {
		return cpy.Raise(cpy.RuntimeError, "%v", err) != 0
	}
	sys := cpy.AddModule("sys")
	defer sys.Release()
	path := sys.Attr("path")
	defer path.Release()
	return path.Call("insert", cpy.Int(0), cpy.Str(dir)).Discard() && cpy.Import("jpy").Discard()
}

// register takes the modules that Go and Java call: _host, _types and _errors; then sys.intern
// and the dict of translations.
func (r *run) register(args []cpy.Ptr) cpy.Ptr {
	if r.registered.Load() {
		return cpy.Raise(cpy.RuntimeError, "jpy cannot be imported twice in one interpreter")
	}
	r.host, r.types, r.errors, r.intern = args[0].Retain(), args[1].Retain(), args[2].Retain(), args[3].Retain()
	C.core.translations = C.pyobj(args[4].Retain())
	r.registered.Store(true)
	return outcome(announce())
}

// announcing orders what Java is told of runs.
var announcing sync.Mutex

// announce opens the run to Java, once both are ready.
func announce() error {
	announcing.Lock()
	defer announcing.Unlock()
	r := current.Load()
	if r == nil || !r.registered.Load() || !linked.Load() {
		return nil
	}
	return inJava(func(env jni.Env) bool {
		return java.beginRun.do(env, jni.Value(r.number), jni.Value(r.host), jni.Value(r.intern))
	})
}

// spread tells C and Java of the settings that they act on.
func spread(s settings.Settings) {
	atomic.StoreInt32((*int32)(&C.core.hold), int32(jni.Bool(s.HoldGIL)))
	onInit := s.Strategy == settings.Init || s.Strategy == settings.InitThread
	_ = inJava(func(env jni.Env) bool { // without a JVM there is nobody to tell
		return java.configureRun.do(env, jni.Bool(onInit), jni.Value(s.LeakSample))
	})
}

// End frees what the run held outside Python.
func (guest) End() {
	announcing.Lock()
	defer announcing.Unlock()
	r := current.Swap(nil)
	if r == nil {
		return
	}
	for _, plan := range r.plans.all() {
		C.free(unsafe.Pointer(plan))
	}
	_ = inJava(func(env jni.Env) bool { // a JVM that has ended holds nothing
		// A translation may have given two constants one wrapper.
		for _, ref := range slices.Compact(slices.Sorted(slices.Values(r.constants.all()))) {
			env.DeleteGlobalRef(ref)
			C.cpy_count(C.cpy_self(), C.CPY_WRAPPERS, -1)
		}
		return java.endRun.do(env)
	})
}

// Worker runs the loop on a Java daemon, whose thread ends with it.
func (guest) Worker(loop func()) {
	runtime.LockOSThread()
	if linked.Load() && jni.AttachNamed("PyObject-cleanup") != 0 {
		_ = inJava(func(env jni.Env) bool { return java.nameWorker.do(env) }) // it works without a name
	}
	nameThread("PyObject-cleanup")
	loop()
}

// Notice queues the handles that Java's collector has found dead.
func (guest) Notice() {
	_ = inJava(func(env jni.Env) bool { return java.scan.do(env) }) // what a full heap hides is found later
}

// Collect runs Java's collector if that could free a Python object.
func (g guest) Collect() {
	if javaHandles() > 0 && collectJava() == nil {
		forcedJava.Add(1)
		g.Notice()
	}
}

func collectJava() error {
	return inJava(func(jni.Env) bool { return C.core_force_collection() == 0 })
}

// JavaHeap returns zeros if there is no JVM.
func (guest) JavaHeap() (used, limit int64) {
	_ = inJava(func(env jni.Env) bool {
		inUse, ok := java.heapUsed.call(env)
		if ok {
			var most jni.Value
			most, ok = java.heapLimit.call(env)
			used, limit = int64(inUse), int64(most)
		}
		return ok
	})
	return used, limit
}

// scope is the right to use both runtimes on this thread: the GIL is held and a local frame is open.
type scope struct {
	jni.Env
	*run
}

// withJava runs f for a caller that holds the GIL. It starts the JVM if need be.
func withJava(f func(scope) cpy.Ptr) cpy.Ptr {
	if !linked.Load() {
		var err error
		cpy.WithoutGIL(func() { err = startJavaForPython(nil) })
		if err != nil {
			return raiseNoJVM(err)
		}
	}
	openScopes.Add(1)
	defer openScopes.Add(-1)
	if !linked.Load() {
		return raiseNoJVM(jni.ErrDestroyed)
	}
	env := jni.Current()
	if env == 0 {
		return raiseNoJVM(jni.ErrNotRunning)
	}
	return framed(env, f)
}

func framed(env jni.Env, f func(scope) cpy.Ptr) cpy.Ptr {
	s := scope{env, current.Load()}
	if !env.PushLocalFrame(localRoom) {
		return s.raise()
	}
	defer env.PopLocalFrame(0)
	return f(s)
}

// call runs one of the bridge's own Java methods, with the GIL.
func (s scope) call(r *routine, args ...jni.Value) (jni.Value, bool) {
	value, ok := r.call(s.Env, args...)
	if !ok {
		s.raise()
	}
	return value, ok
}

// callOutside is call for a method that may run the user's code, such as a class loader's.
func (s scope) callOutside(r *routine, args ...jni.Value) (value jni.Value, ok bool) {
	outside(func() { value, ok = r.call(s.Env, args...) })
	if !ok {
		s.raise()
	}
	return value, ok
}

// ints copies a Java int[], and deletes the reference.
func (s scope) ints(array jni.Ref) []int32 {
	defer s.DeleteLocalRef(array)
	numbers := make([]int32, s.ArrayLength(array))
	s.GetRegion('I', array, 0, len(numbers), unsafe.Pointer(unsafe.SliceData(numbers)))
	return numbers
}
