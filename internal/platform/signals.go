package platform

// #include <signal.h>
// #include "platform.h"
import "C"

import (
	"syscall"
	"unsafe"
)

// SpareSignal is a real-time signal that neither Go nor the JVM uses.
const SpareSignal syscall.Signal = 61

// RepairSignals gives every handler SA_ONSTACK, without which Go dies at its next fault.
func RepairSignals() { C.platform_repair_signals() }

// IgnoreIfHandledBy ignores a signal whose handler lies in the same library as address.
func IgnoreIfHandledBy(signal syscall.Signal, address unsafe.Pointer) {
	C.platform_ignore_if_handled_by(C.int(signal), address)
}

// IsHandled reports whether anybody has installed a handler for a signal.
func IsHandled(signal syscall.Signal) bool { return bool(C.platform_is_handled(C.int(signal))) }

// YieldSignals takes Go's handlers off the signals that Go does not need, for a main program in another language.
// Each then has the effect that it had when the process began. Call it before that language's runtime starts.
func YieldSignals() {
	for _, signal := range []syscall.Signal{
		syscall.SIGHUP, syscall.SIGINT, syscall.SIGTERM, syscall.SIGABRT, syscall.SIGTRAP, syscall.SIGSYS, syscall.SIGUSR1,
		syscall.SIGALRM, syscall.SIGVTALRM, syscall.SIGXCPU, syscall.SIGIO, syscall.SIGPWR, syscall.SIGCHLD, syscall.SIGWINCH,
	} {
		C.platform_default_signal(C.int(signal))
	}
}

// RaiseHere returns once the signal's handler has run on this thread. It does nothing if there is none.
func RaiseHere(signal syscall.Signal) { C.platform_raise_here(C.int(signal)) }

// CaptureRaise runs a signal's handler, and returns what that writes to standard error. On an old kernel it does nothing.
func CaptureRaise(signal syscall.Signal) (text string, ok bool) {
	fd := int(C.platform_capture_raise(C.int(signal)))
	if fd < 0 {
		return "", false
	}
	defer syscall.Close(fd)
	return read(OpenFile(syscall.Getpid(), fd)) + "\n", true
}

// KeepingSignalStack undoes any change that f makes to the signal stack of its locked thread, which is Go's.
func KeepingSignalStack(f func()) {
	var stack C.stack_t
	C.sigaltstack(nil, &stack)
	defer C.sigaltstack(&stack, nil)
	f()
}

// Nudge runs the handler that platform_on_nudge was given, on one of this process's threads.
func Nudge(thread int) { C.platform_nudge(C.int(thread)) }
