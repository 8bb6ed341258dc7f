// Package strategy holds the answers to "who releases the references of dead handles, and when".
//
// Each strategy is one file, which registers it. Settings, the command and the tests read the registry.
package strategy

import (
	"context"
	"runtime"
	"time"
)

// Strategy is called on the occasions that it asks for. Embed Base to leave the others out.
type Strategy interface {
	// Occasions is asked once.
	Occasions() Occasions
	// Constructed is called, perhaps without the GIL, by a thread that makes a Java handle while there is a backlog.
	Constructed(Queue)
	// Leaving is called, with the GIL, by a thread that leaves a bridge call.
	Leaving(Queue, Call)
	// Work runs on a thread of its own, without the GIL, until the context ends.
	Work(context.Context, Queue)
}

// Occasions says when a strategy is to be called. Whatever it leaves at zero costs the program nothing.
type Occasions struct {
	Constructed, Work bool
	// The backlogs from which Leaving is called for a thread's outermost call, and for a nested one.
	Outermost, Nested int
	// Poll is how often Leaving is called on one of the busy threads, whatever the backlog.
	Poll time.Duration
}

// Call describes the call that a thread is leaving.
type Call struct {
	Outermost bool
	Poll      bool // Occasions.Poll has passed, and it is this thread's turn
}

// Queue holds the references that wait to be released. Its methods take the GIL if they need it.
type Queue interface {
	// Len returns the backlog.
	Len() int
	// Release releases at most that many references, and returns how many it did.
	Release(most int) int
	// ReleaseFor releases until it has done the least number and spent the budget, or none is left.
	ReleaseFor(least int, budget time.Duration) int
	// Arrivals signals, to Work, that references have been queued.
	Arrivals() <-chan struct{}
	// Alarms signals, to Work, that it should call WatchMemory at once.
	Alarms() <-chan struct{}
	// WatchMemory, in Work, asks the collectors for help if memory has grown, and looks for loops. Elsewhere it raises the alarm.
	WatchMemory()
}

// Tuning holds the settings that strategies obey.
type Tuning struct {
	Batch                     int
	ActiveSleep, PassiveSleep time.Duration
	Collect                   bool // it may force collections
}

// Base does nothing on every occasion.
type Base struct{}

// Occasions asks for none.
func (Base) Occasions() Occasions { return Occasions{} }

// Constructed does nothing.
func (Base) Constructed(Queue) {}

// Leaving does nothing.
func (Base) Leaving(Queue, Call) {}

// Work does nothing.
func (Base) Work(context.Context, Queue) {}

// sleep reports whether the context still lasts after d.
func sleep(ctx context.Context, d time.Duration) bool {
	if d == 0 {
		runtime.Gosched()
	}
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}
