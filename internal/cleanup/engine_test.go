package cleanup

import (
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/settings"
)

// step is one thing that a thread does, to the handle in a slot that all threads share.
type step struct {
	Action string
	Slot   int
}

const slotCount = 6

var steps = rapid.Custom(func(t *rapid.T) step {
	actions := []string{"make", "make", "make", "use", "use", "close", "drop", "drop", "drain", "sleep", "restart"}
	return step{rapid.SampledFrom(actions).Draw(t, "action"), rapid.IntRange(0, slotCount-1).Draw(t, "slot")}
})

// program runs steps on a host.
type program struct {
	*host
	slots [slotCount]atomic.Pointer[Cell]

	life chan struct{} // a lock on restarting
	runs uint32
	owed []uintptr // references queued while their run was open; under python.mutex
}

func (p *program) do(s step) {
	slot := &p.slots[s.Slot]
	switch cell := slot.Load(); s.Action {
	case "make":
		var made *Cell
		if p.call(s.Slot%2 == 0, func() { made = p.cells.Track(p.python.newObject()) }) {
			p.Constructed()
			p.drop(slot.Swap(made))
		}
	case "use":
		if cell != nil && cell.Acquire() {
			p.call(true, func() { p.use(cell) })
			if cell.Done() {
				p.release(cell)
			}
		}
	case "close":
		if cell != nil && cell.Close() {
			p.release(cell)
		}
	case "drop":
		p.drop(slot.Swap(nil))
	case "drain":
		p.Cleanup()
	case "sleep":
		time.Sleep(time.Duration(s.Slot) * grace / 2)
	case "restart":
		p.life <- struct{}{}
		p.stop()
		p.runs++
		p.start(p.runs)
		<-p.life
	}
}

func (p *program) use(cell *Cell) {
	python := p.python
	python.locked(func() {
		object := &python.objects[cell.Ref]
		if object.uses++; object.releases > 0 {
			python.fault("reference %d was used after its release", cell.Ref)
		}
	})
	runtime.Gosched()
	python.locked(func() { python.objects[cell.Ref].uses-- })
}

func (p *program) drop(cell *Cell) {
	if cell != nil && cell.Notice() {
		p.queueUp(cell)
	}
}

func (p *program) release(cell *Cell) {
	released := false
	p.call(true, func() {
		if released = cell.Run == p.run.Load(); released {
			p.python.Release([]uintptr{cell.Ref})
		}
	})
	if !released {
		p.queueUp(cell)
	}
}

func (p *program) queueUp(cell *Cell) {
	p.Noticed(cell.Run, []uintptr{cell.Ref})
	p.python.locked(func() {
		if p.python.open && p.python.run == cell.Run {
			p.owed = append(p.owed, cell.Ref)
		}
	})
}

func TestEveryInterleavingReleasesEachReferenceOnce(t *testing.T) {
	for _, strategy := range allStrategies {
		t.Run(string(strategy), rapid.MakeCheck(func(t *rapid.T) {
			s := withStrategy(strategy)
			s.Batch, s.PassiveSleep = rapid.IntRange(1, 5).Draw(t, "batch"), grace
			freeThreaded := rapid.Bool().Draw(t, "free-threaded")
			threads := rapid.SliceOfN(rapid.SliceOfN(steps, 10, 60), 1, 4).Draw(t, "threads")
			rapid.SyncTest(t, func(t *rapid.T) { checkProgram(t, s, freeThreaded, threads) })
		}))
	}
}

func checkProgram(t *rapid.T, s settings.Settings, freeThreaded bool, threads [][]step) {
	p := &program{host: newHost(s, nil), life: make(chan struct{}, 1), runs: 1}
	if freeThreaded {
		p.python.gil = nil
	}
	p.start(p.runs)
	var group sync.WaitGroup
	for _, thread := range threads {
		group.Go(func() {
			for _, s := range thread {
				p.do(s)
			}
		})
	}
	group.Wait()
	for slot := range slotCount {
		p.do(step{"drop", slot})
	}
	p.stop()

	require.Empty(t, p.python.faults)
	for _, ref := range p.owed {
		require.Equal(t, 1, p.python.objects[ref].releases, "reference %d was queued before its run stopped", ref)
	}
	for ref, object := range p.python.objects {
		require.True(t, object.run != p.runs || object.releases == 1, "reference %d of the last run leaked", ref)
	}
	c := p.counters()
	require.Equal(t, c.Made, c.Closed+c.Noticed)
	require.Equal(t, c.Made, int64(len(p.python.released))+c.Stale, "each handle is either released or stale")
	require.Zero(t, c.Backlog)
	require.Zero(t, p.python.workers.Load())
}

func TestAReferenceQueuedAsItsRunEndsIsNotReleasedInTheNext(t *testing.T) {
	h := newHost(withStrategy(strategy.Manual), nil)
	h.start(1)
	h.abandon(3)
	h.start(2)
	h.abandon(2)

	assert.Equal(t, 2, h.Cleanup())
	assert.Empty(t, h.python.faults)
	assert.EqualValues(t, 3, h.counters().Stale)
	assert.Zero(t, h.counters().Backlog)
}

func TestNoticingNeverWaitsForTheGIL(t *testing.T) {
	forEachStrategy(t, allStrategies, func(t *testing.T, h *host) {
		h.python.enter(func() {
			for range 10 {
				h.abandon(1) // a wait here would deadlock the bubble
				time.Sleep(time.Second)
			}
			assert.EqualValues(t, 10, h.counters().Backlog)
		})
	})
}

func TestADestructorMayDropMoreAndCleanUp(t *testing.T) {
	forEachStrategy(t, only(strategy.Manual), func(t *testing.T, h *host) {
		h.python.destructor = func(ref uintptr) {
			if ref < 20 {
				h.abandon(1)
				h.DrainAll()
			}
		}
		h.abandon(1)
		h.Cleanup()
		assert.Equal(t, count(0, 21), h.python.released)
	})
}

func TestCountersShowThePeakAndTheWait(t *testing.T) {
	forEachStrategy(t, only(strategy.Manual), func(t *testing.T, h *host) {
		h.abandon(7)
		time.Sleep(time.Second)
		h.Cleanup()
		h.abandon(2)

		assert.EqualValues(t, 2, h.counters().Backlog)
		assert.EqualValues(t, 7, h.counters().PeakBacklog)
		waits := h.ReleaseWait()
		require.Len(t, waits, 1)
		assert.EqualValues(t, 7, waits[0].Count)
		assert.InEpsilon(t, time.Second, waits[0].Value, 0.04)
	})
}
