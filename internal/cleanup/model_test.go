package cleanup

import (
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/settings"
)

const mebibyte = 1 << 20

// world is the state of a model of the two heaps. Each handle and each wrapper pins one mebibyte.
type world struct {
	subclassed bool
	// How long the worker stands still: before it begins, and in the next measuring of Java's heap.
	late, measuring time.Duration
	// How long each kind of collection takes. Zero means that the collector has no such mode.
	young, cycle, full, python time.Duration
	limit, heapLimit           int64
	pythonObjects              int64
	pools                      bool // freed memory stays resident, and is used again
	needsTrim, lingers         bool

	other, java          int64 // mebibytes that nothing pins, outside Java's heap and in it
	kept, dead, old      int64 // handles; the old are dead too
	inLoops, marked      int64 // handles on dead loops, without and with a mirror
	finalised            int64 // and those that no mirror can take
	keptWrappers, litter int64 // litter lies in Python's cyclic garbage

	queued          int64 // handles that were noticed and not yet released
	untrimmed, pool int64
	lingering       int64 // mebibytes that were released, but wait for a Python collection
	collections     int64

	ran                         [Full + 1]int
	pythonRuns, mirrors, passes int
	peak, heapPeak              int64
	longestCall                 time.Duration
}

func (w *world) handles() int64 { return w.kept + w.dead + w.old + w.inLoops + w.marked + w.finalised }
func (w *world) wrappers() int64 {
	return w.keptWrappers + w.litter + w.inLoops + w.marked + w.finalised
}

func (w *world) heap() int64 {
	if w.heapLimit == 0 {
		return w.java * mebibyte
	}
	return (w.java + w.wrappers()) * mebibyte
}

func (w *world) resident() int64 {
	size := w.other + w.handles() + w.queued + w.untrimmed + w.lingering
	if w.pools {
		w.pool = max(w.pool, size)
		size = w.pool
	}
	return (size + w.java) * mebibyte
}

func (w world) forced() int {
	return w.ran[Young] + w.ran[Concurrent] + w.ran[Full] + w.pythonRuns + w.passes
}

// model is the Memory and the Java of a world.
type model struct {
	host  *host
	mutex sync.Mutex
	world
}

func (m *model) change(f func()) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	f()
}

func (m *model) now() (w world) {
	m.change(func() { m.resident(); w = m.world })
	return w
}

func (m *model) Resident() int64          { w := m.now(); return w.resident() }
func (m *model) Handles() int64           { w := m.now(); return w.handles() }
func (m *model) Wrappers() int64          { w := m.now(); return w.wrappers() }
func (m *model) Heap() (int64, int64)     { w := m.now(); return w.heap(), w.heapLimit }
func (m *model) Limit() int64             { return m.now().limit }
func (m *model) Lingers() bool            { return m.now().lingers }
func (m *model) Collections() int64       { return m.now().collections }
func (m *model) PythonObjects() int64     { return m.now().pythonObjects }
func (m *model) Trim()                    { m.change(func() { m.untrimmed = 0 }) }
func (m *model) CollectGo() time.Duration { return 0 }
func (m *model) Java() Java               { return m }

func (m *model) Footprint() (int64, int64) {
	then := m.now()
	m.change(func() { m.measuring = 0 })
	time.Sleep(then.measuring)
	return then.java * mebibyte, 0
}

func (m *model) CollectPython() {
	time.Sleep(m.now().python)
	m.change(func() { m.pythonRuns, m.litter, m.lingering = m.pythonRuns+1, 0, 0 })
}

// Collect finds what was dead when it began.
func (m *model) Collect(effort Effort) (time.Duration, bool) {
	then := m.now()
	took := [...]time.Duration{then.young, then.cycle, then.full}[effort]
	if took == 0 {
		return 0, false
	}
	if time.Sleep(took); effort == Young {
		then.old = 0
	}
	m.change(func() {
		dead, marked, old := min(then.dead, m.dead), min(then.marked, m.marked), min(then.old, m.old)
		m.dead, m.marked, m.old, m.queued = m.dead-dead, m.marked-marked, m.old-old, m.queued+dead+marked+old
		m.ran[effort]++
		m.collections++
		m.host.abandon(int(dead + marked + old))
	})
	return took, true
}

func (m *model) Mirror(_ bool, stop func(func()) bool) (found Mirrored) {
	stop(func() {
		time.Sleep(time.Millisecond)
		m.change(func() {
			found = Mirrored{Marked: int(m.inLoops), Blocked: int(m.finalised)}
			m.mirrors, m.marked, m.inLoops = m.mirrors+1, m.marked+m.inLoops, 0
		})
	})
	return found
}

func (m *model) ExpectsLoops() bool { return m.now().subclassed }

func (m *model) CollectCycles() (freed int) {
	time.Sleep(m.now().full)
	m.change(func() {
		freed = int(m.inLoops + m.marked + m.finalised)
		m.passes, m.inLoops, m.marked, m.finalised = m.passes+1, 0, 0, 0
	})
	return freed
}

// produce makes count bridge calls, a millisecond apart, each of which adds one to kind.
func (m *model) produce(count int, kind *int64) {
	for range count {
		began := time.Now()
		m.host.call(true, func() {
			m.change(func() {
				*kind++
				m.peak, m.heapPeak = max(m.peak, m.resident()-m.java*mebibyte), max(m.heapPeak, m.heap())
			})
		})
		m.change(func() { m.longestCall = max(m.longestCall, time.Since(began)) })
		time.Sleep(time.Millisecond)
	}
}

// The worlds that the tests start from.
var (
	smallHeap = world{young: time.Millisecond, cycle: 20 * time.Millisecond, full: 5 * time.Millisecond, python: 5 * time.Millisecond, limit: 1 << 40}
	largeHeap = world{young: time.Millisecond, cycle: 2 * time.Second, full: time.Second, python: 5 * time.Millisecond, limit: 1 << 40, java: 1000}
)

// govern runs body on a fake clock, beside a real worker.
func govern(t *testing.T, w world, change func(*settings.Settings), body func(*testing.T, *model)) {
	synctest.Test(t, func(t *testing.T) {
		s, m := settings.Default(), &model{world: w}
		if change != nil {
			change(&s)
		}
		m.host = newHost(s, m)
		m.host.python.destructor = func(uintptr) {
			m.change(func() {
				if m.queued--; m.needsTrim {
					m.untrimmed++
				} else if m.lingers {
					m.lingering++
				}
			})
		}
		m.host.python.late = w.late
		m.host.start(1)
		defer time.Sleep(time.Minute) // for a concurrent cycle to end
		defer m.host.stop()
		synctest.Wait()
		body(t, m)
		m.host.python.locked(func() { assert.Empty(t, m.host.python.faults) })
	})
}
