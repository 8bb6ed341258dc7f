package interp

import (
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup"
	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/internal/stats"
)

// Guest is the other owner of handles: the bridge, on behalf of Java.
type Guest interface {
	// Settings reads the settings for a run that Go starts, whose own properties beat the guest's.
	Settings(own map[string]string) (settings.Settings, error)
	// Begin is called with the GIL as a run opens. False means that an exception is pending.
	Begin(run uint32) bool
	// Exit is called without the GIL when a Python main program is over.
	Exit()
	// End is called when the interpreter has been finalised.
	End()

	// Worker runs the cleanup worker's loop, on a thread of its choice, and returns when it ends.
	Worker(loop func())
	// Notice queues the handles that its collector has found dead so far.
	Notice()
	// Count adds its counters to s.
	Count(s *stats.Snapshot)
	// Java returns its heap.
	Java() cleanup.Java
}

var guest atomic.Pointer[Guest]

// SetGuest takes effect from the next run. For one that is open, the caller calls Begin itself.
func SetGuest(g Guest) { guest.Store(&g) }

// ReadSettings is Guest.Settings.
func ReadSettings(own map[string]string) (settings.Settings, error) { return theGuest().Settings(own) }

func theGuest() Guest {
	if g := guest.Load(); g != nil {
		return *g
	}
	return nobody{}
}

// nobody is the guest of a program that uses package py alone.
type nobody struct{}

func (nobody) Settings(own map[string]string) (settings.Settings, error) {
	settings.Warn(slices.Collect(maps.Keys(own)))
	return settings.Read(settings.FromMap(own))
}

func (nobody) Begin(uint32) bool     { return true }
func (nobody) Exit()                 {}
func (nobody) End()                  {}
func (nobody) Worker(loop func())    { loop() }
func (nobody) Notice()               {}
func (nobody) Count(*stats.Snapshot) {}
func (n nobody) Java() cleanup.Java  { return n }

func (nobody) Handles() int64                                  { return 0 }
func (nobody) Heap() (used, limit int64)                       { return 0, 0 }
func (nobody) Footprint() (within, beside int64)               { return 0, 0 }
func (nobody) Collections() int64                              { return 0 }
func (nobody) Collect(cleanup.Effort) (time.Duration, bool)    { return 0, false }
func (nobody) Mirror(bool, func(func()) bool) cleanup.Mirrored { return cleanup.Mirrored{} }
func (nobody) ExpectsLoops() bool                              { return false }
func (nobody) CollectCycles() int                              { return 0 }
