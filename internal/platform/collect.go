package platform

import (
	"runtime/metrics"
	"sync"
	"time"
)

// AwaitCleanups reports whether the functions that Go's collector has queued have run. It gives up once none has ended for
// that long, since they may be stuck behind one of the program's own. Such a one costs the wait once, and not at every call.
func AwaitCleanups(patience time.Duration) bool {
	for queued, executed := cleanupCounts(); executed < queued; _, executed = cleanupCounts() {
		if standingFor(executed) >= patience {
			return false
		}
		time.Sleep(100 * time.Microsecond)
	}
	return true
}

func cleanupCounts() (queued, executed uint64) {
	samples := []metrics.Sample{{Name: "/gc/cleanups/queued:cleanups"}, {Name: "/gc/cleanups/executed:cleanups"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64(), samples[1].Value.Uint64()
}

// standstill is the last count at which cleanups were seen waiting.
var standstill struct {
	sync.Mutex
	at    uint64
	since time.Time
}

func standingFor(executed uint64) time.Duration {
	standstill.Lock()
	defer standstill.Unlock()
	if standstill.since.IsZero() || standstill.at != executed {
		standstill.at, standstill.since = executed, time.Now()
	}
	return time.Since(standstill.since)
}
