package cpy

// #include "cpy.h"
import "C"

import (
	"math"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
)

// Value is an argument or result that crosses without a handle.
type Value abi.Value

// Float returns the number in a KindFloat.
func (v Value) Float() float64 { return math.Float64frombits(uint64(v.Bits)) }

// Plain reports whether the value is whole without its object.
func (v Value) Plain() bool { return v.Kind >= abi.KindNone && v.Kind <= abi.KindFloat }

// New makes the object that v describes.
func (v Value) New() Ptr {
	return Ptr(C.cpy_from_value(C.abi_value{C.int32_t(v.Kind), C.int32_t(v.Length), C.int64_t(v.Bits)}))
}

// Classify runs no Python code. Subclasses count as their built-in type.
func (p Ptr) Classify() Value {
	v := C.cpy_classify(p.c())
	return Value{Kind: abi.Kind(v.kind), Bits: int64(v.bits)}
}

// QuickArguments holds the arguments of a QuickCall.
type QuickArguments struct {
	kinds uint64
	bits  [MostQuickArguments]C.int64_t
}

// MostQuickArguments is the room in QuickArguments.
const MostQuickArguments = C.CPY_QUICK_ARGUMENTS

// Set sets an argument to a Plain value, once.
func (q *QuickArguments) Set(index int, kind abi.Kind, bits int64) {
	q.kinds |= uint64(kind) << (8 * uint(index))
	q.bits[index] = C.int64_t(bits)
}

// QuickCall takes the GIL, calls, and lets go, in one crossing. A result that is not Plain
// owns a reference, to the exception if the call failed.
func QuickCall(run uint32, function Ptr, q *QuickArguments) (result Value, failed bool, err error) {
	r := C.cpy_quick_call(C.uint64_t(run), function.c(), C.uint64_t(q.kinds), q.bits[0], q.bits[1], q.bits[2], q.bits[3])
	switch {
	case r.kind >= 0:
		return Value{Kind: abi.Kind(r.kind), Bits: int64(r.bits)}, false, nil
	case r.kind == C.CPY_RAISED:
		return Value{Bits: int64(r.bits)}, true, nil
	}
	return Value{}, false, refusal(C.int(-r.kind))
}

// Bool makes a bool.
func Bool(b bool) Ptr {
	if b {
		return True.Retain()
	}
	return False.Retain()
}

// Int makes an int.
func Int[T ~int | ~int32 | ~int64](n T) Ptr { return Ptr(C.PyLong_FromLongLong(C.longlong(n))) }

// Uint makes an int.
func Uint(n uint64) Ptr { return Ptr(C.PyLong_FromUnsignedLongLong(C.ulonglong(n))) }

// Float makes a float.
func Float(x float64) Ptr { return Ptr(C.PyFloat_FromDouble(C.double(x))) }

// AsFloat is PyFloat_AsDouble.
func (p Ptr) AsFloat() (float64, bool) {
	x := float64(C.PyFloat_AsDouble(p.c()))
	return x, x != -1 || !Failed()
}

// Bytes makes a bytes.
func Bytes(data []byte) Ptr {
	return Ptr(C.PyBytes_FromStringAndSize((*C.char)(unsafe.Pointer(unsafe.SliceData(data))), C.ssize_t(len(data))))
}

// BytesData returns the memory of a bytes, which lives as long as the object.
func (p Ptr) BytesData() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(C.PyBytes_AsString(p.c()))), C.PyBytes_Size(p.c()))
}

// Lone surrogates cross unchanged: as themselves in UTF-16, as three bytes each in Go strings.
var passSurrogates, utf8Codec, utf16Codec = C.CString("surrogatepass"), C.CString("utf-8"), C.CString("utf-16-le")

// Str makes a str. It fails if text is not UTF-8.
func Str(text string) Ptr {
	return Ptr(C.PyUnicode_DecodeUTF8((*C.char)(unsafe.Pointer(unsafe.StringData(text))), C.ssize_t(len(text)), passSurrogates))
}

// Intern takes over a str, and returns the interned one.
func (p Ptr) Intern() Ptr {
	interned := p.c()
	if p != 0 {
		C.PyUnicode_InternInPlace(&interned)
	}
	return Ptr(interned)
}

// FromUTF16 makes a str.
func FromUTF16(text []uint16) Ptr {
	return Ptr(C.cpy_from_utf16((*C.uint16_t)(unsafe.SliceData(text)), C.ssize_t(len(text))))
}

// Text returns the content of a str.
func (p Ptr) Text() (string, bool) {
	if p == 0 {
		return "", false
	}
	encoded := Ptr(C.PyUnicode_AsEncodedString(p.c(), utf8Codec, passSurrogates))
	if encoded == 0 {
		return "", false
	}
	defer encoded.Release()
	return string(encoded.BytesData()), true
}

// TakeText is Text, and releases p.
func (p Ptr) TakeText() (string, bool) {
	defer p.Release()
	return p.Text()
}

// WithUTF16 lends the content of a str to use.
func (p Ptr) WithUTF16(use func([]uint16)) bool {
	var short [abi.TextRoom]uint16
	if length := C.cpy_to_utf16(p.c(), (*C.uint16_t)(&short[0])); length >= 0 {
		use(short[:length])
		return true
	}
	encoded := Ptr(C.PyUnicode_AsEncodedString(p.c(), utf16Codec, passSurrogates))
	if encoded != 0 {
		data := encoded.BytesData()
		use(unsafe.Slice((*uint16)(unsafe.Pointer(&data[0])), len(data)/2))
	}
	return encoded.Discard()
}
