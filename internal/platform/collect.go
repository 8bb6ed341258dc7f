package platform

import (
	"runtime"
	"runtime/metrics"
	"time"
)

// CollectGo runs Go's collector, and returns when the cleanups that it queued have run, or have stopped running.
// They may be stuck behind one of the program's own, which wants the GIL or a lock that the caller holds.
func CollectGo() {
	const patience = 100 * time.Millisecond
	runtime.GC()
	counts := []metrics.Sample{{Name: "/gc/cleanups/queued:cleanups"}, {Name: "/gc/cleanups/executed:cleanups"}}
	metrics.Read(counts)
	queued, executed := counts[0].Value.Uint64(), counts[1].Value.Uint64()
	for moved := time.Now(); executed < queued && time.Since(moved) < patience; {
		time.Sleep(50 * time.Microsecond)
		metrics.Read(counts)
		if now := counts[1].Value.Uint64(); now > executed {
			executed, moved = now, time.Now()
		}
	}
}
