package strategy

// InitThread is Init and Thread at once.
var InitThread = register("init,thread", 100, func(t Tuning) Strategy { return initThread{thread{Tuning: t}} })

type initThread struct{ thread }

func (initThread) Occasions() Occasions { return Occasions{Constructed: true, Work: true} }

func (s initThread) Constructed(q Queue) { q.Release(s.Batch) }
