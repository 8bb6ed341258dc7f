// Package platform holds all that is particular to Linux or to a processor.
package platform

/*
#cgo LDFLAGS: -ldl -lpthread
#include <stdlib.h>
#include "platform.h"
*/
import "C"

import (
	"errors"
	"path/filepath"
	"runtime"
	"unsafe"
)

// Library is a handle of the dynamic loader. The zero value finds the process's global symbols.
type Library uintptr

// The flags of dlopen.
const (
	Lazy     = C.RTLD_LAZY
	Now      = C.RTLD_NOW
	Local    = C.RTLD_LOCAL
	Global   = C.RTLD_GLOBAL
	IfLoaded = C.RTLD_NOLOAD
)

// Open is dlopen, which leaves the reason of a failure to LoaderError. An empty name means the program itself.
func Open(name string, flags int) Library {
	var text *C.char
	if name != "" {
		text = C.CString(name)
		defer C.free(unsafe.Pointer(text))
	}
	return Library(C.dlopen(text, C.int(flags)))
}

// LoaderError is dlerror, whose text belongs to the thread.
func LoaderError() string { return C.GoString(C.dlerror()) }

// Load is Open with an error.
func Load(name string, flags int) (Library, error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if library := Open(name, flags); library != 0 {
		return library, nil
	}
	return 0, errors.New(LoaderError())
}

// Handle returns what C's dlsym takes.
func (l Library) Handle() unsafe.Pointer { return *(*unsafe.Pointer)(unsafe.Pointer(&l)) }

// Symbol is dlsym. It returns nil for an unknown name.
func (l Library) Symbol(name string) unsafe.Pointer {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return C.dlsym(l.Handle(), text)
}

// Close is dlclose.
func (l Library) Close() int { return int(C.dlclose(l.Handle())) }

// SystemLibraries returns the files of that name in the folders where distributions keep libraries.
func SystemLibraries(name string) (paths []string) {
	for _, pattern := range []string{"/usr/lib/*-linux-gnu/", "/usr/lib64/", "/usr/lib/"} {
		found, _ := filepath.Glob(pattern + name) // the pattern is well formed
		paths = append(paths, found...)
	}
	return paths
}
