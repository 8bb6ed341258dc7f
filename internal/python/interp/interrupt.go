package interp

import (
	"sync"
	"time"

	"github.com/gojpy/gojpy/internal/python/cpy"
)

// importPatience is how long an interruption or an alarm waits for imports. One that is cut
// short may leave a lock held, or an extension module that cannot be loaded again.
const importPatience = 10 * time.Second

// areImporting needs the GIL, and the threads' idents.
func areImporting(threads ...uint64) []bool {
	idents, importing := make([]cpy.Ptr, len(threads)), make([]bool, len(threads))
	for i, thread := range threads {
		idents[i] = cpy.Int(int64(thread))
	}
	answer := Support().Call("are_importing", idents...)
	defer answer.Release()
	items, holder := answer.Items()
	defer holder.Release()
	cpy.ClearError() // without an answer, none is
	for i, item := range items {
		importing[i] = item == cpy.True
	}
	return importing
}

// Interruption is a stretch of one thread's work that other threads may cut short.
type Interruption struct {
	target cpy.Target
	thread uint64

	// The lock is taken with the GIL, and nothing blocks under it.
	sync.Mutex
	over, fired bool
}

// Interruptible begins such a stretch on the calling thread.
func Interruptible() *Interruption { return &Interruption{target: cpy.Self(), thread: cpy.Ident()} }

// Fire makes the thread raise KeyboardInterrupt at its next Python instruction, unless End came
// first. It waits for the GIL, and for the end of any cleanup or import that the thread is doing.
func (i *Interruption) Fire() {
	for done, began := false, time.Now(); ; time.Sleep(time.Millisecond) {
		refused := Assist(func() {
			importing := time.Since(began) < importPatience && areImporting(i.thread)[0]
			i.Lock()
			defer i.Unlock()
			i.fired = i.fired || !i.over && !importing && i.target.Interrupt()
			done = i.fired || i.over
		})
		if done || refused != nil { // a stopped interpreter has nothing to interrupt
			return
		}
	}
}

// End withdraws an exception that was not raised in time. The caller holds the GIL, if it can be had.
func (i *Interruption) End() {
	i.Lock()
	defer i.Unlock()
	if i.fired && !i.over {
		i.target.Withdraw()
	}
	i.over = true
}
