package interp

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// ErrMainProgram is Stop's answer when Python is the main program, and so stops by itself.
var ErrMainProgram = errors.New("py: cannot stop the interpreter that runs the main program")

// exitWait bounds each wait of a process that is exiting anyway.
const exitWait = 2 * time.Second

// Stop closes the gate, waits for calls in flight, releases the backlog and finalises.
// If the wait expires it fails, and the interpreter runs on.
func Stop() error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	r := current.Load()
	switch {
	case r == nil:
		return nil
	case r.starter == 0:
		return ErrMainProgram
	case cpy.InCall():
		return errors.New("py: cannot stop the interpreter from inside a call into it")
	case r.stops == nil && r.starter != platform.ThreadID():
		return errors.New("py: only the thread that started the interpreter can stop it")
	}
	life.Lock()
	defer life.Unlock()
	if current.Load() != r {
		return nil
	}
	if r.stops == nil {
		return stop(r)
	}
	answer := make(chan error)
	r.stops <- answer
	return <-answer
}

// stop runs on the starting thread.
func stop(r *run) error {
	Engine.Quiet()
	cpy.SetGate(cpy.Closing)
	if busy := awaitCalls(Settings().StopWait); len(busy) > 0 {
		cpy.SetGate(cpy.Open)
		Engine.Begin(r.number, Settings())
		return fmt.Errorf("py: not stopped: after %v, calls into Python are still in flight on %s (end them, or raise gojpy.stop_wait_millis)",
			Settings().StopWait, strings.Join(busy, ", "))
	}
	Engine.Halt()
	cpy.RestoreThread()
	drain()
	cpy.Finalize()
	end()
	return nil
}

func drain() {
	theGuest().Notice()
	Engine.DrainAll()
}

// awaitCalls returns the names of the other threads that are still inside the gate after limit.
func awaitCalls(limit time.Duration) (busy []string) {
	deadline, self := time.Now().Add(limit), platform.ThreadID()
	for pause := 50 * time.Microsecond; ; pause = min(2*pause, 10*time.Millisecond) {
		late, found := time.Now().After(deadline), false
		for _, t := range cpy.Threads() {
			if t.Calls > 0 && t.ID != self && t.Activity != cpy.Parked {
				if found = true; late {
					busy = append(busy, platform.ThreadName(t.ID))
				}
			}
		}
		if late || !found {
			return busy
		}
		time.Sleep(pause)
	}
}

// ending is the last exit handler. After it CPython tears the interpreter down.
func (r *run) ending() {
	if r.exiting.Load() {
		return
	}
	wait := Settings().StopWait
	if r.starter == 0 {
		wait = min(wait, exitWait)
		cpy.WithoutGIL(theGuest().Exit)
		Engine.Quiet()
		cpy.SetGate(cpy.Closing)
	}
	// Python's own threads and exit handlers may have begun calls since Stop waited.
	var busy []string
	cpy.WithoutGIL(func() { busy = awaitCalls(wait) })
	drain()
	cpy.SetGate(cpy.Finalising)
	if len(busy) == 0 {
		cpy.WithoutGIL(func() { awaitCalls(wait) })
	}
	Engine.End()
	noteSurvivors()
	noteCompiled()
}

func end() {
	cpy.SetGate(cpy.Down)
	Engine.Quiet()
	Engine.End()
	current.Store(nil)
	theGuest().End()
}

// Exit is for a process that ends while the interpreter runs: it calls last, runs Python's exit
// handlers and flushes its streams. It gives up if the GIL is not to be had.
func Exit(last func()) {
	r := current.Load()
	if r == nil || !Running() || r.exiting.Swap(true) {
		return
	}
	entered, done := make(chan struct{}), make(chan struct{})
	finish := func() {
		defer close(done)
		_ = Hold(cpy.Cleaner, r.number, func() { // refused only if a stop got there first
			close(entered)
			last()
			if !Support().Call("run_exit_handlers").Discard() {
				cpy.ReportError()
			}
			Engine.Quiet()
			cpy.SetGate(cpy.Finalising)
		})
	}
	if cpy.HasGIL() {
		finish()
		return
	}
	go finish()
	select {
	case <-entered:
		<-done
	case <-done:
	case <-time.After(exitWait):
	}
}
