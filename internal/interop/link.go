package interop

// #include "warm/interop.h"
import "C"
import (
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
)

// routines is the Java half of the border.
type routines struct {
	runtimeException, outOfMemory, stackOverflow jni.Ref

	id, byID, className, find, describe, classify, members, functionShape   jni.Routine
	newHandle, newResult, newFunction, describeError, pin, beginRun, endRun jni.Routine
	valueOf                                                                 [len(abi.Primitives)]jni.Routine
}

// Link binds the natives for calls and closes, and looks the routines up. If l has no error by then, it
// calls last, which may use l too, and then opens the border.
func (b *Border) Link(l *jni.Linker, last func()) error {
	const object, text, buffer = jni.ObjectType, jni.StringType, jni.BufferType
	j, types, member := &b.java, l.Class("org/jpy/Types"), l.Class("org/jpy/Member")
	run, protocols := l.Class("org/jpy/Run"), l.Class("org/jpy/Protocols")
	l.AttachWithLoaderOf(types) // in a server that is the application's, of which the system's knows nothing
	j.runtimeException = l.Class("java/lang/RuntimeException")
	j.outOfMemory, j.stackOverflow = l.Class("java/lang/OutOfMemoryError"), l.Class("java/lang/StackOverflowError")
	j.byID, j.className = l.Routine(types, "byId", "(I)Ljava/lang/Class;"), l.Routine(types, "name", "(I)"+text)
	j.find, j.describe = l.Routine(types, "find", "("+text+")I"), l.Routine(types, "describe", "(I)[I")
	j.id = l.Routine(types, "id", "(Ljava/lang/Class;)I")
	j.classify = l.Routine(types, "classify", "("+object+"Z)J")
	j.members, j.functionShape = l.Routine(member, "list", "(I)["+object), l.Routine(member, "functionShape", "(I)I")
	j.newHandle = l.Routine(l.Class("org/jpy/PyObject"), "<init>", "(JI)V")
	j.newResult = l.Routine(j.newHandle.Class, "result", "(JI)Lorg/jpy/PyObject;")
	j.newFunction = l.Routine(l.Class("org/jpy/PyProxyHandler"), "function", "(Lorg/jpy/PyObject;I)"+object)
	j.describeError = l.Routine(l.Class("org/jpy/Errors"), "describe", "(Ljava/lang/Throwable;Z)["+object)
	j.pin = l.Routine(protocols, "pin", "("+buffer+"JIZ)"+buffer)
	j.beginRun, j.endRun = l.Routine(run, "begin", "(IJJ)V"), l.Routine(run, "end", "()V")
	C.interop.proxy_class = C.uintptr_t(l.Class("java/lang/reflect/Proxy"))
	for i, name := range []string{"Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double", "String"} {
		class := l.Class("java/lang/" + name)
		C.interop.scalar_classes[i] = C.uintptr_t(class)
		if i < len(abi.Primitives) && l.Err == nil {
			letter := abi.Primitives[i : i+1]
			C.interop.scalar_fields[i] = fieldOf(l, class, "value", letter)
			j.valueOf[i] = l.Routine(class, "valueOf", "("+letter+")Ljava/lang/"+name+";")
		}
	}
	strings, buffers := jni.Ref(C.interop.scalar_classes[len(abi.Primitives)]), l.Class("java/nio/ByteBuffer")
	C.interop.string_value, C.interop.string_coder = fieldOf(l, strings, "value", "[B"), fieldOf(l, strings, "coder", "B")
	C.interop.buffer_position, C.interop.buffer_limit = fieldOf(l, buffers, "position", "I"), fieldOf(l, buffers, "limit", "I")
	C.interop.buffer_read_only = fieldOf(l, buffers, "isReadOnly", "Z")
	C.interop.from_latin1 = fixedPlan(l.Routine(strings, "<init>", "([BI)V"), jni.Constructor, 'L', abi.ClassString)
	C.interop.classify = fixedPlan(j.classify, jni.Static, 'J', 0)
	C.interop.text = fixedPlan(l.Routine(protocols, "text", "("+object+")"+text), jni.Static, 'L', abi.ClassString)
	C.interop.hash = fixedPlan(l.Routine(protocols, "hash", "("+object+")I"), jni.Static, 'I', abi.ClassPrimitives+rules.Place('I'))
	C.interop.equal = fixedPlan(l.Routine(protocols, "equal", "("+object+object+")Z"), jni.Static, 'Z', abi.ClassPrimitives+rules.Place('Z'))
	l.Bind(l.Class("org/jpy/Natives"),
		jni.Native{Name: "invoke0", Signature: "(J[" + object + ")" + object, Function: C.interop_invoke},
		jni.Native{Name: "release0", Signature: "(JI)V", Function: C.interop_release})
	if l.Err == nil {
		last()
	}
	b.linked.Store(l.Err == nil)
	return l.Err
}

func fieldOf(l *jni.Linker, class jni.Ref, name, signature string) (id C.uintptr_t) {
	if l.Err == nil {
		id = C.uintptr_t(l.Env.FieldID(class, name, signature))
		l.Check(id != 0, "the field "+name)
	}
	return id
}

// fixedPlan lets C call one of the bridge's own routines.
func fixedPlan(r jni.Routine, how jni.How, result byte, resultClass int) C.interop_plan {
	return C.interop_plan{
		target: C.uintptr_t(r.Class), method: C.uintptr_t(r.ID), how: C.int32_t(how), result: C.char(result), result_class: C.int32_t(resultClass),
	}
}

// Linked reports whether the JVM runs with the natives bound.
func (b *Border) Linked() bool { return b.linked.Load() }

// Unlink refuses further calls into a JVM that is being destroyed.
func (b *Border) Unlink() {
	b.linked.Store(false)
	atomic.StoreInt32((*int32)(&C.interop.dead), 1)
}

// Abandon follows Unlink. It gives the operations under way a moment to end, and leaves the rest stuck for good.
func (b *Border) Abandon() {
	for deadline := time.Now().Add(time.Second); b.openScopes.Load() > 0 && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	b.javaGone.Store(true)
}

// ThrowRuntime leaves a RuntimeException pending in Java.
func (b *Border) ThrowRuntime(env jni.Env, message string) {
	env.ThrowNew(b.java.runtimeException, message)
}

// Box leaves a Java exception pending if it fails.
func (b *Border) Box(env jni.Env, letter byte, value jni.Value) jni.Ref {
	boxed, _ := b.boxer(letter).Call(env, value)
	return boxed.Ref()
}

func (b *Border) boxer(letter byte) *jni.Routine { return &b.java.valueOf[rules.Place(letter)] }

// Static names a method that is looked up on first use, which spares every start the loading of its class.
type Static struct{ Class, Name, Signature string }

// CallStatic leaves a Java exception pending if it fails.
func (b *Border) CallStatic(env jni.Env, method Static, args ...jni.Value) (jni.Value, bool) {
	if r, ok := b.later.load(method); ok {
		return r.Call(env, args...)
	}
	// FindClass may not see a jar that is off the class path.
	name := env.NewString(method.Class)
	if name == 0 {
		return 0, false
	}
	id, ok := b.java.find.Call(env, jni.Value(name))
	if env.DeleteLocalRef(name); !ok {
		return 0, false
	}
	if c := b.loadClass(env, int32(id)); c != nil {
		if r, ok := env.Routine(c.Ref, method.Name, method.Signature); ok {
			return b.later.keep(method, &r).Call(env, args...)
		}
	}
	return 0, false
}
