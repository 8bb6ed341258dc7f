package interop

// #include <stdlib.h>
// #include "interop.h"
import "C"

import (
	"math"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// formats holds the struct module's letter for each primitive, each followed by NUL.
var formats = unsafe.Pointer(C.CString("B\x00b\x00H\x00h\x00i\x00q\x00f\x00d"))

// export is what a Py_buffer points into. For an array, the copy follows it.
type export struct {
	shape, stride C.ssize_t
	letter        byte // of the array's items; 0 if the memory is Java's own
	_             [47]byte
}

//export interopExport
func interopExport(self C.pyobj, view *C.Py_buffer, flags C.int) C.bool {
	defer cpy.Recover()
	return C.bool(active.withJava(func(s scope) cpy.Ptr {
		ref, c := s.unwrap(cpy.Ptr(self))
		var e *export
		switch {
		case ref != 0 && c.Item != nil && c.Item.Primitive():
			e = s.exportCopy(ref, c.Item.Letter, view, flags&C.PyBUF_WRITABLE != 0)
		case ref != 0 && c.Is(abi.IsByteBuffer):
			e = s.exportShared(ref, view, flags&C.PyBUF_WRITABLE != 0)
		default:
			cpy.Raise(cpy.BufferError, "the Java object has no memory to export")
		}
		if e == nil {
			return 0
		}
		view.len, view.itemsize, view.ndim, view.internal = e.shape*e.stride, e.stride, 1, unsafe.Pointer(e)
		view.format, view.shape, view.strides, view.suboffsets = nil, nil, nil, nil
		if flags&C.PyBUF_FORMAT != 0 {
			view.format = (*C.char)(unsafe.Add(formats, 2*max(0, rules.Place(e.letter))))
		}
		if flags&C.PyBUF_ND != 0 {
			view.shape = &e.shape
		}
		if flags&C.PyBUF_STRIDES == C.PyBUF_STRIDES {
			view.strides = &e.stride
		}
		view.obj = C.pyobj(cpy.Ptr(self).Retain())
		return cpy.Ptr(self)
	}) != 0)
}

// newExport is followed by room for that many bytes.
func newExport(room int) *export {
	e := (*export)(platform.Allocate(int(unsafe.Sizeof(export{})) + room))
	if e == nil {
		cpy.Raise(cpy.MemoryError, "no memory to copy a Java array of %d bytes", room)
	}
	return e
}

func (s scope) exportCopy(array jni.Ref, letter byte, view *C.Py_buffer, writable bool) *export {
	length := s.ArrayLength(array)
	e := newExport(length * rules.SizeOf(letter))
	if e != nil {
		s.Trace(abi.TraceMemory, "copying a Java array of %d items", length)
		*e = export{shape: C.ssize_t(length), stride: C.ssize_t(rules.SizeOf(letter)), letter: letter}
		view.buf, view.readonly = unsafe.Add(unsafe.Pointer(e), unsafe.Sizeof(*e)), C.int(jni.Bool(!writable))
		s.GetRegion(letter, array, 0, length, view.buf)
	}
	return e
}

// exportShared lends a direct ByteBuffer from its position to its limit. The wrapper keeps it alive.
func (s scope) exportShared(buffer jni.Ref, view *C.Py_buffer, writable bool) *export {
	if s.DirectBufferCapacity(buffer) < 0 {
		cpy.Raise(cpy.BufferError, "only a direct ByteBuffer can share its memory (use ByteBuffer.allocateDirect)")
		return nil
	}
	numbers, ok := s.call(&s.java.window, jni.Value(buffer))
	if !ok {
		return nil
	}
	window := jni.TakeArray[int32](s.Env, 'I', numbers.Ref())
	if writable && window[2] != 0 {
		cpy.Raise(cpy.BufferError, "the ByteBuffer is read-only")
		return nil
	}
	e := newExport(0)
	if e != nil {
		*e = export{shape: C.ssize_t(window[1] - window[0]), stride: 1}
		view.buf, view.readonly = unsafe.Add(s.DirectBufferAddress(buffer), window[0]), C.int(window[2])
		if view.buf == nil {
			view.buf = unsafe.Pointer(e) // an empty buffer may have no address
		}
	}
	return e
}

// interopUnexport writes a writable copy back.
//
//export interopUnexport
func interopUnexport(self C.pyobj, view *C.Py_buffer) {
	defer cpy.Recover()
	e := (*export)(view.internal)
	defer C.free(view.internal)
	if array, _ := enter(0).unwrap(cpy.Ptr(self)); e.letter != 0 && view.readonly == 0 {
		_ = active.InJava(func(env jni.Env) bool { return env.SetRegion(e.letter, array, 0, int(e.shape), view.buf) }) // it went with its JVM
	}
}

// byteBuffer takes a contiguous memoryview and whether to allow writing. Java keeps the view alive.
func (s scope) byteBuffer(args []cpy.Ptr) cpy.Ptr {
	buffer, ok := args[0].Buffer(args[1] == cpy.True)
	if !ok {
		return 0
	}
	defer buffer.Release()
	if buffer.Size > math.MaxInt32 {
		return cpy.Raise(cpy.ValueError, "a ByteBuffer cannot hold %d bytes (pass a slice of under 2 GiB)", buffer.Size)
	}
	s.Trace(abi.TraceMemory, "sharing a buffer of %d bytes", buffer.Size)
	if buffer.Data == nil {
		buffer.Data = formats // any address will do for no bytes
	}
	direct := s.NewDirectBuffer(buffer.Data, buffer.Size)
	if direct == 0 {
		return s.raise()
	}
	pinned, ok := s.call(&s.java.pin, jni.Value(direct), jni.Value(args[0].Retain().Share()), jni.Value(s.number), jni.Bool(args[1] == cpy.True))
	if !ok {
		args[0].Release()
		return 0
	}
	return s.toPython(pinned.Ref(), s.class(abi.ClassObject))
}
