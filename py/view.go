package py

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/gojpy/gojpy/internal/python/cpy"
)

// Number lists the types of item that a buffer can hold.
type Number interface {
	int8 | int16 | int32 | int64 | uint8 | uint16 | uint32 | uint64 | float32 | float64
}

// View lends f the memory of a buffer, such as a NumPy array or a bytearray, without copying.
// The buffer must be C-contiguous and hold items of type T; one of several dimensions appears
// flat. f runs without the GIL, must not keep the slice, and may write to it only if it asked to.
func View[T Number](o *Object, writable bool, f func([]T) error) error {
	var failure error
	err := o.use(func(p cpy.Ptr) bool {
		buffer, ok := p.Buffer(writable)
		if !ok {
			return false
		}
		defer buffer.Release()
		item := reflect.ValueOf(T(0))
		if buffer.Swapped && buffer.ItemSize > 1 {
			return cpy.Raise(cpy.TypeError, "the buffer is big-endian, so Go cannot use it as it is") != 0
		}
		if buffer.ItemSize != int(item.Type().Size()) || strings.IndexByte(formats(item), buffer.Format) < 0 {
			return cpy.Raise(cpy.TypeError, "cannot view items of format %q and size %d as Go %s",
				buffer.Format, buffer.ItemSize, item.Type()) != 0
		}
		if buffer.Size == 0 {
			buffer.Data = nil // an empty buffer may have any address
		}
		if uintptr(buffer.Data)%uintptr(buffer.ItemSize) != 0 {
			return cpy.Raise(cpy.BufferError, "the buffer is not aligned for Go %s", item.Type()) != 0
		}
		cpy.WithoutGIL(func() { failure = f(unsafe.Slice((*T)(buffer.Data), buffer.Size/buffer.ItemSize)) })
		return true
	})
	if err != nil {
		return err
	}
	return failure
}

// formats lists the struct module's letters for numbers of item's kind.
func formats(item reflect.Value) string {
	switch {
	case item.CanInt():
		return "bhilqn"
	case item.CanUint():
		return "BHILQNc"
	}
	return "fd"
}
