package growth

import (
	"slices"
	"time"
)

// series is one figure, in the order of time.
type series []point

type point struct {
	at    time.Duration
	value int64
}

// smoothed replaces each value by the median of three. That removes a lone spike or dip, and the last
// look, which may have seen the program take itself apart.
func (s series) smoothed() series {
	var smooth series
	for i := 1; i+1 < len(s); i++ {
		a, b, c := s[i-1].value, s[i].value, s[i+1].value
		smooth = append(smooth, point{s[i].at, max(min(a, b), min(max(a, b), c))})
	}
	return smooth
}

// floor returns for each moment the least that the series held from then on: the part that never went away.
func (s series) floor() series {
	floor := slices.Clone(s)
	for i := len(floor) - 2; i >= 0; i-- {
		floor[i].value = min(floor[i].value, floor[i+1].value)
	}
	return floor
}

// valueAt draws straight lines between the points.
func (s series) valueAt(at time.Duration) float64 {
	next := slices.IndexFunc(s, func(p point) bool { return p.at >= at })
	if next == 0 {
		return float64(s[0].value)
	}
	a, b := s[next-1], s[next]
	return float64(a.value) + float64(b.value-a.value)*float64(at-a.at)/float64(b.at-a.at)
}

// thirds returns the rise in each third of the time from a moment to the end.
func (s series) thirds(from time.Duration) (rises [3]float64) {
	mark := func(n int) time.Duration { return from + (s[len(s)-1].at-from)*time.Duration(n)/3 }
	for i := range rises {
		rises[i] = s.valueAt(mark(i+1)) - s.valueAt(mark(i))
	}
	return rises
}

// fades reports whether the rises shrink as those of a cache that fills.
func fades(rises [3]float64) bool {
	const factor = 1.6
	return rises[0] > factor*rises[1] && rises[1] > factor*rises[2]
}

// nearlyFull reports whether the rise fades over the run as a whole, which a short stretch hardly shows.
// It does not if the last quarter keeps its pace, in more steps than chance would explain: that is a leak after a warm-up.
func (s series) nearlyFull() bool {
	const samePace, fewestSteps = 0.9, 20
	end := s[len(s)-1].at
	last := s.thirds(3 * end / 4)
	return fades(s.thirds(end/4)) && (last[2] < samePace*last[0] || last[2] < fewestSteps)
}

// residue returns how far the troughs of a saw rose from a moment to its end, or zero unless each sweep left more than the
// one before. A look may come late to a trough, so it must be higher by more than what is added between two looks.
func (s series) residue(from time.Duration) int64 {
	const fewestSweeps = 4
	end := s[len(s)-1].at
	var troughs series
	for i := 1; i+1 < len(s); i++ {
		if s[i].at < end/4 || s[i].value >= s[i-1].value || s[i].value >= s[i+1].value {
			continue
		}
		late := float64(s[i+1].value-s[i].value) * float64(s[i].at-s[i-1].at) / float64(s[i+1].at-s[i].at)
		if len(troughs) > 0 && float64(s[i].value-troughs[len(troughs)-1].value) <= late {
			return 0
		}
		troughs = append(troughs, s[i])
	}
	if len(troughs) < fewestSweeps {
		return 0
	}
	first, last := troughs[0], troughs[len(troughs)-1]
	if thirds := troughs.thirds(first.at); last.at < 3*end/4 || thirds[2] < thirds[0]/2 {
		return 0
	}
	return int64(float64(last.value-first.value) * float64(end-from) / float64(last.at-first.at))
}

// steadyRise returns how far the series rose from a moment to its end, or zero unless it was still rising steadily.
func (s series) steadyRise(from time.Duration) int64 {
	// Each third of the stretch must bring this share of the rise. A busy machine can slow one to well under its third.
	const leastShare = 1.0 / 8
	raw, s := s, s.smoothed()
	floor, end := s.floor(), s[len(s)-1]
	thirds := floor.thirds(from)
	rise := thirds[0] + thirds[1] + thirds[2]
	if slices.Min(thirds[:]) <= leastShare*rise || fades(thirds) || floor.nearlyFull() {
		return 0
	}
	var falls []int64
	for i, p := range s {
		if p.at > end.at/4 {
			falls = append(falls, max(raw[i].value-raw[i+1].value, 0))
		}
		// The rise must stand out from what comes and goes beside it. Nor may it only regain an earlier
		// height, as the last tooth of a saw does; what set-up needed for a while is no such height.
		if p.at >= from && float64(p.value-floor[i].value) > rise/2 || p.at < from && p.at > end.at/4 && float64(end.value-p.value) < rise/2 {
			return 0
		}
	}
	// A few values of a figure that jumps about can rise by chance. One fall may be the end of a lone spike.
	if slices.Sort(falls); len(falls) > 1 && rise < 3*float64(falls[len(falls)-2]) {
		return 0
	}
	return int64(rise + 0.5)
}
