// Command own-strategy is the gojpy command with one more cleanup strategy:
//
//	go run ./examples/own-strategy compare --quick
package main

import (
	"context"
	"time"

	"github.com/gojpy/gojpy/bridge/command"
	"github.com/gojpy/gojpy/bridge/strategy"
)

// batched lets callers release only whole batches, and has its worker take what they leave.
type batched struct{ size int }

func (s batched) Leaving(q strategy.Queue, call strategy.Call) {
	if call.Outermost && q.Len() >= s.size {
		q.Release(s.size)
	}
}

func (s batched) Work(ctx context.Context, q strategy.Queue) {
	for tick := time.Tick(100 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			q.WatchMemory()
			q.Release(q.Len())
		}
	}
}

func main() {
	strategy.Register("batched", func(t strategy.Tuning) strategy.Strategy { return batched{size: t.Batch} })
	command.Main()
}
