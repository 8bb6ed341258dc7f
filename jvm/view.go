package jvm

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/gojpy/gojpy/internal/java/jni"
)

var (
	bufferOrder      = virtual("java/nio/ByteBuffer", "order", "()Ljava/nio/ByteOrder;")
	bufferIsDirect   = virtual("java/nio/Buffer", "isDirect", "()Z")
	bufferIsReadOnly = virtual("java/nio/Buffer", "isReadOnly", "()Z")
	bufferPosition   = virtual("java/nio/Buffer", "position", "()I")
	bufferLimit      = virtual("java/nio/Buffer", "limit", "()I")
	nativeOrder      = static("java/nio/ByteOrder", "nativeOrder", "()Ljava/nio/ByteOrder;")
)

// View lends the memory of a direct ByteBuffer, from its position to its limit, as a slice. The buffer is
// kept alive until use returns, even if it is closed meanwhile; the slice must not be kept any longer.
// Memory that Java frees by hand, such as an Arena's, must outlast the call.
//
// The buffer must be writable and, for elements wider than a byte, aligned and in the native byte order.
func View[T ~int8 | ~uint8 | ~int16 | ~uint16 | ~int32 | ~uint32 | ~int64 | ~uint64 | ~float32 | ~float64](
	buffer *Object, use func([]T) error,
) error {
	return buffer.Borrow(func(raw uintptr) error {
		var slice []T
		err := openFrame(func(f *Frame) error {
			size := int(unsafe.Sizeof(slice[0]))
			data, length, err := env{Env: f.thread.env}.bufferMemory(jni.Ref(raw), size)
			slice = unsafe.Slice((*T)(data), length/size)
			return err
		})
		if err != nil {
			return fmt.Errorf("jvm: viewing a buffer as %T: %w", slice, err)
		}
		return use(slice)
	})
}

// bufferMemory returns the remaining bytes of a buffer, if they can serve as elements of the given size.
func (e env) bufferMemory(buffer jni.Ref, size int) (data unsafe.Pointer, length int, err error) {
	if buffer == 0 {
		return nil, 0, errNull
	}
	s := script{env: e}
	if !s.is(buffer, bufferOrder) && s.err == nil {
		return nil, 0, errors.New("it is not a ByteBuffer")
	}
	direct, readOnly := s.call(bufferIsDirect, buffer).Bool(), s.call(bufferIsReadOnly, buffer).Bool()
	start, end := int(int32(s.call(bufferPosition, buffer))), int(int32(s.call(bufferLimit, buffer)))
	native := e.IsSameObject(s.ref(bufferOrder, buffer), s.ref(nativeOrder, 0))
	switch {
	case s.err != nil:
		return nil, 0, s.err
	case !direct:
		return nil, 0, errors.New("it lies in Java's heap, where it can move (use ByteBuffer.allocateDirect)")
	case readOnly:
		return nil, 0, errors.New("it is read-only, which a slice cannot be")
	case size > 1 && !native:
		return nil, 0, errors.New("its byte order is not the machine's (call order(ByteOrder.nativeOrder()) on it)")
	case end <= start:
		return nil, 0, nil
	case (end-start)%size != 0:
		return nil, 0, fmt.Errorf("its %d remaining bytes are not a multiple of %d", end-start, size)
	}
	base := e.DirectBufferAddress(buffer)
	if base == nil {
		return nil, 0, errors.New("it has no address")
	}
	if data = unsafe.Add(base, start); uintptr(data)%uintptr(size) != 0 {
		return nil, 0, fmt.Errorf("its position is not aligned to %d bytes (use alignedSlice)", size)
	}
	return data, end - start, nil
}
