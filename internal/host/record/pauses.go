package record

import (
	"sync"
	"time"

	"github.com/gojpy/gojpy/internal/stats"
)

// Pause is a time for which the program stood still: one pause of the JVM, or all that the bridge
// forced between two looks at its counters. The two kinds overlap where the bridge forced the JVM's.
type Pause struct {
	// From and To enclose it. For the JVM's they are exact.
	From time.Time     `json:"from"`
	To   time.Time     `json:"to"`
	Took time.Duration `json:"took_ns"`

	Forced bool `json:"forced,omitempty"`
	// Longest is the longest part of a forced one, or an upper bound of that.
	Longest time.Duration `json:"longest_ns,omitempty"`
	// Full counts the full collections among the parts.
	Full int64 `json:"full,omitempty"`
}

// pauseLog gathers the pauses that the next line will carry.
type pauseLog struct {
	sync.Mutex
	pending []Pause
	// asides counts the leak reports under way, whose pauses are not the program's.
	asides int

	looked   time.Time
	seen     int64
	counters stats.Snapshot
}

// look notes what is new, and then changes the number of leak reports under way.
func (l *pauseLog) look(source Source, asides int) {
	l.Lock()
	defer l.Unlock()
	note := func(p Pause) {
		if l.asides == 0 {
			l.pending = append(l.pending, p)
		}
	}
	began, before, after := time.Now(), l.counters, ask(source.Stats)
	took, full := after.ForcedPause-before.ForcedPause, after.ForcedFull-before.ForcedFull
	if (took > 0 || full > 0) && !l.looked.IsZero() {
		// A counter moves when the pause ends, which was after the last look.
		note(Pause{From: l.looked.Add(-took), To: time.Now(), Took: took, Forced: true, Longest: min(took, after.LongestForcedPause), Full: full})
	}
	if source.JavaPauses != nil {
		l.seen = source.JavaPauses(l.seen, func(began time.Time, took time.Duration) { note(Pause{From: began, To: began.Add(took), Took: took}) })
	}
	l.looked, l.counters, l.asides = began, after, l.asides+asides
}

func (l *pauseLog) take() (pauses []Pause) {
	l.Lock()
	defer l.Unlock()
	pauses, l.pending = l.pending, nil
	return pauses
}
