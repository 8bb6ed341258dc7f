package core

// #include <dlfcn.h>
// #include <stdlib.h>
import "C"

import (
	"cmp"
	"unsafe"

	"github.com/gojpy/gojpy/internal/python/find"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/jvm"
)

// loadCxxLibrary comes before the JVM. A process has one libstdc++, and if the JVM brought in the
// system's, a conda environment's packages would miss what they need of their newer one.
func loadCxxLibrary(config jvm.Config) {
	python, _ := interp.Python()
	s, _ := settingsBeforeJava(config) // bad settings are reported once the JVM runs
	library := find.CxxLibrary(cmp.Or(python.Executable, ownPython, ownProperties["gojpy.python"], s.Python))
	if library != "" && !dlopen("libstdc++.so.6", C.RTLD_NOLOAD) && dlopen(library, C.RTLD_LOCAL) {
		trace(traceJVM, "loaded %s", library)
	}
}

func dlopen(name string, flags C.int) bool {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.dlopen(text, C.RTLD_LAZY|flags) != nil
}
