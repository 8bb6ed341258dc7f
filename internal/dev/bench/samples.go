package bench

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
)

// series holds the times of one measure on one bridge, in nanoseconds, by round. A round may have several, or none.
type series map[int][]float64

type seriesKey struct {
	measure measure
	bridge  bridge
}

// samples holds all the times of a run.
type samples map[seriesKey]series

// All the programs print Go's benchmark format. Go's own adds the number of processors to the name.
var (
	resultLine = regexp.MustCompile(`(?m)^Benchmark/(\S+)\s+\d+\s+(\S+) ns/op`)
	processors = regexp.MustCompile(`-\d+$`)
)

// add takes the times from what a cell's process printed: all of them, or none if one is missing or makes no sense.
func (s samples) add(c cell, round int, output string) error {
	times := map[string][]float64{}
	for _, match := range resultLine.FindAllStringSubmatch(output, -1) {
		name := match[1]
		if c.job.program == goProgram {
			name = processors.ReplaceAllString(name, "")
		}
		nanos, err := strconv.ParseFloat(match[2], 64)
		if err != nil || !(nanos > 0 && nanos < 1e15) {
			return fmt.Errorf("%q is no time for %s", match[2], name)
		}
		times[name] = append(times[name], nanos)
	}
	for _, name := range c.measures {
		if times[name] == nil {
			return fmt.Errorf("it printed no time for %s", name)
		}
	}
	for _, name := range c.measures {
		key := seriesKey{measure{c.job, name}, c.bridge}
		if s[key] == nil {
			s[key] = series{}
		}
		s[key][round] = append(s[key][round], times[name]...)
	}
	return nil
}

// A spread sums up one figure from each round.
type spread struct{ median, least, most float64 }

func spreadOf(values []float64) spread {
	sorted := slices.Sorted(slices.Values(values))
	n := len(sorted)
	return spread{(sorted[(n-1)/2] + sorted[n/2]) / 2, sorted[0], sorted[n-1]}
}

func (s series) in(round int) float64 { return spreadOf(s[round]).median }

func (s series) spread() spread {
	var times []float64
	for round := range s {
		times = append(times, s.in(round))
	}
	return spreadOf(times)
}

// over gives a ratio for each round. It divides times of the same heat, so that a slow spell of the machine cancels out.
func (s series) over(other series) (ratios []float64) {
	for _, round := range slices.Sorted(maps.Keys(s)) {
		var heats []float64
		for i := range min(len(s[round]), len(other[round])) {
			heats = append(heats, s[round][i]/other[round][i])
		}
		if heats != nil {
			ratios = append(ratios, spreadOf(heats).median)
		}
	}
	return ratios
}
