package strategy

// Deferred releases the backlog when a thread leaves its outermost bridge call.
var Deferred = register("deferred", 4, func(Tuning) Strategy { return deferred{} })

type deferred struct{ Base }

func (deferred) Occasions() Occasions { return Occasions{Outermost: 1} }

func (deferred) Leaving(q Queue, call Call) {
	if call.Outermost {
		q.Release(q.Len()) // only what is there now, so that other threads cannot keep this one here
	}
}
