package interp

import (
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// patience is how many seconds one destructor may hold cleanup up before it is reported.
const patience = 5

// startWatchdog begins to look, once a second, for destructors that block.
var startWatchdog = sync.OnceFunc(func() {
	type destructor struct {
		thread int
		number int64
	}
	go func() {
		var looks map[destructor]int
		for range time.Tick(time.Second) {
			before := looks
			looks = map[destructor]int{}
			for _, t := range cpy.Threads() {
				// A parked thread has lost its interpreter, and holds nothing up.
				if d := (destructor{t.ID, t.Released}); t.Destructing && t.Activity != cpy.Parked {
					if looks[d] = before[d] + 1; looks[d] == patience+1 {
						reportBlocked(t)
					}
				}
			}
		}
	}()
})

func reportBlocked(t cpy.Thread) {
	answer := make(chan string, 1)
	go func() {
		_ = Hold(cpy.Cleaner, 0, func() { // if it is refused, no answer comes
			if text, ok := Support().Call("stack_of", cpy.Int(int64(t.Ident))).TakeText(); ok {
				answer <- text
			}
			cpy.ClearError()
		})
	}()
	stack := "  The GIL is not to be had, so its stack cannot be read. SIGQUIT prints all stacks.\n"
	select {
	case stack = <-answer:
	case <-time.After(exitWait):
	}
	fmt.Fprintf(os.Stderr, "gojpy: a destructor has held up cleanup on %s for %d s:\n%s", platform.ThreadName(t.ID), patience, stack)
}
