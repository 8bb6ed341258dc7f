package cleanup

const (
	leastQuota = 16
	firstCreep = 1.0 / 32
	leastCreep = 1.0 / 512
	edge       = leastStep / 16 // the growth that shows a pool of freed memory to be used up
)

// reuseWatch serves allocators that keep freed memory, as that of free-threaded Python does.
// Resident size then stands still until the pool is used up, so each round would end a step higher
// than the last. Once it has seen that happen, it calls for a collection by the number of handles.
type reuseWatch struct {
	lastFreed int64 // by a collection whose memory did not come back
	perStep   int64 // the handles that one step of growth was worth
	floor     int64 // the handles that the last collection left

	// The resident size when the quota was set, and its highest since. A whole step more ends the quota.
	began, pool int64

	// The quota creeps up, so that a wrong guess wears off, and more slowly each time it proves right.
	quota, creep float64
}

func (r *reuseWatch) active() bool { return r.quota > 0 }

func (r *reuseWatch) due(handles int64) bool {
	return r.active() && float64(handles-r.floor) >= r.quota
}

// grew takes note of a collection that growth called for. kept says that the memory did not come back.
func (r *reuseWatch) grew(freed, left, size int64, kept bool) {
	// If the last round's memory was used again, only the further handles made the process grow.
	further := freed - r.lastFreed
	switch {
	case !kept || freed <= 0:
		*r = reuseWatch{}
	case r.lastFreed > 0 && further >= max(leastQuota, r.lastFreed/8):
		*r = reuseWatch{perStep: further, floor: left, began: size, pool: size, quota: float64(further), creep: firstCreep}
	default:
		*r = reuseWatch{lastFreed: freed}
	}
}

// relieveReused collects because the quota is full.
func (g *governor) relieveReused() {
	r, before, size := &g.reuse, g.memory.Handles(), g.size()
	helped := g.relieve(false, func() bool { return float64(before-g.memory.Handles()) >= r.quota/2 })
	r.floor = g.memory.Handles()
	switch {
	case !helped:
		*r = reuseWatch{}
	case size > r.pool+edge:
		r.pool, r.quota, r.creep = size, float64(r.perStep), max(r.creep/2, leastCreep)
	default:
		r.quota *= 1 + r.creep
	}
}
