package cpy

// #include "cpy.h"
import "C"

import (
	"sync"
	"time"
)

// The C side counts time in ticks, which are cheaper to read than a clock.
var firstTick, firstInstant = readClocks()

// readClocks reads both at one moment, trying again if the thread was held up in between.
func readClocks() (C.int64_t, time.Time) {
	for {
		before := time.Now()
		tick := C.cpy_ticks()
		if time.Since(before) < 20*time.Microsecond {
			return tick, before
		}
	}
}

// tickLength returns the nanoseconds in a tick. It is measured once, so that no counter ever falls.
var tickLength = sync.OnceValue(func() float64 {
	time.Sleep(5*time.Millisecond - time.Since(firstInstant))
	tick, instant := readClocks()
	return float64(instant.Sub(firstInstant)) / float64(tick-firstTick)
})
