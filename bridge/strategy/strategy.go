// Package strategy lets a Go program add a cleanup strategy: its own answer to "who releases the
// Python references of dead handles, and when".
//
// Register it, and then start the bridge or hand over to the gojpy command (package bridge/command).
// PyObject.cleanup then accepts its name, and gojpy compare gives it a row.
package strategy

import (
	"context"
	"time"
)

// Strategy drains the queue of references whose handles a collector has found dead. Embed Base to leave a method out.
//
// A panic in either method ends the process with status 2, as it would on any goroutine.
type Strategy interface {
	// Leaving is called, with the GIL, by each thread that leaves a bridge call while the queue is not empty.
	// It delays that call, and must not wait. Its Queue is good only on that goroutine, until it returns.
	// On a free-threaded Python, several threads may be in it at once.
	Leaving(Queue, Call)
	// Work runs on a thread of its own, without the GIL, beside Leaving. It must return when the context ends,
	// since stopping Python waits for that.
	Work(context.Context, Queue)
}

// Call describes the call that a thread is leaving.
type Call struct {
	// Outermost says that the thread is in no other bridge call.
	Outermost bool
}

// Queue holds the references that wait to be released. Its methods take the GIL if they need it.
type Queue interface {
	// Len returns the number of references.
	Len() int
	// Release releases at most that many, oldest first, and returns how many it did. Their destructors run inside it.
	Release(most int) int
	// Arrivals signals, to Work, that references have been queued.
	Arrivals() <-chan struct{}
	// WatchMemory asks the collectors for help if memory has grown, as the strategy adaptive does.
	// To keep memory bounded, call it from Work about ten times a second.
	WatchMemory()
}

// Tuning holds the properties that a strategy may obey.
type Tuning struct {
	// Batch is PyObject.batch_close_size.
	Batch int
	// ActiveSleep and PassiveSleep are PyObject.active_sleep_millis and PyObject.passive_sleep_millis.
	ActiveSleep, PassiveSleep time.Duration
}

// Base does nothing.
type Base struct{}

// Leaving does nothing.
func (Base) Leaving(Queue, Call) {}

// Work does nothing.
func (Base) Work(context.Context, Queue) {}
