package cleanup

import (
	"sync"
	"sync/atomic"
	"unsafe"
)

const (
	ended  = 1 // bit of Cell.state: closed or noticed
	oneUse = 2 // the rest of Cell.state counts calls in flight

	stripeCount = 64
	spanShift   = 13 // Go's allocator hands each processor spans of 8 KiB
)

// Cell is the part of a Go handle that outlives it: one Python reference, and the state
// that decides who releases it. org.jpy.Handle is its twin in Java.
type Cell struct {
	Ref uintptr
	Run uint32

	state      atomic.Int32
	stripe     *stripe
	prev, next *Cell
	note       atomic.Pointer[note]
}

// Acquire keeps the reference from being released until Done. It fails once the cell has ended.
func (c *Cell) Acquire() bool {
	for {
		state := c.state.Load()
		if state&ended != 0 {
			return false
		}
		if c.state.CompareAndSwap(state, state+oneUse) {
			return true
		}
	}
}

// Done ends a use, and reports whether the caller must now release the reference.
func (c *Cell) Done() (release bool) { return c.state.Add(-oneUse) == ended }

// Ended reports whether the cell has been closed or noticed.
func (c *Cell) Ended() bool { return c.state.Load()&ended != 0 }

// Close ends the cell, and reports whether the caller must release the reference.
// If calls are in flight, that falls to the last of them.
func (c *Cell) Close() (release bool) { return c.end(&c.stripe.closed) }

// Notice is Close for a handle that the collector found dead.
func (c *Cell) Notice() (release bool) { return c.end(&c.stripe.noticed) }

func (c *Cell) end(counter *int64) bool {
	state := c.state.Or(ended)
	if state&ended != 0 {
		return false
	}
	s := c.stripe
	s.Lock()
	defer s.Unlock()
	*counter++
	if c.prev != nil {
		c.prev.next = c.next
	} else {
		s.first = c.next
	}
	if c.next != nil {
		c.next.prev = c.prev
	}
	c.prev, c.next = nil, nil
	return state == 0
}

type stripe struct {
	sync.Mutex
	first                 *Cell
	made, closed, noticed int64
	_                     [88]byte // keeps neighbours on other cache lines
}

// Cells tracks the live Go handles. The zero value is ready for use.
type Cells struct {
	stripes [stripeCount]stripe
	// Sample is every how many cells the stack of their maker is recorded, or 0.
	Sample atomic.Int32
}

// Track makes a cell that owns ref.
func (cs *Cells) Track(ref uintptr, run uint32) *Cell {
	c := &Cell{Ref: ref, Run: run}
	if every := cs.Sample.Load(); every > 0 {
		c.sample(every)
	}
	// Goroutines have no number, but cells made on one processor lie in one span.
	s := &cs.stripes[uintptr(unsafe.Pointer(c))>>spanShift%stripeCount]
	c.stripe = s
	s.Lock()
	defer s.Unlock()
	s.made++
	if c.next = s.first; c.next != nil {
		c.next.prev = c
	}
	s.first = c
	return c
}

// Counts returns how many cells were made, closed and noticed.
func (cs *Cells) Counts() (made, closed, noticed int64) {
	for i := range cs.stripes {
		s := &cs.stripes[i]
		s.Lock()
		made, closed, noticed = made+s.made, closed+s.closed, noticed+s.noticed
		s.Unlock()
	}
	return made, closed, noticed
}

// Live returns the cells that have not ended.
func (cs *Cells) Live() []*Cell {
	var live []*Cell
	for i := range cs.stripes {
		s := &cs.stripes[i]
		s.Lock()
		for c := s.first; c != nil; c = c.next {
			live = append(live, c)
		}
		s.Unlock()
	}
	return live
}
