package cpy

// #include <stdlib.h>
// #include "cpy.h"
import "C"

import (
	"strings"
	"unsafe"
)

// Buffer is a Py_buffer over C-contiguous memory.
type Buffer struct {
	Data     unsafe.Pointer
	Size     int
	ItemSize int
	Format   byte // the struct module's letter, or 0 for a compound item
	Swapped  bool // its bytes are big-endian
	ReadOnly bool

	view *C.Py_buffer // in C's memory, because exporters point into it
}

// HasBuffer is PyObject_CheckBuffer.
func (p Ptr) HasBuffer() bool { return C.PyObject_CheckBuffer(p.c()) != 0 }

// Buffer is PyObject_GetBuffer. The caller must Release the result.
func (p Ptr) Buffer(writable bool) (Buffer, bool) {
	flags := C.int(C.PyBUF_FORMAT | C.PyBUF_C_CONTIGUOUS)
	if writable {
		flags |= C.PyBUF_WRITABLE
	}
	view := (*C.Py_buffer)(C.calloc(1, C.sizeof_Py_buffer))
	if C.PyObject_GetBuffer(p.c(), view, flags) != 0 {
		C.free(unsafe.Pointer(view))
		return Buffer{}, false
	}
	b := Buffer{Data: view.buf, Size: int(view.len), ItemSize: int(view.itemsize), ReadOnly: view.readonly != 0, view: view}
	if view.format == nil {
		b.Format = 'B'
	} else if format := C.GoString(view.format); len(strings.TrimLeft(format, "@=<>!1")) == 1 {
		b.Format, b.Swapped = format[len(format)-1], format[0] == '>' || format[0] == '!'
	}
	return b, true
}

// Release is PyBuffer_Release.
func (b Buffer) Release() {
	C.PyBuffer_Release(b.view)
	C.free(unsafe.Pointer(b.view))
}
