// Command libgojpy is the bridge as a shared library, for an ordinary java or python to load.
// `go tool mage dist` builds it with -buildmode=c-shared and puts it in the jar and the wheel.
package main

// #include <stdint.h>
import "C"

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/gojpy/gojpy/internal/host"
	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// Go never ends its first thread, so a cleanup worker that ran there would stay in the JVM for ever.
// The goroutine that runs init ends with this lock held, and that takes the thread out of use.
func init() { runtime.LockOSThread() }

func init() { platform.RestoreFileLimit() }

func main() {}

// JNI_OnLoad is called by System.load, which throws the exception that it leaves pending.
//
//export JNI_OnLoad
func JNI_OnLoad(javaVM, _ unsafe.Pointer) (version C.int32_t) {
	var err error
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("Go panic: %v", cause)
		}
		if err == nil {
			version = jni.Version
		} else if env := jni.Current(); env != 0 && !env.ExceptionCheck() {
			if class := env.FindClass("java/lang/UnsatisfiedLinkError"); class != 0 {
				env.ThrowNew(class, "gojpy: "+err.Error())
			}
		}
	}()
	err = host.Process.AdoptJava(uintptr(javaVM))
	return 0 // no version, which System.load refuses
}

// gojpy_adopt_python is called by the wheel's loader, with the GIL and the folder that holds the jar.
// It returns the module that it has filled, or zero with an exception pending.
//
//export gojpy_adopt_python
func gojpy_adopt_python(folder *C.char) C.uintptr_t {
	defer cpy.Recover()
	assets.ShippedIn(C.GoString(folder))
	return C.uintptr_t(host.Process.AdoptPython())
}
