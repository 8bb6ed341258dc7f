package strategy

// Init has whoever makes a handle release a batch.
var Init = register("init", 1, func(t Tuning) Strategy { return onInit{batch: t.Batch} })

type onInit struct {
	Base
	batch int
}

func (onInit) Occasions() Occasions { return Occasions{Constructed: true} }

func (s onInit) Constructed(q Queue) { q.Release(s.batch) }
