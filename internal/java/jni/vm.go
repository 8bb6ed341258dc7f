// Package jni is the raw binding to the Java Native Interface. It checks nothing: a
// wrong reference or type crashes, as it would in C.
//
// An Env and its local references belong to one OS thread, so callers lock their goroutine first. A method
// that returns a zero Ref, Method or Field, or false for ok, has left a Java exception pending, unless the
// value was simply null.
package jni

/*
#include <stdlib.h>
#include "glue.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"runtime/cgo"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"github.com/gojpy/gojpy/internal/platform"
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

// Version is that of JNI which the bridge needs.
const Version = C.JNI_VERSION_10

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
	const leavesFaults = "-XX:+AllowUserSignalHandlers"
	if slices.Contains(slices.Concat(options, strings.Fields(os.Getenv("JAVA_TOOL_OPTIONS")+" "+os.Getenv("_JAVA_OPTIONS"))), leavesFaults) {
		return errors.New("the JVM option " + leavesFaults + " would leave Java's null checks to Go, which would crash (remove it)")
	}
	list := make([]C.JavaVMOption, len(options))
	for i, option := range options {
		if strings.ContainsRune(option, 0) {
			return fmt.Errorf("the JVM option %q contains a NUL character", option)
		}
		list[i].optionString = C.CString(option) // never freed, as the JVM may keep pointers into it
	}
	if _, err := platform.Load(library, platform.Now|platform.Global); err != nil {
		return fmt.Errorf("could not load the JVM: %w (set JAVA_HOME to a complete JDK for this machine)", err)
	}
	status := C.jint(C.JNI_ENOMEM)
	create := func() {
		if status = C.gojni_create(Symbol("JNI_CreateJavaVM"), unsafe.SliceData(list), C.jint(len(list))); status == 0 {
			adopt(findVM())
		}
	}
	if mainThread.Load() == int64(platform.ThreadID()) {
		create()
	} else {
		// The creator is not a daemon: left attached, it would hold DestroyJavaVM up for ever.
		_ = onNewThread(C.GOJNI_HELPER_STACK, create) // the status says that it did not run
	}
	if status != 0 {
		platform.RepairSignals() // it may have got as far as installing handlers
		life.spent = errRefused
		return fmt.Errorf("could not create the JVM: %s (check its options against the message that it printed)", describe(status))
	}
	return nil
}

func findVM() C.uintptr_t { return C.gojni_find_vm(Symbol("JNI_GetCreatedJavaVMs")) }

// adopt makes the JVM and Go fit to share the process.
func adopt(vm C.uintptr_t) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if env := Env(C.gojni_attached(vm)); env != 0 && !env.ExceptionCheck() {
		// The first installs a signal handler. If the second were first initialised as we describe a
		// StackOverflowError, that would fail, and so would all stack traces from then on.
		for _, class := range []string{"sun/nio/ch/NativeThread", "java/lang/StackTraceElement$HashedModules"} {
			env.DeleteLocalRef(env.FindClass(class))
			env.DeleteLocalRef(env.TakeException()) // not every JDK has them
		}
	}
	// The JVM means to ignore the signals of a failed write, but first passes them to the handler that it
	// replaced. That is Go's, which ends the process when one arrives on a thread that Java made.
	platform.IgnoreIfHandledBy(syscall.SIGPIPE, Symbol("JNI_CreateJavaVM"))
	platform.IgnoreIfHandledBy(syscall.SIGXFSZ, Symbol("JNI_CreateJavaVM"))
	platform.RepairSignals()
	C.gojni_adopt(vm)
}

func describe(status C.jint) string {
	switch status {
	case C.JNI_EVERSION:
		return "it is too old"
	case C.JNI_ENOMEM:
		return "there is not enough memory"
	case C.JNI_EEXIST:
		return "one already exists"
	case C.JNI_EINVAL:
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
		if vm := findVM(); vm != 0 {
			adopt(vm)
		}
	}
	return Running()
}

// AdoptRaw takes vm, a JavaVM*, as the process's JVM.
func AdoptRaw(vm uintptr) error {
	life.Lock()
	defer life.Unlock()
	known := uintptr(findVM())
	switch {
	case errors.Is(life.spent, ErrDestroyed):
		return ErrDestroyed
	case vm == 0, known != 0 && known != vm:
		return fmt.Errorf("%#x is not the JavaVM* of this process", vm)
	case !Running():
		adopt(C.uintptr_t(vm))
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
func Current() Env { return Env(C.gojni_current(true, nil)) }

// Attach is Current with a name, and a choice of being a daemon, for a thread that is not yet attached.
func Attach(name string, daemon bool) Env {
	text := cName(name)
	defer free(text)
	return Env(C.gojni_current(C.bool(daemon), text))
}

// SetForeground names a C function, bool (*)(void), that is asked on each thread that is attached as a daemon. If it
// says yes, the Java threads which that thread starts are no daemons. Destroy still does not wait for the thread itself.
func SetForeground(test unsafe.Pointer) { C.gojni_in_foreground = (*[0]byte)(test) }

func setContextLoader(loader Ref) { C.gojni_set_context_loader(C.uintptr_t(loader)) }

// Symbol is dlsym in libjvm. It returns nil for an unknown name.
func Symbol(name string) unsafe.Pointer {
	// The soname matches a loaded library whatever its path, and whether or not it is global.
	return platform.Open("libjvm.so", platform.Lazy|platform.IfLoaded).Symbol(name)
}

// DumpThreads has the JVM print its threads. It reports false on the JDKs that have lost the function for it.
func (e Env) DumpThreads() bool {
	native := Symbol("JVM_DumpAllStacks")
	if native != nil {
		C.gojni_dump_threads(native, C.uintptr_t(e))
	}
	return native != nil
}

var mainThread atomic.Int64

// RunMain runs main on a new thread with a stack of the given size in bytes, and waits for it. A JVM that
// main creates has that thread as its main thread. Afterwards the thread is detached, which hands an
// exception left pending to its uncaught-exception handler.
func RunMain(stack int, main func()) error {
	return onNewThread(stack, func() {
		mainThread.Store(int64(platform.ThreadID()))
		defer mainThread.Store(0)
		main()
	})
}

func onNewThread(stack int, f func()) error {
	handle := cgo.NewHandle(f)
	defer handle.Delete()
	if errno := C.gojni_run_main(C.size_t(stack), C.uintptr_t(handle)); errno != 0 {
		return fmt.Errorf("could not start a thread with a stack of %d bytes: %w", stack, syscall.Errno(errno))
	}
	return nil
}

// gojniMain has no foreign frame below it, so a panic ends the process as it would in a goroutine.
//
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
