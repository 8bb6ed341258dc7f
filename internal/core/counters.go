package core

// #include <stdlib.h>
// #include "core.h"
import "C"

import (
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/stats"
)

const (
	stripeCount = 64
	stripeBytes = 128
)

// stripe is the counters of one org.jpy.Stripe.
type stripe struct {
	made, closed, noticed atomic.Int64
	_                     [stripeBytes - 24]byte
}

// stripes lies in C's memory, where Java writes to it.
var stripes = func() *[stripeCount]stripe {
	const size = stripeCount * stripeBytes
	memory := C.aligned_alloc(stripeBytes, size)
	clear(unsafe.Slice((*byte)(memory), size))
	return (*[stripeCount]stripe)(memory)
}()

var forcedJava, cyclePasses, cycleHandles atomic.Int64

// Count adds Java's counters to s.
func (guest) Count(s *stats.Snapshot) {
	for i := range stripes {
		// The ends come first, so that no more handles seem to have ended than were made.
		s.Closed += stripes[i].closed.Load()
		s.Noticed += stripes[i].noticed.Load()
		s.Made += stripes[i].made.Load()
	}
	s.ForcedJava, s.CyclePasses, s.CycleHandles = forcedJava.Load(), cyclePasses.Load(), cycleHandles.Load()
}

func javaHandles() int64 {
	var s stats.Snapshot
	guest{}.Count(&s)
	return s.Made - s.Closed - s.Noticed
}

// JavaCollections counts Java's collections, whoever asked for them.
func (guest) JavaCollections() int64 { return atomic.LoadInt64((*int64)(&C.core.collections)) }
