package cpy

// #include "cpy.h"
import "C"

import (
	"sync/atomic"
	"unsafe"
)

// Target is a thread at which other threads may aim KeyboardInterrupt. It must outlive their use of it.
type Target struct {
	thread *C.cpy_thread
	quiet  C.int
}

// Self returns the calling thread as a Target. It needs no GIL.
func Self() Target {
	t := C.cpy_self()
	return Target{t, t.quiet}
}

func (t Target) interruptions() *int32 { return (*int32)(&t.thread.interrupted) }

// Interrupt makes the thread raise at its next Python instruction, and spares it cleanup until
// Withdraw. It fails while the thread cleans up, since somebody else's destructor would be cut short,
// and likewise while it stops the interpreter.
func (t Target) Interrupt() bool {
	if atomic.LoadPointer((*unsafe.Pointer)(unsafe.Pointer(&C.cpy_state.stopper))) == unsafe.Pointer(t.thread) {
		return false
	}
	// The thread announces its cleanup and then reads this count, so one of us sees the other.
	atomic.AddInt32(t.interruptions(), 1)
	if atomic.LoadInt32((*int32)(&t.thread.quiet)) > int32(t.quiet) {
		atomic.AddInt32(t.interruptions(), -1)
		return false
	}
	C.PyThreadState_SetAsyncExc(t.thread.ident, KeyboardInterrupt.c())
	return true
}

// Withdraw follows an Interrupt that succeeded, and takes the exception back if it has not been raised.
// It needs the GIL only if the interpreter still runs.
func (t Target) Withdraw() {
	if atomic.AddInt32(t.interruptions(), -1) == 0 && HasGIL() {
		C.PyThreadState_SetAsyncExc(t.thread.ident, 0)
	}
}

// Interrupted reports whether the calling thread is between an Interrupt and its Withdraw.
func Interrupted() bool { return atomic.LoadInt32(Self().interruptions()) > 0 }

// Ident returns Python's number for the calling thread. It needs no GIL.
func Ident() uint64 { return uint64(C.cpy_self().ident) }

// HasState reports whether the calling thread has a Python state in this run. It needs no GIL.
func HasState() bool { return CurrentGate() == Open && C.PyGILState_GetThisThreadState() != 0 }

// Settle follows the calling thread's Withdraw, and calls a Python function that tidies up, unless the thread is
// still interrupted. It first calls it only to raise: before 3.13, once an exception has been aimed or
// withdrawn, every thread takes the slow way round its loops until one is really raised.
func Settle(module Ptr, function string) {
	quiet := (*int32)(&C.cpy_self().quiet) // or this could swallow an interruption that comes now
	atomic.AddInt32(quiet, 1)
	defer atomic.AddInt32(quiet, -1)
	if Interrupted() {
		return
	}
	C.PyThreadState_SetAsyncExc(C.cpy_self().ident, KeyboardInterrupt.c())
	if module.Call(function).Discard() {
		C.PyThreadState_SetAsyncExc(C.cpy_self().ident, 0)
	}
	ClearError()
	module.Call(function).Discard()
	ClearError()
}

// Undisturbed runs f so that an interrupted thread is not interrupted again meanwhile.
func Undisturbed(f func()) {
	if Interrupted() {
		quiet := (*int32)(&C.cpy_self().quiet)
		atomic.AddInt32(quiet, 1)
		defer atomic.AddInt32(quiet, -1)
	}
	f()
}
