package cleanup

import (
	"math"
	"time"
)

const (
	oldStep    = 2 * leastStep // growth that young collections have left, and that calls for a concurrent cycle
	freeGrowth = 512 << 20     // what the program may add during a cycle, before it is slowed
	slowRate   = 64 << 20      // and what it may then add each second
	slowLook   = 5 * time.Millisecond
)

// concurrentCycle is the way to handles that have lived long, in a heap too large for a full collection.
type concurrentCycle struct {
	old     gauge
	noYoung bool // the collector has no young collection that we can cause
	none    bool // or no such cycle
	slows   bool // the last one freed something, so the next is worth waiting for

	ended      chan bool // whether it ran; nil between cycles
	began      time.Time
	free, rate int64
	drained    int64
}

func (c *concurrentCycle) running() bool { return c.ended != nil }

// allowed returns the size above which callers wait.
func (c *concurrentCycle) allowed() int64 {
	if !c.running() || !c.slows {
		return math.MaxInt64 / 2
	}
	return c.free + int64(time.Since(c.began).Seconds()*float64(c.rate))
}

// considerCycle is called when cheaper means have not helped.
func (g *governor) considerCycle(size int64) {
	c := &g.cycle
	step := min(c.old.step, max((g.ceiling()-c.old.base)/4, tightStep))
	if c.noYoung {
		step /= 2
	}
	if c.old.grown(size); size-c.old.base >= step && !g.fullFits() {
		g.beginCycle(size)
	}
}

func (g *governor) beginCycle(size int64) {
	c, java := &g.cycle, g.memory.Java()
	if c.running() || c.none || java.Handles() == 0 {
		return
	}
	room, ended := max(g.ceiling()-size, 0), make(chan bool, 1)
	c.ended, c.began, c.drained = ended, time.Now(), g.engine.drained.Load()
	c.free, c.rate = size+min(max(freeGrowth, size/4), room/2), min(slowRate, room/16)
	go func() {
		_, ran := java.Collect(Concurrent)
		ended <- ran
		g.alarm()
	}()
}

// tendCycle takes the verdict of a cycle that has ended. Until then it keeps the brake on while the program is too fast for it.
func (g *governor) tendCycle() {
	for c := &g.cycle; c.running(); time.Sleep(slowLook) {
		select {
		case ran := <-c.ended:
			g.drain()
			if c.ended, c.none, c.slows = nil, !ran, g.engine.drained.Load() > c.drained; c.slows {
				g.memory.Trim()
			}
			size := g.measure()
			c.old.reset(size, max(oldStep, size/4), max(backedOffTo, size/2), c.slows)
			g.resident.reset(size, max(leastStep, size/4), max(backedOffTo, size/2), c.slows)
			return
		default:
		}
		size := g.size()
		if g.policy.lasts.Err() != nil || size < c.allowed() || size >= g.ceiling() || g.measure() < c.allowed() {
			return
		}
		if _, grown := g.residentGrown(); grown && !c.noYoung {
			return
		}
		g.apply(g.policy.Pause)
		g.drain()
	}
}
