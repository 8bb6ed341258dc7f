package jni

/*
#cgo noescape gojni_region
#cgo nocallback gojni_region
#include "glue.h"
*/
import "C"

import (
	"math"
	"strings"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
)

// family returns the index of the function for kind, given that of the function for boolean.
func family(first C.int, kind byte) C.int {
	place := strings.IndexByte(abi.Primitives, kind)
	if place < 0 {
		panic("jni: " + string(rune(kind)) + " is not a primitive type")
	}
	return first + C.int(place)
}

// size narrows a length or index so that one beyond Java's range makes the JVM throw, rather than wrap.
func size(n int) C.jsize { return C.jsize(max(-1, min(n, math.MaxInt32))) }

// ArrayLength is GetArrayLength.
func (e Env) ArrayLength(array Ref) int { return int(int32(e.refOp(C.GOJNI_GetArrayLength, array))) }

// NewArray makes an array of the primitive type with the descriptor letter kind.
func (e Env) NewArray(kind byte, length int) Ref {
	return Ref(e.op(family(C.GOJNI_NewBooleanArray, kind), uintptr(size(length)), 0, 0))
}

// NewObjectArray makes an array of nulls.
func (e Env) NewObjectArray(element Ref, length int) Ref {
	return Ref(e.op(C.GOJNI_NewObjectArray, uintptr(size(length)), uintptr(element), 0))
}

// GetElement is GetObjectArrayElement.
func (e Env) GetElement(array Ref, index int) (element Ref, ok bool) {
	outcome := C.gojni_checked_op(C.uintptr_t(e), C.GOJNI_GetObjectArrayElement, C.uintptr_t(array), C.uintptr_t(size(index)), 0)
	return Ref(outcome.value), outcome.thrown == 0
}

// GlobalElement returns a global reference to an element that exists, in one crossing.
func (e Env) GlobalElement(array Ref, index int) Ref {
	return Ref(C.gojni_global_item(C.uintptr_t(e), C.uintptr_t(array), C.int(index)))
}

// ReadFields replaces each object of an Object[] by the value of its field, in one crossing.
func (e Env) ReadFields(array Ref, field Field) {
	C.gojni_read_fields(C.uintptr_t(e), C.uintptr_t(array), C.uintptr_t(field))
}

// TakeArray copies a primitive array whose items have the size of T, and deletes the local reference.
func TakeArray[T any](e Env, kind byte, array Ref) []T {
	defer e.DeleteLocalRef(array)
	items := make([]T, e.ArrayLength(array))
	e.GetRegion(kind, array, 0, len(items), unsafe.Pointer(unsafe.SliceData(items)))
	return items
}

// NewArrayOf is the reverse of TakeArray.
func NewArrayOf[T any](e Env, kind byte, items []T) Ref {
	array := e.NewArray(kind, len(items))
	if array != 0 {
		e.SetRegion(kind, array, 0, len(items), unsafe.Pointer(unsafe.SliceData(items)))
	}
	return array
}

// Strings copies a String[]. Null counts as empty.
func (e Env) Strings(array Ref) (texts []string) {
	for i := 0; array != 0 && i < e.ArrayLength(array); i++ {
		item, _ := e.GetElement(array, i)
		texts = append(texts, e.String(item))
		e.DeleteLocalRef(item)
	}
	return texts
}

// SetElement is SetObjectArrayElement.
func (e Env) SetElement(array Ref, index int, element Ref) (ok bool) {
	outcome := C.gojni_checked_op(C.uintptr_t(e), C.GOJNI_SetObjectArrayElement, C.uintptr_t(array), C.uintptr_t(size(index)), C.uintptr_t(element))
	return outcome.thrown == 0
}

// GetRegion copies count elements of a primitive array, from start on, to data.
func (e Env) GetRegion(kind byte, array Ref, start, count int, data unsafe.Pointer) (ok bool) {
	return C.gojni_region(C.uintptr_t(e), family(C.GOJNI_GetBooleanArrayRegion, kind), C.uintptr_t(array), size(start), size(count), data) != 0
}

// SetRegion copies count elements from data into a primitive array, from start on.
func (e Env) SetRegion(kind byte, array Ref, start, count int, data unsafe.Pointer) (ok bool) {
	return C.gojni_region(C.uintptr_t(e), family(C.GOJNI_SetBooleanArrayRegion, kind), C.uintptr_t(array), size(start), size(count), data) != 0
}

// NewDirectBuffer is NewDirectByteBuffer. The memory must stay in place while Java can reach the buffer,
// and capacity must fit in an int32.
func (e Env) NewDirectBuffer(data unsafe.Pointer, capacity int) Ref {
	return Ref(C.gojni_checked_op(C.uintptr_t(e), C.GOJNI_NewDirectByteBuffer, C.uintptr_t(uintptr(data)), C.uintptr_t(capacity), 0).value)
}

// DirectBufferAddress is GetDirectBufferAddress. It returns nil for anything but a direct buffer.
func (e Env) DirectBufferAddress(buffer Ref) unsafe.Pointer {
	return C.gojni_buffer_address(C.uintptr_t(e), C.uintptr_t(buffer))
}

// DirectBufferCapacity is GetDirectBufferCapacity, in elements. It returns -1 for anything but a direct buffer.
func (e Env) DirectBufferCapacity(buffer Ref) int {
	return int(e.refOp(C.GOJNI_GetDirectBufferCapacity, buffer))
}
