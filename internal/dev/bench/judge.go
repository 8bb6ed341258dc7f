package bench

import "slices"

// A comparison sets gojpy's times in a row against those of its reference.
type comparison struct {
	label     string
	reference series
	ratios    []float64 // one for each round; none if either side did not run
	partial   bool      // a peer that might have been the fastest did not run
}

func compare(r row, s samples) (c comparison) {
	if r.against.measure != "" {
		c.label, c.reference = r.against.label, s[seriesKey{measure{r.measure.job, r.against.measure}, gojpy}]
	}
	own := s[seriesKey{r.measure, gojpy}]
	if r.against.limit != 0 {
		c.label, c.reference = r.against.label, series{}
		for round := range own {
			c.reference[round] = []float64{float64(r.against.limit)}
		}
	}
	for _, peer := range r.against.peers {
		switch times := s[seriesKey{r.measure, peer}]; {
		case !r.able(peer):
		case times == nil:
			c.partial = true
		case c.reference == nil || times.spread().median < c.reference.spread().median:
			c.label, c.reference = string(peer), times
		}
	}
	if r.goal.slowdown {
		c.ratios = own.over(c.reference)
	} else {
		c.ratios = c.reference.over(own)
	}
	return c
}

type verdict string

const (
	noGoal   verdict = ""
	unjudged verdict = "not judged"
	met      verdict = "met"
	missed   verdict = "missed"
)

func (g goal) holds(ratio float64) bool {
	if g.slowdown {
		return ratio <= g.bound
	}
	return ratio >= g.bound
}

// judge goes by the median ratio. It also returns how many rounds say the same.
func (g goal) judge(c comparison) (v verdict, agreeing int) {
	switch {
	case g.bound == 0:
		return noGoal, 0
	case len(c.ratios) == 0 || c.partial:
		return unjudged, 0
	}
	holds := g.holds(spreadOf(c.ratios).median)
	agreeing = len(slices.DeleteFunc(slices.Clone(c.ratios), func(ratio float64) bool { return g.holds(ratio) != holds }))
	if holds {
		return met, agreeing
	}
	return missed, agreeing
}
