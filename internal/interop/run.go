package interop

// #include <stdlib.h>
// #include "warm/interop.h"
import "C"
import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// run is the border's share of one life of the interpreter. Its Python objects are never
// released, since destructors may call Java to the very end.
type run struct {
	*Border
	number uint32
	jtype  cpy.Ptr

	// The jpy package hands these over as it is imported.
	host, types, errors, intern, thrown cpy.Ptr
	registered                          atomic.Bool

	pythonTypes   cache[*class, cpy.Ptr]
	declaredTypes cache[*class, cpy.Ptr]
	copies        cache[cpy.Ptr, *arrayCopies] // by wrapper
	variants      table[*variant]
	sets          table[*overloads]
	plans         table[*C.interop_plan]
	constants     table[jni.Ref]
}

var jtypeName = C.CString("jpy.JType")

// Begin opens a run, and puts its types and functions in the module _gojpy, beside the owner's.
// python/_gojpy.pyi describes them. Their callers check the arguments.
func (b *Border) Begin(number uint32, natives map[string]cpy.Native) bool {
	r := &run{Border: b, number: number, jtype: cpy.Ptr(C.interop_new_type(jtypeName, 0, false, false))}
	C.interop.constructor_name = C.pyobj(cpy.Str("__jinit__").Intern())
	C.interop.number_name, C.interop.wrapper_type = C.pyobj(cpy.Str("__jid__").Intern()), C.pyobj(r.jtype)
	if r.jtype == 0 || C.interop.constructor_name == 0 || C.interop.number_name == 0 || !C.interop_make_method_types() {
		return false
	}
	b.current.Store(r)
	natives["register"], natives["mark_parameter"], natives["verbosity"] = r.register, r.markParameter, b.verbosity
	natives["bind_field"] = r.bindField
	natives["diagnostics"] = func(args []cpy.Ptr) cpy.Ptr { return cpy.Int(b.Diagnostics(args[0].Classify().Bits)) }
	natives["set_metaclass"] = func(args []cpy.Ptr) cpy.Ptr {
		args[0].SetMetaclass(args[1], C.interop_create, args[2] == cpy.True)
		return cpy.None.Retain()
	}
	for name, method := range map[string]func(scope, []cpy.Ptr) cpy.Ptr{
		"find_type": scope.findType, "class_object": scope.classObject, "members": scope.listMembers,
		"overloads": scope.makeOverloads, "get_field": scope.getField, "set_field": scope.setField, "constant": scope.constant,
		"convert": scope.convert, "cast": scope.cast, "byte_buffer": scope.byteBuffer,
		"call_widely": scope.callWidely, "reflect": scope.reflect, "actual": scope.actual, "extends": scope.extends,
		"array": scope.makeArray, "length": scope.arrayLength, "item": scope.arrayItem, "watch_derived": scope.watchDerived,
	} {
		natives[name] = func(args []cpy.Ptr) cpy.Ptr {
			return b.withJava(func(s scope) cpy.Ptr { return method(s, args) })
		}
	}
	module := cpy.AddModule("_gojpy")
	defer module.Release()
	for name, native := range natives {
		if !module.SetAttr(name, cpy.Function(native)) {
			return false
		}
	}
	return module.SetAttr("Field", cpy.Ptr(C.interop_new_field_type())) && module.SetAttr("Metaclass", cpy.Ptr(C.interop_new_metaclass())) &&
		bool(C.interop_add_builtins(C.pyobj(module))) &&
		module.SetAttr("JType", r.jtype.Retain()) && module.SetAttr("JOverloadedMethod", cpy.Ptr(C.interop.overloads_type).Retain())
}

// register takes the modules that Go and Java call: _host, _types and _errors; then sys.intern,
// the dict of translations, and the classes that define the operators of objects and of arrays.
func (r *run) register(args []cpy.Ptr) cpy.Ptr {
	if r.registered.Load() {
		return cpy.Raise(cpy.RuntimeError, "jpy cannot be imported twice in one interpreter")
	}
	r.host, r.types, r.errors, r.intern = args[0].Retain(), args[1].Retain(), args[2].Retain(), args[3].Retain()
	r.thrown, C.interop.missing, C.interop.translations = r.errors.Attr("Thrown"), C.pyobj(r.types.Attr("missing")), C.pyobj(args[4].Retain())
	C.interop.document = C.pyobj(r.types.Attr("document"))
	C.interop.object_operators, C.interop.array_operators = C.pyobj(args[5].Retain()), C.pyobj(args[6].Retain())
	r.registered.Store(true)
	return Outcome(r.Announce())
}

// Announce opens the run to Java, once both are ready.
func (b *Border) Announce() error {
	b.announcing.Lock()
	defer b.announcing.Unlock()
	r := b.current.Load()
	if r == nil || !r.registered.Load() || !b.Linked() {
		return nil
	}
	return b.InJava(func(env jni.Env) bool {
		return b.java.beginRun.Do(env, jni.Value(r.number), jni.Value(r.host), jni.Value(r.intern))
	})
}

// End frees what the run held outside Python.
func (b *Border) End() {
	b.announcing.Lock()
	defer b.announcing.Unlock()
	r := b.current.Swap(nil)
	if r == nil {
		return
	}
	for _, copies := range r.copies.entries.Range {
		copies.(*arrayCopies).free()
	}
	C.interop_forget_classes()
	for _, plan := range r.plans.all() {
		C.free(unsafe.Pointer(plan))
	}
	_ = b.InJava(func(env jni.Env) bool { // a JVM that has ended holds nothing
		// A translation may have given two constants one wrapper.
		for _, ref := range slices.Compact(slices.Sorted(slices.Values(r.constants.all()))) {
			env.DeleteGlobalRef(ref)
			C.cpy_count(C.cpy_self(), C.CPY_WRAPPERS, -1)
		}
		b.weak.clear(env)
		return b.java.endRun.Do(env)
	})
}

// WrapperType returns the base type of the current run's wrappers, borrowed.
func (b *Border) WrapperType() cpy.Ptr { return b.current.Load().jtype }

// RefOf returns the place of a wrapper's global reference, which is zero until it is constructed.
func RefOf(wrapper cpy.Ptr) *jni.Ref {
	return (*jni.Ref)(unsafe.Pointer(&cpy.Body[C.interop_wrapper](wrapper).ref))
}
