package cleanup

import (
	"sync"
	"time"
)

// The times that a complete collection is taken to need, until one has been timed.
const (
	javaNanosPerByte     = 2
	pythonNanosPerObject = 60
)

// cost foretells the pause of a complete collection from the size of its heap.
type cost struct {
	perUnit float64

	mutex sync.Mutex
	size  int64         // after the last collection
	took  time.Duration // the shorter of the last two, so that one mishap does not rule out all others
	last  time.Duration
}

func (c *cost) of(size int64) time.Duration {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if size < c.size {
		return time.Duration(float64(c.took) * float64(size) / float64(c.size))
	}
	return c.took + time.Duration(c.perUnit*float64(size-c.size))
}

func (c *cost) note(took time.Duration, size int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.last == 0 {
		c.last = time.Duration(c.perUnit * float64(size))
	}
	c.size, c.took, c.last = size, min(took, c.last), took
}

// gauge tells when a size has grown by a step from its lowest point since the last collection.
type gauge struct {
	base, step int64
}

func (g *gauge) grown(size int64) bool {
	g.base = min(g.base, size)
	return size-g.base >= g.step
}

// reset starts the next round with the least step, or after a fruitless collection a doubled one.
func (g *gauge) reset(size, least, most int64, fruitful bool) {
	g.base = size
	if fruitful {
		g.step = least
	} else {
		g.step = max(least, min(2*g.step, most))
	}
}
