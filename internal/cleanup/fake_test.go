package cleanup

import (
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/internal/stats"
)

var allStrategies = strategy.All()

// fakePython is an Interpreter that notes what a real one would crash on.
type fakePython struct {
	gil        chan struct{} // nil on a free-threaded build; a channel, so that synctest sees the wait
	destructor func(ref uintptr)
	releasing  atomic.Bool   // the answer of Releasing
	late       time.Duration // how long the worker takes to begin
	holds      [2]atomic.Int64
	workers    atomic.Int64

	mutex    sync.Mutex
	idle     sync.Cond // signalled as a call ends
	open     bool
	calls    int
	run      uint32
	objects  []fakeObject // a reference is its index
	released []uintptr
	faults   []string
}

type fakeObject struct {
	run            uint32
	uses, releases int
}

func (p *fakePython) locked(f func()) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	f()
}

func (p *fakePython) fault(format string, args ...any) {
	p.faults = append(p.faults, fmt.Sprintf(format, args...))
}

func (p *fakePython) Hold(role Role, f func()) bool {
	p.holds[role].Add(1)
	return p.enter(f)
}

// enter passes the gate and calls f with the GIL.
func (p *fakePython) enter(f func()) (entered bool) {
	p.locked(func() {
		if entered = p.open; entered {
			p.calls++
		}
	})
	if !entered {
		return false
	}
	defer p.idle.Broadcast()
	defer p.locked(func() { p.calls-- })
	if p.gil != nil {
		p.gil <- struct{}{}
		defer func() { <-p.gil }()
	}
	f()
	return true
}

func (p *fakePython) Release(refs []uintptr) {
	for _, ref := range refs {
		p.locked(func() {
			object := &p.objects[ref]
			switch object.releases++; {
			case object.run != p.run:
				p.fault("reference %d of run %d was released in run %d", ref, object.run, p.run)
			case object.releases > 1:
				p.fault("reference %d was released twice", ref)
			case object.uses > 0:
				p.fault("reference %d was released during a use", ref)
			case p.open && p.calls == 0:
				p.fault("reference %d was released without the GIL", ref)
			}
			p.released = append(p.released, ref)
		})
		if p.destructor != nil {
			p.destructor(ref)
		}
	}
}

func (p *fakePython) Await(f func()) {
	if p.gil != nil {
		<-p.gil
		defer func() { p.gil <- struct{}{} }()
	}
	f()
}

func (p *fakePython) Releasing() bool { return p.releasing.Load() }

func (p *fakePython) Worker(loop func()) {
	p.workers.Add(1)
	defer p.workers.Add(-1)
	time.Sleep(p.late)
	loop()
}

func (p *fakePython) newObject() (ref uintptr, run uint32) {
	p.locked(func() {
		p.objects = append(p.objects, fakeObject{run: p.run})
		ref, run = uintptr(len(p.objects)-1), p.run
	})
	return ref, run
}

func (p *fakePython) releasedCount() (count int) {
	p.locked(func() { count = len(p.released) })
	return count
}

// host joins an engine and cells to a fakePython, as package interp joins them to CPython.
type host struct {
	*Engine
	python   *fakePython
	cells    Cells
	settings settings.Settings
}

func newHost(s settings.Settings, memory Memory) *host {
	python := &fakePython{gil: make(chan struct{}, 1)}
	python.idle.L = &python.mutex
	return &host{Engine: New(python, memory, new(abi.Signals)), python: python, settings: s}
}

// withStrategy returns settings that never force a collection, and so need no Memory.
func withStrategy(strategy strategy.Name) settings.Settings {
	s := settings.Default()
	s.Strategy, s.Collect = strategy, false
	return s
}

func (h *host) start(run uint32) {
	h.python.locked(func() { h.python.run = run })
	h.Begin(run, h.settings)
	h.python.locked(func() { h.python.open = true })
}

func (h *host) stop() {
	p := h.python
	h.Quiet()
	p.locked(func() {
		for p.open = false; p.calls > 0; {
			p.idle.Wait()
		}
	})
	h.Halt()
	h.DrainAll()
	p.locked(func() { p.run = 0 })
	runtime.Gosched() // what is queued now must not be released any more
	h.End()
}

// call is a bridge call. Like the C side, it looks at the signals before it calls Leaving.
func (h *host) call(outermost bool, f func()) bool {
	return h.python.enter(func() {
		f()
		limit := &h.signals.NestedAt
		if outermost {
			limit = &h.signals.OuterAt
		}
		if poll := h.signals.Polling.Load() != 0; poll || h.signals.Backlog.Load() >= limit.Load() {
			h.Leaving(outermost, poll)
		}
	})
}

// abandon queues count new references, as a collector would.
func (h *host) abandon(count int) {
	refs := make([]uintptr, count)
	var run uint32
	for i := range refs {
		refs[i], run = h.python.newObject()
	}
	h.Noticed(run, refs)
}

// slowDestructors makes each release take d on the bubble's clock.
func (h *host) slowDestructors(d time.Duration) {
	h.python.destructor = func(uintptr) { time.Sleep(d) }
}

func (h *host) counters() (s stats.Snapshot) {
	h.Count(&s)
	s.Made, s.Closed, s.Noticed = h.cells.Counts()
	return s
}
