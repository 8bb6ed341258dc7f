package interp

import (
	"sync"

	"github.com/gojpy/gojpy/internal/cpy"
)

// Interruption is a stretch of one thread's work that other threads may cut short.
type Interruption struct {
	ident uint64

	// The lock is taken with the GIL, and nothing blocks under it.
	sync.Mutex
	over, fired bool
}

// Interruptible begins such a stretch on the calling thread.
func Interruptible() *Interruption { return &Interruption{ident: cpy.Ident()} }

// Fire makes the thread raise KeyboardInterrupt at its next Python instruction, unless End came
// first. It waits for the GIL.
func (i *Interruption) Fire() {
	_ = Hold(cpy.Cleaner, 0, func() { // a stopped interpreter has nothing to interrupt
		i.Lock()
		defer i.Unlock()
		if !i.over {
			i.fired = true
			cpy.Interrupt(i.ident, cpy.KeyboardInterrupt)
		}
	})
}

// End withdraws an exception that was not raised in time. The caller holds the GIL.
func (i *Interruption) End() {
	i.Lock()
	defer i.Unlock()
	if i.over = true; i.fired {
		cpy.Interrupt(i.ident, 0)
	}
}
