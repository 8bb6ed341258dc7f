package interp

import (
	"sync"
	"time"

	"github.com/gojpy/gojpy/internal/python/cpy"
)

// Interruption is a stretch of one thread's work that other threads may cut short.
type Interruption struct {
	target cpy.Target

	// The lock is taken with the GIL, and nothing blocks under it.
	sync.Mutex
	over, fired bool
}

// Interruptible begins such a stretch on the calling thread.
func Interruptible() *Interruption { return &Interruption{target: cpy.Self()} }

// Fire makes the thread raise KeyboardInterrupt at its next Python instruction, unless End came
// first. It waits for the GIL, and for the end of any cleanup that the thread is doing.
func (i *Interruption) Fire() {
	for done := false; ; time.Sleep(time.Millisecond) {
		refused := Assist(func() {
			i.Lock()
			defer i.Unlock()
			i.fired = i.fired || !i.over && i.target.Interrupt()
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
