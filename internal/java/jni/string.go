package jni

/*
#cgo noescape gojni_new_string
#cgo nocallback gojni_new_string
#cgo noescape gojni_read_string
#cgo nocallback gojni_read_string
#include "glue.h"
*/
import "C"

import (
	"slices"
	"unsafe"
)

// shortString is the length up to which a string is converted on the stack.
const shortString = 128

func chars(units []uint16) *C.jchar { return (*C.jchar)(unsafe.SliceData(units)) }

// NewStringUTF16 is NewString.
func (e Env) NewStringUTF16(units []uint16) Ref {
	return Ref(C.gojni_new_string(C.uintptr_t(e), chars(units), size(len(units))))
}

// StringUTF16 returns the code units of a string, which must not be null. It reuses room if they fit there.
func (e Env) StringUTF16(s Ref, room []uint16) []uint16 {
	count := int(C.gojni_read_string(C.uintptr_t(e), C.uintptr_t(s), chars(room), size(cap(room))))
	if count > cap(room) {
		room = slices.Grow(room[:0], count)
		C.gojni_read_string(C.uintptr_t(e), C.uintptr_t(s), chars(room), size(count))
	}
	return room[:count]
}

// NewString makes a Java string, by the rules of AppendUTF16.
func (e Env) NewString(s string) Ref {
	var room [shortString]uint16
	return e.NewStringUTF16(AppendUTF16(room[:0], s))
}

// String reads a Java string by the rules of FromUTF16. Null reads as "".
func (e Env) String(s Ref) string {
	if s == 0 {
		return ""
	}
	var room [shortString]uint16
	return FromUTF16(e.StringUTF16(s, room[:0]))
}

// cName returns s in modified UTF-8, as JNI wants names. The caller frees it.
func cName(s string) *C.char { return C.CString(modifiedUTF8(s)) }
