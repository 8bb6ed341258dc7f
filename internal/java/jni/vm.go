// Package jni is the raw binding to the Java Native Interface. It holds no policy and checks nothing: a
// wrong reference or type crashes, as it would in C.
//
// An Env and its local references belong to one OS thread, so callers lock their goroutine first. A method
// that returns a zero Ref, Method or Field, or false for ok, has left a Java exception pending, unless the
// value was simply null.
package jni

/*
#cgo LDFLAGS: -ldl -lpthread
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/cgo"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

var (
	// ErrNotRunning means that no JVM was started, or that it was destroyed.
	ErrNotRunning = errors.New("the JVM is not running")
	// ErrDestroyed means that the process has used up its one JVM.
	ErrDestroyed = errors.New("the JVM was stopped, and a process cannot create a second one (start a new process)")

	errRunning = errors.New("a JVM already runs in this process")
	// After a refusal HotSpot keeps part of the old options, and silently loses some of the new.
	errRefused = errors.New("an earlier attempt to create the JVM failed, and a process gets only one (start a new process)")
)

var life struct {
	sync.Mutex
	spent error // why no JVM can be created any more
}

// Create loads library and calls JNI_CreateJavaVM, on a thread that is detached afterwards unless it is
// RunMain's. For some faults, such as too small a heap, the JVM prints a message and ends the process.
func Create(library string, options []string) error {
	life.Lock()
	defer life.Unlock()
	if life.spent != nil {
		return life.spent
	}
	if Running() {
		return errRunning
	}
	list := make([]C.gojni_option, len(options))
	for i, option := range options {
		if strings.ContainsRune(option, 0) {
			return fmt.Errorf("the JVM option %q contains a NUL character", option)
		}
		list[i].text = C.CString(option) // never freed, as the JVM may keep pointers into it
	}
	if err := load(library); err != nil {
		return err
	}
	if status := C.gojni_create(unsafe.SliceData(list), C.jint(len(list))); status != 0 {
		life.spent = errRefused
		return fmt.Errorf("could not create the JVM: %s (check its options against the message that it printed)", describe(status))
	}
	return nil
}

func load(library string) error {
	runtime.LockOSThread() // dlerror's text belongs to the thread
	defer runtime.UnlockOSThread()
	path := C.CString(library)
	defer free(path)
	if message := C.gojni_load(path); message != nil {
		return fmt.Errorf("could not load the JVM: %s (set JAVA_HOME to a complete JDK for this machine)", C.GoString(message))
	}
	return nil
}

func describe(status C.jint) string {
	switch status {
	case -3:
		return "it is too old"
	case -4:
		return "there is not enough memory"
	case -5:
		return "one already exists"
	case -6:
		return "an option is invalid"
	}
	return fmt.Sprintf("it refused with JNI status %d", status)
}

// Adopt looks for a JVM that anybody created in this process (JNI_GetCreatedJavaVMs), and reports whether
// one now runs.
func Adopt() bool {
	life.Lock()
	defer life.Unlock()
	if !Running() && !errors.Is(life.spent, ErrDestroyed) {
		if vm := C.gojni_find_vm(); vm != 0 {
			C.gojni_adopt(vm)
		}
	}
	return Running()
}

// AdoptRaw takes vm, a JavaVM*, as the process's JVM.
func AdoptRaw(vm uintptr) error {
	life.Lock()
	defer life.Unlock()
	known := uintptr(C.gojni_find_vm())
	switch {
	case errors.Is(life.spent, ErrDestroyed):
		return ErrDestroyed
	case vm == 0, known != 0 && known != vm:
		return fmt.Errorf("%#x is not the JavaVM* of this process", vm)
	case !Running():
		C.gojni_adopt(C.uintptr_t(vm))
	}
	return nil
}

var destroying sync.Mutex

// Destroy is DestroyJavaVM: it waits for the threads that are not daemons, runs the shutdown hooks and ends
// the JVM for good. A daemon thread that is inside Java then never returns.
func Destroy() error {
	// Not life's lock: the threads that are waited for may still call Adopt.
	destroying.Lock()
	defer destroying.Unlock()
	if !Running() {
		return ErrNotRunning
	}
	life.Lock()
	life.spent = ErrDestroyed
	life.Unlock()
	if status := C.gojni_destroy(); status != 0 {
		return fmt.Errorf("could not stop the JVM: %s", describe(status))
	}
	return nil
}

// Running reports whether a JVM was created or adopted, and not destroyed since.
func Running() bool { return VM() != 0 }

// VM returns the JavaVM*, or 0 when none runs.
func VM() uintptr { return uintptr(C.gojni_vm()) }

// Current returns this thread's Env, attaching the thread as a daemon if need be, or 0 when no JVM runs.
func Current() Env { return Env(C.gojni_current(nil)) }

// AttachNamed is Current with a name for a thread that is not yet attached.
func AttachNamed(name string) Env {
	text := cName(name)
	defer free(text)
	return Env(C.gojni_current(text))
}

// Symbol is dlsym in libjvm. It returns nil for an unknown name.
func Symbol(name string) unsafe.Pointer {
	text := C.CString(name)
	defer free(text)
	return C.gojni_symbol(text)
}

// RunMain runs main on a new thread with a stack of the given size in bytes, and waits for it. A JVM that
// main creates has that thread as its main thread. Afterwards the thread is detached, which hands an
// exception left pending to its uncaught-exception handler.
func RunMain(stack int, main func()) error {
	handle := cgo.NewHandle(main)
	defer handle.Delete()
	if errno := C.gojni_run_main(C.size_t(stack), C.uintptr_t(handle)); errno != 0 {
		return fmt.Errorf("could not start a thread with a stack of %d bytes: %w", stack, syscall.Errno(errno))
	}
	return nil
}

// AttachMain is Current for RunMain's thread, which is named main and is no daemon.
func AttachMain() Env { return Env(C.gojni_attach_main()) }

//export gojniMain
func gojniMain(handle C.uintptr_t) {
	if main, ok := cgo.Handle(handle).Value().(func()); ok {
		main()
	}
}

func free(text *C.char) { C.free(unsafe.Pointer(text)) }

// Ending reports whether Destroy has been called, as opposed to Java ending the process.
func Ending() bool {
	life.Lock()
	defer life.Unlock()
	return errors.Is(life.spent, ErrDestroyed)
}
