package interop

// #include <stdlib.h>
// #include "warm/interop.h"
import "C"

import (
	"math"
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// formats holds the struct module's letter for each primitive, each followed by NUL.
var formats = unsafe.Pointer(C.CString("B\x00b\x00H\x00h\x00i\x00q\x00f\x00d"))

// export is what a Py_buffer points into.
type export struct {
	shape, stride C.ssize_t
	copy          int // which of the wrapper's copies it shows
}

//export interopExport
func interopExport(self C.pyobj, view *C.Py_buffer, flags C.int) C.bool {
	defer cpy.Recover()
	return C.bool(active.withJava(func(s scope) cpy.Ptr {
		ref, c := s.unwrap(cpy.Ptr(self))
		var e *export
		format := 0
		switch {
		case ref != 0 && c.Item != nil && c.Item.Primitive():
			e, format = s.exportCopy(cpy.Ptr(self), c.Item.Letter, view, flags&C.PyBUF_WRITABLE != 0), rules.Place(c.Item.Letter)
		case ref != 0 && c.Is(abi.IsByteBuffer) && s.DirectBufferCapacity(ref) < 0:
			cpy.Raise(cpy.BufferError, "only a direct ByteBuffer can share its memory (use ByteBuffer.allocateDirect)")
		case ref != 0 && c.Is(abi.IsByteBuffer) && bool(C.interop_share(self, view, flags)): // its reference was weak
			return cpy.Ptr(self)
		case ref != 0 && c.Is(abi.IsByteBuffer):
			cpy.Raise(cpy.BufferError, "the ByteBuffer is read-only")
		default:
			cpy.Raise(cpy.BufferError, "the Java object has no memory to export")
		}
		if e == nil {
			return 0
		}
		view.len, view.itemsize, view.ndim, view.internal = e.shape*e.stride, e.stride, 1, unsafe.Pointer(e)
		view.format, view.shape, view.strides, view.suboffsets = nil, nil, nil, nil
		if flags&C.PyBUF_FORMAT != 0 {
			view.format = (*C.char)(unsafe.Add(formats, 2*format))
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

func newExport(shape, stride, copy int) *export {
	e := (*export)(C.malloc(C.size_t(unsafe.Sizeof(export{}))))
	*e = export{C.ssize_t(shape), C.ssize_t(stride), copy}
	return e
}

func (s scope) exportCopy(wrapper cpy.Ptr, letter byte, view *C.Py_buffer, writable bool) *export {
	atomic.OrInt32(keptOf(wrapper), C.INTEROP_COPIES)
	copies, known := s.copies.load(wrapper)
	if !known {
		copies = s.copies.keep(wrapper, &arrayCopies{letter: letter})
	}
	s.Trace(abi.TraceMemory, "copying a Java array")
	index, memory := copies.lend(s.Env, *RefOf(wrapper), writable)
	if memory == nil {
		cpy.Raise(cpy.MemoryError, "no memory to copy a Java array")
		return nil
	}
	view.buf, view.readonly = address(memory), C.int(jni.Bool(!writable))
	return newExport(len(memory)/rules.SizeOf(letter), rules.SizeOf(letter), index)
}

// interopUnexport takes a view back or, if that is nil, frees the copies of a wrapper that is being freed.
//
//export interopUnexport
func interopUnexport(self C.pyobj, view *C.Py_buffer) {
	defer cpy.Recover()
	r, wrapper, index := active.current.Load(), cpy.Ptr(self), -1
	if view != nil {
		index = (*export)(view.internal).copy
		C.free(view.internal)
	}
	copies, known := r.copies.load(wrapper)
	if !known {
		return
	}
	_ = r.InJava(func(env jni.Env) bool { // or else the array went with its JVM
		copies.takeBack(env, *RefOf(wrapper), index)
		return true
	})
	if view == nil {
		r.copies.entries.Delete(wrapper)
		copies.free()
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
