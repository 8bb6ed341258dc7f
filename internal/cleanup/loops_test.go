package cleanup

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/settings"
)

// collected is a collection of Java's own, which the worker then has time to see.
func (m *model) collected(then time.Duration) {
	m.change(func() { m.collections++ })
	time.Sleep(then)
}

func TestLoopsAreMirroredWhenOrdinaryCleanupDoesNotHelp(t *testing.T) {
	for _, w := range []world{smallHeap, largeHeap} {
		govern(t, w, nil, func(t *testing.T, m *model) {
			m.produce(3000, &m.inLoops)
			assert.Less(t, m.now().peak, int64(leastStep*9/8))
			assert.Zero(t, m.now().passes)
			assert.Less(t, m.now().forced(), 3000*mebibyte/leastStep+3, "one collection a round is enough")
		})
	}
	govern(t, smallHeap, func(s *settings.Settings) { s.AutoCycles = false }, func(t *testing.T, m *model) {
		m.produce(3000, &m.inLoops)
		m.collected(time.Minute)
		assert.Zero(t, m.now().mirrors+m.now().passes)
	})
}

func TestLoopsThatNoMirrorCanTakeGetAPassIfThatIsBrief(t *testing.T) {
	govern(t, smallHeap, nil, func(t *testing.T, m *model) {
		m.produce(3000, &m.finalised)
		assert.Less(t, m.now().peak, int64(2*leastStep))
	})
	largePython := smallHeap
	largePython.pythonObjects = 10_000_000
	for _, w := range []world{largeHeap, largePython} {
		govern(t, w, nil, func(t *testing.T, m *model) {
			m.produce(3000, &m.finalised)
			m.collected(time.Minute)
			assert.Zero(t, m.now().passes)
		})
	}
}

func TestFruitlessPassesGrowRare(t *testing.T) {
	w := smallHeap
	w.keptWrappers = 1
	govern(t, w, nil, func(t *testing.T, m *model) {
		m.produce(20_000, &m.kept)
		assert.Positive(t, m.now().passes)
		assert.Less(t, m.now().passes, m.now().ran[Full]/2)
	})
}

func TestManyHandlesThatOutliveAJavaCollectionAreSearched(t *testing.T) {
	for _, w := range []world{smallHeap, largeHeap} {
		w.inLoops = 2 * leastSurvivors // from the start, so that growth gives no sign of them
		govern(t, w, nil, func(t *testing.T, m *model) {
			time.Sleep(time.Minute)
			assert.Zero(t, m.now().mirrors, "without a Java collection nothing is known to survive")
			m.collected(2 * leastWindow)
			assert.Zero(t, m.Handles())
			assert.Equal(t, 1, m.now().forced())
		})
	}
}

func TestASteadyNumberOfHandlesIsSearchedOnceAndForcesNothing(t *testing.T) {
	w := smallHeap
	w.kept, w.keptWrappers = 5*leastSurvivors, 1
	govern(t, w, nil, func(t *testing.T, m *model) {
		for range 100 {
			m.collected(10 * time.Second)
		}
		assert.Equal(t, 1, m.now().mirrors)
		assert.Zero(t, m.now().forced())
	})
}

func TestAFewLoopsAreLeftToJavaOnceTheProgramIsQuiet(t *testing.T) {
	govern(t, smallHeap, nil, func(t *testing.T, m *model) {
		m.produce(5, &m.inLoops)
		time.Sleep(time.Minute)
		assert.Zero(t, m.now().mirrors, "they have survived no collection yet")
		m.collected(2 * time.Second)
		assert.EqualValues(t, 5, m.now().marked)
		assert.Zero(t, m.now().forced())
	})
}

func TestHandlesThatRightlyTrickleInDrawFewSearches(t *testing.T) {
	w := smallHeap
	w.keptWrappers = 1
	govern(t, w, nil, func(t *testing.T, m *model) {
		for range 500 {
			m.change(func() { m.kept++ })
			m.collected(3 * time.Second)
		}
		assert.LessOrEqual(t, m.now().mirrors, 5)
	})
}

func TestInstancesThatAreDroppedLateAreFreedWithoutASign(t *testing.T) {
	w := smallHeap
	w.subclassed, w.kept, w.keptWrappers = true, 3, 1
	govern(t, w, nil, func(t *testing.T, m *model) {
		time.Sleep(10 * time.Second)
		m.change(func() { m.kept, m.inLoops = 1, 2 })
		time.Sleep(time.Hour)
		assert.EqualValues(t, 1, m.Handles())
		assert.Less(t, m.now().mirrors, 15, "an idle program is left alone")

		m.change(func() { m.kept, m.finalised = 0, 1 })
		m.collected(2 * time.Second)
		assert.Zero(t, m.Handles())
	})
	w = largeHeap
	w.subclassed, w.inLoops = true, 3
	govern(t, w, nil, func(t *testing.T, m *model) {
		time.Sleep(time.Minute)
		assert.EqualValues(t, 3, m.now().marked)
		assert.Zero(t, m.now().forced())
	})
}
