package interop

// #include "warm/interop.h"
import "C"

import (
	"math"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

func (s scope) newArray(item *class, length int) (jni.Ref, bool) {
	var array jni.Ref
	switch {
	case length > math.MaxInt32:
		return 0, cpy.Raise(cpy.OverflowError, "a Java array cannot hold %d items", length) != 0
	case item.Primitive():
		array = s.NewArray(item.Letter, length)
	default:
		s.outside(func() { array = s.NewObjectArray(item.Ref, length) }) // it initialises the class
	}
	return array, array != 0 || s.exhausted()
}

// toArray copies a sequence.
func (s scope) toArray(p cpy.Ptr, item *class) (jni.Ref, bool) {
	if item.Primitive() && !s.complete(p, item.Letter) {
		return 0, false
	}
	if item.Primitive() && p.HasBuffer() {
		if buffer, ok := p.Buffer(false); ok {
			defer buffer.Release()
			if shape := shapeOf(buffer); shape.Matches(item.Letter) || shape.Converts(item.Letter) && !rules.Integral(item.Letter) && item.Letter != 'Z' {
				return s.copyBuffer(buffer, item)
			}
		}
		cpy.ClearError()
	}
	if !p.IsSequence() {
		return 0, cpy.Raise(cpy.ValueError, "cannot convert a Python '%s' to a Java array of type '%s'", p.TypeName(), item.Name) != 0
	}
	return s.arrayOf(cpy.Ptr(C.PySequence_Tuple(C.pyobj(p))), item)
}

// arrayOf takes over a tuple.
func (s scope) arrayOf(tuple cpy.Ptr, item *class) (jni.Ref, bool) {
	if tuple == 0 {
		return 0, false
	}
	defer tuple.Release()
	count := C.size_t(C.PyTuple_Size(C.pyobj(tuple)))
	if !s.PushLocalFrame(localRoom) { // arrays may nest 255 deep
		return 0, s.raise() != 0
	}
	array, ok := s.newArray(item, int(count))
	for at := C.size_t(0); ok && at < count; at++ {
		if at = C.interop_fill(C.uintptr_t(s.Env), C.uintptr_t(array), C.pyobj(tuple), at, count, C.int(item.ID)); at < count {
			value, converted := s.toValue(cpy.Ptr(C.PyTuple_GetItem(C.pyobj(tuple), C.ssize_t(at))), item)
			ok = converted && s.store(array, int(at), value, item)
		}
	}
	if !ok {
		array = 0
	}
	return s.PopLocalFrame(array), ok
}

func (s scope) store(array jni.Ref, index int, value jni.Value, item *class) (ok bool) {
	if item.Primitive() {
		ok = s.SetRegion(item.Letter, array, index, 1, unsafe.Pointer(&value))
	} else {
		ok = s.SetElement(array, index, value.Ref())
		s.DeleteLocalRef(value.Ref())
	}
	return ok || s.raise() != 0
}

func (s scope) load(array jni.Ref, index int, item *class) cpy.Ptr {
	var value jni.Value
	if item.Primitive() {
		s.GetRegion(item.Letter, array, index, 1, unsafe.Pointer(&value))
		return s.fromValue(value, item)
	}
	ref, _ := s.GetElement(array, index)
	defer s.DeleteLocalRef(ref)
	return s.toPython(ref, item)
}

// makeArray takes an item type, and a length or a sequence.
func (s scope) makeArray(args []cpy.Ptr) cpy.Ptr {
	item := s.classOfType(args[0])
	var (
		array jni.Ref
		ok    bool
	)
	if length := args[1].Classify(); length.Kind == abi.KindInt {
		array, ok = s.newArray(item, int(length.Bits))
	} else {
		array, ok = s.toArray(args[1], item)
	}
	if !ok {
		return 0
	}
	return s.toPython(array, s.class(abi.ClassObject))
}

// openArray returns a zero reference if it fails.
func (s scope) openArray(p cpy.Ptr) (array jni.Ref, item *class, length int) {
	array, c := s.unwrap(p)
	if array == 0 || c.Item == nil {
		return jni.Ref(cpy.Raise(cpy.TypeError, "a '%s' is not a Java array", p.TypeName())), nil, 0
	}
	return array, c.Item, s.ArrayLength(array)
}

func (s scope) arrayLength(args []cpy.Ptr) cpy.Ptr {
	array, _, length := s.openArray(args[0])
	if array == 0 {
		return 0
	}
	return cpy.Int(length)
}

// arrayItem takes an array and an int, and to write also a value.
func (s scope) arrayItem(args []cpy.Ptr) cpy.Ptr {
	array, item, length := s.openArray(args[0])
	if array == 0 {
		return 0
	}
	index, writing := args[1].Classify(), len(args) > 2
	if index.Bits < 0 {
		index.Bits += int64(length)
	}
	switch inside := index.Kind != abi.KindBigInt && (rules.Span{High: int64(length) - 1}).Has(index.Bits); {
	case !inside && writing:
		return cpy.Raise(cpy.RuntimeError, "java.lang.ArrayIndexOutOfBoundsException: the array has length %d", length)
	case !inside:
		return cpy.Raise(cpy.IndexError, "Java array index out of bounds")
	case !writing:
		return s.load(array, int(index.Bits), item)
	}
	if value, ok := s.assign(args[2], item, cpy.None); ok && s.store(array, int(index.Bits), value, item) {
		return cpy.None.Retain()
	}
	return 0
}
