package strategy

import "context"

// Thread has a worker release a batch, and then sleep: briefly if the batch was full.
var Thread = register("thread", 2, func(t Tuning) Strategy { return thread{Tuning: t} })

type thread struct {
	Base
	Tuning
}

func (thread) Occasions() Occasions { return Occasions{Work: true} }

func (s thread) Work(ctx context.Context, q Queue) {
	for {
		pause := s.PassiveSleep
		if q.Release(s.Batch) == s.Batch {
			pause = s.ActiveSleep
		}
		if !sleep(ctx, pause) {
			return
		}
	}
}
