package cpy

// #include "crossing.h"
import "C"

import (
	"errors"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/stats"
)

// Why the gate refuses a thread.
var (
	ErrNotRunning   = errors.New("py: the interpreter is not running")
	ErrShuttingDown = errors.New("py: no calls are accepted during interpreter shutdown")
	ErrStale        = errors.New("py: stale handle: it belongs to an interpreter that has been stopped")
)

func refusal(code C.int) error {
	switch code {
	case C.ABI_STATUS_NOT_RUNNING:
		return ErrNotRunning
	case C.ABI_STATUS_SHUTTING_DOWN:
		return ErrShuttingDown
	case C.ABI_STATUS_STALE:
		return ErrStale
	}
	return nil
}

// Gate says who may enter the interpreter.
type Gate int32

// The states of the gate.
const (
	Down       Gate = C.CPY_DOWN
	Open       Gate = C.CPY_OPEN
	Closing    Gate = C.CPY_CLOSING    // only the thread that set it, and calls in flight
	Finalising Gate = C.CPY_FINALISING // nobody
)

// Role says on whose account a thread waits for the GIL.
type Role int

// The roles.
const (
	Caller      Role = C.CPY_CALL
	Returner    Role = C.CPY_RETURN
	Closer      Role = C.CPY_CLOSE
	Constructor Role = C.CPY_CONSTRUCTOR
	Cleaner     Role = C.CPY_CLEANUP
)

// BeginRun gives the interpreter its next number, and opens the gate.
func BeginRun() uint32 { return uint32(C.cpy_begin_run()) }

// Run returns the number of the latest run. It needs no GIL.
func Run() uint32 { return atomic.LoadUint32((*uint32)(&C.cpy_state.run)) }

// SetGate needs no GIL.
func SetGate(gate Gate) { C.cpy_set_gate(C.int(gate)) }

// CurrentGate needs no GIL.
func CurrentGate() Gate { return Gate(atomic.LoadInt32((*int32)(&C.cpy_state.gate))) }

// Signals returns what threads read as they leave a call.
func Signals() *abi.Signals { return (*abi.Signals)(unsafe.Pointer(&C.cpy_state.signals)) }

// Tend is called, with the GIL, when the signals ask for it. It is set once, before any run.
var Tend func(outermost, poll bool)

//export cpyTend
func cpyTend(outermost, poll C.bool) {
	defer recoverAside()
	Tend(bool(outermost), bool(poll))
}

var waited atomic.Pointer[func(Role, time.Duration)]

// ReportWaits has each thread that waited at least that long for the GIL call report, with the GIL.
func ReportWaits(least time.Duration, report func(Role, time.Duration)) {
	waited.Store(&report)
	atomic.StoreInt64((*int64)(&C.cpy_state.long_wait), int64(least))
	useExactClock()
}

//export cpyWaited
func cpyWaited(role C.int, nanoseconds C.int64_t) {
	defer recoverAside()
	(*waited.Load())(Role(role), time.Duration(nanoseconds))
}

// Entry is a passage into Python. Its goroutine must stay on one thread until Leave.
type Entry struct{ c C.cpy_crossing }

// Enter passes the gate and takes the GIL, re-entrantly. Run 0 is any run.
func Enter(role Role, run uint32) (Entry, error) {
	c := C.cpy_enter(C.int(role), C.uint32_t(run))
	return Entry{c}, refusal(c.refusal)
}

// Leave restores the state before Enter. No exception may be pending.
func (e Entry) Leave() { C.cpy_leave(e.c) }

// WithoutGIL gives up the GIL around f. If the interpreter stops meanwhile, it never returns.
func WithoutGIL(f func()) { Outside(false, f) }

// Outside is WithoutGIL, except that it keeps the GIL if asked to.
func Outside(keep bool, f func()) {
	c := C.cpy_drop(C.bool(keep))
	defer C.cpy_retake(c)
	f()
}

// HoldGIL adds to the calling thread's count of requests to keep the GIL, and returns it.
func HoldGIL(change int) int {
	t := C.cpy_self()
	t.holds += C.int(change)
	return int(t.holds)
}

// HasGIL reports whether the calling thread holds the GIL. It never blocks.
func HasGIL() bool { return CurrentGate() != Down && bool(C.cpy_has_gil()) }

// InCall reports whether the calling thread is inside a bridge call, in either direction.
func InCall() bool { return C.cpy_self().depth > 0 }

// AsNested counts the calling thread as inside a bridge call while f runs. Its goroutine must stay on the thread.
func AsNested(f func()) {
	t := C.cpy_self()
	t.depth++
	defer func() { t.depth-- }()
	f()
}

// Releasing reports whether the calling thread is releasing queued references.
func Releasing() bool { return C.cpy_self().quiet > 0 }

// Release gives up one reference to each object, and counts them.
func Release(refs []uintptr) {
	C.cpy_release((*C.pyobj)(unsafe.Pointer(unsafe.SliceData(refs))), C.size_t(len(refs)))
}

// Close takes the GIL and releases one reference. It fails if the gate refuses.
func Close(ref Ptr, run uint32) bool { return bool(C.cpy_close(C.pyobj(ref), C.uint32_t(run))) }

// Activity is what a thread is doing, as far as the bridge knows.
type Activity int

// The activities.
const (
	Idle           Activity = C.CPY_IDLE
	Waiting        Activity = C.CPY_WAITING
	InPython       Activity = C.CPY_IN_PYTHON
	InForeignCode  Activity = C.CPY_OUTSIDE
	HoldingOutside Activity = C.CPY_OUTSIDE_HOLDING
	Parked         Activity = C.CPY_PARKED
)

// Thread describes an OS thread that has crossed the border.
type Thread struct {
	ID          int    // the kernel's
	Ident       uint64 // Python's
	Calls       int    // in flight through the gate
	Destructing bool   // in a destructor that cleanup runs
	Released    int64  // references so far
	Activity    Activity
	Role        Role          // of its latest wait
	Since       time.Duration // since that wait began
}

// Threads needs no GIL.
func Threads() []Thread {
	var records []C.cpy_thread
	count := 32
	for len(records) < count {
		records = make([]C.cpy_thread, 2*count)
		count = int(C.cpy_list_threads(&records[0], C.int(len(records))))
	}
	now := C.cpy_now()
	threads := make([]Thread, count)
	for i, t := range records[:count] {
		threads[i] = Thread{
			ID: int(t.tid), Ident: uint64(t.ident), Calls: int(t.calls),
			Destructing: t.destructing > 0, Released: int64(t.counters[C.CPY_RELEASED]),
			Activity: Activity(t.activity), Role: Role(t.role), Since: time.Duration(now - t.since),
		}
	}
	return threads
}

// Count adds the threads' counters to s. It needs no GIL.
func Count(s *stats.Snapshot) {
	var counters [C.CPY_COUNTERS]C.int64_t
	C.cpy_totals(&counters[0], nil)
	for role, total := range []*time.Duration{
		Caller: &s.WaitCall, Returner: &s.WaitReturn, Closer: &s.WaitClose,
		Constructor: &s.WaitConstructor, Cleaner: &s.WaitCleanup,
	} {
		*total += time.Duration(counters[role])
	}
	s.Released += int64(counters[C.CPY_RELEASED])
	s.Wrappers += int64(counters[C.CPY_WRAPPERS])
}

// TimeCalls starts the histogram that CallLatency returns.
func TimeCalls() {
	useExactClock()
	atomic.StoreInt32((*int32)(&C.cpy_state.timing), 1)
}

func useExactClock() { atomic.StoreInt32((*int32)(&C.cpy_state.exact), 1) }

// CallLatency needs no GIL.
func CallLatency() []stats.Bucket {
	var counters [C.CPY_COUNTERS]C.int64_t
	counts := make([]int64, C.ABI_BUCKETS)
	C.cpy_totals(&counters[0], (*C.int64_t)(&counts[0]))
	return stats.Buckets(counts)
}

// IsOwnThread returns a C function, bool (*)(void), that reports whether Python itself runs the calling thread:
// its main thread, or one that it started. It needs no GIL.
func IsOwnThread() unsafe.Pointer { return C.cpy_is_own_thread }
