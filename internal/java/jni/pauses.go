package jni

// #include "glue.h"
import "C"

import (
	"sync/atomic"
	"time"
)

// PausesAfter gives visit the pauses that followed the first few, as far as they are still remembered.
// It returns the number to pass next time.
func PausesAfter(seen int64, visit func(began time.Time, took time.Duration)) int64 {
	count := Collections()
	now, clock := time.Now(), int64(C.platform_now(true))
	// The older half is left out, since the JVM may be writing over it.
	for n := max(seen, count-C.GOJNI_RECENT_PAUSES/2); n < count; n++ {
		pause := &C.gojni_recent_pauses[n%C.GOJNI_RECENT_PAUSES]
		began, took := atomic.LoadInt64((*int64)(&pause.began)), atomic.LoadInt64((*int64)(&pause.took))
		visit(now.Add(time.Duration(began-clock)), time.Duration(took))
	}
	return count
}
