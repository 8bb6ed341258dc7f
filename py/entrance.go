package py

import (
	"context"
	"runtime"

	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/platform/turnstile"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// entrance stands before everything here that waits for the GIL.
var entrance = turnstile.Turnstile{
	Nested:   func() bool { return cpy.InCall() || cpy.HasGIL() || currentScope() != nil },
	Busy:     pythonIsBusy,
	AwaitUse: func() { _ = interp.Hold(cpy.Cleaner, 0, func() {}) }, // a refusal is as good: the queue will get it too
}

func enter() { _ = entrance.Enter(context.Background()) } // only a context that ends makes it fail

func pythonIsBusy() bool {
	var calling []int
	for _, thread := range cpy.Threads() {
		if thread.Activity == cpy.Waiting {
			return true
		}
		if thread.Calls > 0 {
			calling = append(calling, thread.ID)
		}
	}
	if cpy.FreeThreaded() {
		return platform.AreRunning(calling, runtime.GOMAXPROCS(0))
	}
	return platform.AreRunning(calling, 1)
}
