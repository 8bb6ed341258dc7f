package cpy

// #include "lazy.h"
import "C"

import (
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/platform"
)

const (
	// lookEvery is the monitor's period. A call that it sees twice is long.
	lookEvery = time.Millisecond
	// idleLooks is how often it finds nothing new before it ends.
	idleLooks = 100
	// renudgeEvery is the most looks between two nudges of a call that cannot give the GIL up yet.
	renudgeEvery = 32
)

// cpyWakeMonitor cannot panic.
//
//export cpyWakeMonitor
func cpyWakeMonitor() { go monitor() }

// monitor nudges a thread that stays in one lazy call, which makes it give the GIL up.
func monitor() {
	number, watched := (*int64)(&C.cpy_lazy.number), (*int32)(&C.cpy_lazy.watched)
	for last, looks := int64(0), 0; ; looks++ {
		switch seen := atomic.LoadInt64(number); {
		case seen != last:
			last, looks = seen, 0
		case seen&1 == 1 && (looks&(looks-1) == 0 || looks%renudgeEvery == 0):
			platform.Nudge(int(atomic.LoadInt32((*int32)(&C.cpy_lazy.tid))))
		case seen&1 == 0 && looks > idleLooks:
			atomic.StoreInt32(watched, 0)
			// A call that has just begun may have seen the flag set. If it saw it clear, it starts the next monitor.
			if atomic.LoadInt64(number) == last || !atomic.CompareAndSwapInt32(watched, 0, 1) {
				return
			}
		}
		time.Sleep(lookEvery)
	}
}
