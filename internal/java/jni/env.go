package jni

/*
#include <stdlib.h>
#include <string.h>
#include "glue.h"
*/
import "C"

import (
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
)

// Env is a JNIEnv*.
type Env uintptr

// Ref is a jobject: a local, global or weak reference. Zero is null.
type Ref = abi.Ref

// Method is a jmethodID.
type Method uintptr

// Field is a jfieldID.
type Field uintptr

// op calls the function at an index of the table.
func (e Env) op(index C.int, a, b, c uintptr) uintptr {
	return uintptr(C.gojni_op(C.uintptr_t(e), index, C.uintptr_t(a), C.uintptr_t(b), C.uintptr_t(c), 0))
}

func (e Env) refOp(index C.int, r Ref) Ref { return Ref(e.op(index, uintptr(r), 0, 0)) }

func (e Env) test(index C.int, a, b Ref) bool {
	return uint8(e.op(index, uintptr(a), uintptr(b), 0)) != 0
}

func succeeded(status uintptr) bool { return int32(status) == 0 }

// address is for C's memory only.
func address(text *C.char) uintptr { return uintptr(unsafe.Pointer(text)) }

// FindClass finds and initialises a class by a name such as "java/lang/String" or "[I".
func (e Env) FindClass(name string) Ref {
	text := cName(name)
	defer free(text)
	return Ref(e.op(C.GOJNI_FindClass, address(text), 0, 0))
}

// DefineClass defines a class from the bytes of its class file. A zero loader is the bootstrap loader.
func (e Env) DefineClass(name string, loader Ref, file []byte) Ref {
	text, data := cName(name), C.CBytes(file)
	defer free(text)
	defer C.free(data)
	return Ref(C.gojni_op(C.uintptr_t(e), C.GOJNI_DefineClass,
		C.uintptr_t(address(text)), C.uintptr_t(loader), C.uintptr_t(uintptr(data)), C.uintptr_t(len(file))))
}

func (e Env) member(index C.int, class Ref, name, descriptor string) uintptr {
	nameText, descriptorText := cName(name), cName(descriptor)
	defer free(nameText)
	defer free(descriptorText)
	return e.op(index, uintptr(class), address(nameText), address(descriptorText))
}

// MethodID is GetMethodID. A constructor is named "<init>".
func (e Env) MethodID(class Ref, name, signature string) Method {
	return Method(e.member(C.GOJNI_GetMethodID, class, name, signature))
}

// StaticMethodID is GetStaticMethodID.
func (e Env) StaticMethodID(class Ref, name, signature string) Method {
	return Method(e.member(C.GOJNI_GetStaticMethodID, class, name, signature))
}

// FieldID is GetFieldID.
func (e Env) FieldID(class Ref, name, descriptor string) Field {
	return Field(e.member(C.GOJNI_GetFieldID, class, name, descriptor))
}

// StaticFieldID is GetStaticFieldID.
func (e Env) StaticFieldID(class Ref, name, descriptor string) Field {
	return Field(e.member(C.GOJNI_GetStaticFieldID, class, name, descriptor))
}

// FromReflectedMethod returns the ID of a reflected Method or Constructor, and initialises its class.
func (e Env) FromReflectedMethod(method Ref) Method {
	return Method(e.refOp(C.GOJNI_FromReflectedMethod, method))
}

// FromReflectedField returns the ID of a reflected Field, and initialises its class.
func (e Env) FromReflectedField(field Ref) Field {
	return Field(e.refOp(C.GOJNI_FromReflectedField, field))
}

// ToReflectedMethod returns the reflected Method or Constructor.
func (e Env) ToReflectedMethod(class Ref, method Method, static bool) Ref {
	return Ref(e.op(C.GOJNI_ToReflectedMethod, uintptr(class), uintptr(method), uintptr(Bool(static))))
}

// ToReflectedField returns the reflected Field.
func (e Env) ToReflectedField(class Ref, field Field, static bool) Ref {
	return Ref(e.op(C.GOJNI_ToReflectedField, uintptr(class), uintptr(field), uintptr(Bool(static))))
}

// AllocObject makes an instance without running a constructor.
func (e Env) AllocObject(class Ref) Ref { return e.refOp(C.GOJNI_AllocObject, class) }

// GetObjectClass returns the class of an object, which must not be null.
func (e Env) GetObjectClass(object Ref) Ref { return e.refOp(C.GOJNI_GetObjectClass, object) }

// GetSuperclass returns null for Object, interfaces and primitive types.
func (e Env) GetSuperclass(class Ref) Ref { return e.refOp(C.GOJNI_GetSuperclass, class) }

// IsSameObject is Java's ==.
func (e Env) IsSameObject(a, b Ref) bool { return e.test(C.GOJNI_IsSameObject, a, b) }

// IsInstanceOf is Java's instanceof, except that null is an instance of every class.
func (e Env) IsInstanceOf(object, class Ref) bool { return e.test(C.GOJNI_IsInstanceOf, object, class) }

// IsAssignableFrom reports whether an instance of sub can be cast to super.
func (e Env) IsAssignableFrom(sub, super Ref) bool {
	return e.test(C.GOJNI_IsAssignableFrom, sub, super)
}

// NewGlobalRef returns a reference that every thread may use until DeleteGlobalRef.
func (e Env) NewGlobalRef(r Ref) Ref { return e.refOp(C.GOJNI_NewGlobalRef, r) }

// DeleteGlobalRef releases a global reference.
func (e Env) DeleteGlobalRef(r Ref) { e.refOp(C.GOJNI_DeleteGlobalRef, r) }

// DeleteGlobalRef releases a global reference from any goroutine. It does nothing when no JVM runs.
func DeleteGlobalRef(r Ref) { C.gojni_delete_global(C.uintptr_t(r)) }

// NewWeakGlobalRef returns a global reference that does not keep its object alive.
func (e Env) NewWeakGlobalRef(r Ref) Ref { return e.refOp(C.GOJNI_NewWeakGlobalRef, r) }

// DeleteWeakGlobalRef releases a weak reference.
func (e Env) DeleteWeakGlobalRef(r Ref) { e.refOp(C.GOJNI_DeleteWeakGlobalRef, r) }

// NewLocalRef returns a reference in the current frame, or null for a weak reference whose object is gone.
func (e Env) NewLocalRef(r Ref) Ref { return e.refOp(C.GOJNI_NewLocalRef, r) }

// DeleteLocalRef releases a local reference before its frame ends.
func (e Env) DeleteLocalRef(r Ref) { e.refOp(C.GOJNI_DeleteLocalRef, r) }

// EnsureLocalCapacity makes room for count more local references.
func (e Env) EnsureLocalCapacity(count int) (ok bool) {
	return succeeded(e.op(C.GOJNI_EnsureLocalCapacity, uintptr(count), 0, 0))
}

// PushLocalFrame opens a frame with room for capacity local references.
func (e Env) PushLocalFrame(capacity int) (ok bool) {
	return succeeded(e.op(C.GOJNI_PushLocalFrame, uintptr(capacity), 0, 0))
}

// PopLocalFrame closes a frame, and returns keep, which may be null, as a reference in the outer one.
func (e Env) PopLocalFrame(keep Ref) Ref { return e.refOp(C.GOJNI_PopLocalFrame, keep) }

// ExceptionCheck reports whether an exception is pending.
func (e Env) ExceptionCheck() bool { return e.test(C.GOJNI_ExceptionCheck, 0, 0) }

// TakeException is ExceptionOccurred and ExceptionClear. It returns null when nothing was pending.
func (e Env) TakeException() Ref { return Ref(C.gojni_take_exception(C.uintptr_t(e))) }

// Throw makes throwable the pending exception.
func (e Env) Throw(throwable Ref) { e.refOp(C.GOJNI_Throw, throwable) }

// ThrowNew makes a new instance of class the pending exception. The message arrives as NewString's would.
func (e Env) ThrowNew(class Ref, message string) {
	text := cName(message)
	defer free(text)
	e.op(C.GOJNI_ThrowNew, uintptr(class), address(text), 0)
}

// Native pairs a native method with the C function that implements it.
type Native struct {
	Name, Signature string
	Function        unsafe.Pointer
}

// RegisterNatives binds native methods of class.
func (e Env) RegisterNatives(class Ref, natives []Native) (ok bool) {
	entry := (*C.JNINativeMethod)(C.malloc(C.sizeof_JNINativeMethod))
	C.memset(unsafe.Pointer(entry), 0, C.sizeof_JNINativeMethod) // the write barrier reads the old pointers
	defer C.free(unsafe.Pointer(entry))
	for _, native := range natives {
		name, signature := cName(native.Name), cName(native.Signature)
		entry.name, entry.signature, entry.fnPtr = name, signature, native.Function
		status := e.op(C.GOJNI_RegisterNatives, uintptr(class), uintptr(unsafe.Pointer(entry)), 1)
		free(name)
		free(signature)
		if !succeeded(status) {
			return false
		}
	}
	return true
}
