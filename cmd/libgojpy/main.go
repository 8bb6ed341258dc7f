// Command libgojpy is the bridge as a shared library, for an ordinary java or python to load.
// `go tool mage dist` builds it with -buildmode=c-shared and puts it in the jar and the wheel.
package main

/*
#cgo LDFLAGS: -ldl
#include <stdint.h>

const char *library_path(void);
*/
import "C"

import (
	"path/filepath"
	"unsafe"

	"github.com/gojpy/gojpy/internal/assets"
	"github.com/gojpy/gojpy/internal/core"
	"github.com/gojpy/gojpy/internal/jni"
)

func main() {}

// JNI_OnLoad is called by System.load, which throws the exception that it leaves pending.
//
//export JNI_OnLoad
func JNI_OnLoad(javaVM, _ unsafe.Pointer) C.int32_t {
	const jniVersion10, jniError = 0x000a0000, -1
	err := core.AdoptJava(uintptr(javaVM))
	if err == nil {
		return jniVersion10
	}
	if env := jni.Current(); env != 0 && !env.ExceptionCheck() {
		if class := env.FindClass("java/lang/UnsatisfiedLinkError"); class != 0 {
			env.ThrowNew(class, "gojpy: "+err.Error())
		}
	}
	return jniError
}

// PyInit__gojpy is called by Python's import, with the GIL.
//
//export PyInit__gojpy
func PyInit__gojpy() C.uintptr_t {
	assets.ShippedIn(filepath.Dir(C.GoString(C.library_path())))
	return C.uintptr_t(core.AdoptPython())
}
