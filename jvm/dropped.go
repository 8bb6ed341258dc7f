package jvm

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform"
)

// Go's collector sees a few bytes for each Object, and so may have no reason to run while dropped ones fill
// Java's heap. A ledger runs it when the open Objects and Java's heap have both grown.
type ledger struct {
	open, dropped atomic.Int64
	// Java's heap is looked at only when open passes mark, which a program that closes its Objects stops doing.
	mark atomic.Int64
	// The lowest that open has been since the last forced collection, and since the last look.
	// Objects that come and go do not add to the difference.
	fewest, lasting atomic.Int64
	nextLook        atomic.Int64 // nanoseconds after epoch

	// The lock is held through a collection, which stops the other goroutines from making more Objects meanwhile.
	sync.Mutex
	// low is the least that Java's heap has held since the last forced collection.
	low int64
	// futile is what it held when a collection last found nothing, for as long as dropped stays at futileAt.
	futile, futileAt int64
}

const (
	// lookEvery is too short to fill much of a heap, and long against the microsecond that a look takes.
	lookEvery = 200 * time.Microsecond
	// Up to many open Objects may be only those of calls in flight. Up to few are not worth a collection.
	many, few = 16, 2
	// cleanupPatience bounds the wait for Go's cleanups, which may be stuck behind one of the program's own.
	cleanupPatience = time.Second
)

var (
	ownedObjects ledger
	epoch        = time.Now()

	getRuntime  = static("java/lang/Runtime", "getRuntime", "()Ljava/lang/Runtime;")
	maxMemory   = virtual("java/lang/Runtime", "maxMemory", "()J")
	totalMemory = virtual("java/lang/Runtime", "totalMemory", "()J")
	freeMemory  = virtual("java/lang/Runtime", "freeMemory", "()J")
)

func (l *ledger) noteMade() {
	if l.open.Add(1) > l.mark.Load() && l.due() {
		l.look()
	}
}

func (l *ledger) noteClosed() { l.noteEnded(many) }

func (l *ledger) noteDropped() {
	l.dropped.Add(1)
	l.noteEnded(0)
}

func (l *ledger) noteEnded(slack int64) {
	open := l.open.Add(-1)
	lower(&l.mark, open+slack)
	lower(&l.fewest, open)
	lower(&l.lasting, open)
}

func lower(value *atomic.Int64, to int64) {
	for old := value.Load(); to < old && !value.CompareAndSwap(old, to); {
		old = value.Load()
	}
}

func (l *ledger) due() bool { return int64(time.Since(epoch)) >= l.nextLook.Load() }

func (l *ledger) look() {
	l.Lock()
	defer l.Unlock()
	if !l.due() {
		return
	}
	defer func() { l.nextLook.Store(int64(time.Since(epoch) + lookEvery)) }()
	open := l.open.Load()
	l.mark.Store(open)
	added := l.lasting.Swap(open) - l.fewest.Load()
	used, limit, ok := javaHeap()
	if !ok || !l.crowded(added, used, limit) {
		return
	}
	before := l.dropped.Load()
	runtime.GC()
	platform.AwaitCleanups(cleanupPatience)
	l.fewest.Store(l.open.Load())
	if l.low = used; l.dropped.Load() == before {
		l.futile, l.futileAt = used, before
	}
}

// crowded reports whether the Objects that were added may be what has taken much of the room in Java's heap.
func (l *ledger) crowded(added, used, limit int64) bool {
	l.low = min(l.low, used)
	grown := func(from, thirds int64) bool { return used-from > (limit-from)/3*thirds }
	// Or a program that keeps its Objects would pay for a collection each time that garbage fills the heap.
	if l.dropped.Load() == l.futileAt && !grown(min(l.futile, limit/3*2), 1) {
		return false
	}
	return added > many && grown(l.low, 1) || added > few && grown(l.low, 2)
}

// javaHeap returns the bytes in use, garbage included, and the most that there may be.
func javaHeap() (used, limit int64, ok bool) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if theVM.stopping.Load() {
		return 0, 0, false
	}
	// The caller of AdoptGlobal may have an exception pending.
	e := jni.Current()
	if e == 0 || e.ExceptionCheck() {
		return 0, 0, false
	}
	// No script here: describing a failure would make an Object.
	java, ok := getRuntime.try(e, 0)
	if ok {
		defer e.DeleteLocalRef(java.Ref())
	}
	ask := func(method *builtin) (bytes jni.Value) {
		if ok {
			bytes, ok = method.try(e, java.Ref())
		}
		return bytes
	}
	used, limit = int64(ask(totalMemory)-ask(freeMemory)), int64(ask(maxMemory))
	if !ok {
		e.DeleteLocalRef(e.TakeException())
	}
	return used, limit, ok && used >= 0
}
