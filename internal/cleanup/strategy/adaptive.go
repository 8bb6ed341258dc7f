package strategy

import (
	"context"
	"time"
)

// Adaptive has callers release in short slices, leaves the rest to a worker, and watches memory.
var Adaptive = register("adaptive", 5, func(t Tuning) Strategy { return adaptive{collect: t.Collect} })

const (
	callerSlice = 100 * time.Microsecond // the delay that a call accepts for cleanup
	workerSlice = 2 * time.Millisecond   // how long the worker keeps the GIL
	grace       = 20 * time.Millisecond  // how long a backlog sits before the worker takes it
	busyPoll    = 2 * time.Millisecond   // a thread can touch only a few megabytes of fresh pages in that time
	idlePoll    = 100 * time.Millisecond // how often the worker looks at memory
	helpAt      = 1 << 14                // the backlog from which producers help
	helpCount   = 64                     // what a helping call releases, however long it takes
)

type adaptive struct {
	Base
	collect bool
}

func (s adaptive) Occasions() Occasions {
	o := Occasions{Work: true, Outermost: 1, Nested: helpAt}
	if s.collect {
		o.Poll = busyPoll
	}
	return o
}

func (adaptive) Leaving(q Queue, call Call) {
	if q.Len() >= helpAt {
		q.ReleaseFor(helpCount, callerSlice)
	} else if call.Outermost {
		q.ReleaseFor(0, callerSlice)
	}
	if call.Poll {
		q.WatchMemory()
	}
}

func (adaptive) Work(ctx context.Context, q Queue) {
	tick := time.Tick(idlePoll)
	var overdue <-chan time.Time
	q.WatchMemory()
	for {
		select {
		case <-ctx.Done():
			return
		case <-q.Arrivals():
		case <-q.Alarms():
			q.WatchMemory()
		case <-tick:
			q.WatchMemory()
		case <-overdue:
			if overdue = nil; q.ReleaseFor(0, workerSlice) > 0 && q.Len() > 0 && sleep(ctx, 0) {
				overdue = time.After(0)
			}
		}
		if overdue == nil && q.Len() > 0 {
			overdue = time.After(grace)
		}
	}
}
