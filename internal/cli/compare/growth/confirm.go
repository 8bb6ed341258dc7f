package growth

import (
	"slices"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/leaks"
)

// Confirm returns a growth without the parts that an ordinary run of the same program shows to level off.
//
// The looks slow a program. One that runs by the clock may then end while its cache still fills, though an
// ordinary run gets well past that point.
func Confirm(found *results.Growth, looked, ordinary results.Run) *results.Growth {
	if !found.Grew() || ordinary.Hosts != 1 || ordinary.Leaks == nil || ordinary.Leaks.Wrappers == nil {
		return found
	}
	g, further := *found, 0.0
	if looked.Latency != nil && ordinary.Latency != nil {
		further = float64(ordinary.Latency.Count)/float64(looked.Latency.Count) - 1
	}
	last := g.Looks[len(g.Looks)-1]
	first := g.Looks[max(slices.IndexFunc(g.Looks, func(l record.Look) bool { return l.At >= last.At-g.Over })-1, 0)]
	for _, side := range []struct {
		heap                 string
		objects, memory      *int64
		was, reached, atExit int64
		line                 []int64
	}{
		{leaks.Python, &g.Gained.Handles, &g.Gained.Python, first.Handles, last.Handles, ordinary.Leaks.Handles, ordinary.Timeline.Held},
		{leaks.Java, &g.Gained.Wrappers, &g.Gained.Java, first.Wrappers, last.Wrappers, *ordinary.Leaks.Wrappers, ordinary.Timeline.Wrappers},
	} {
		gained := max(*side.objects, side.reached-side.was)
		low, high, ok := lastThird(side.line)
		if !ok || gained < leastObjects {
			continue
		}
		// Garbage keeps a series from being flat. Then the work done beyond the looks must have added too little.
		const fairlyFurther = 0.2
		stopped := further > fairlyFurther && low >= side.atExit && side.atExit > side.reached/2 &&
			float64(side.atExit-side.reached) < float64(gained)*further
		if high-low < gained/10 || stopped {
			*side.objects, *side.memory = 0, 0
			g.Roots = slices.DeleteFunc(slices.Clone(g.Roots), func(root results.Root) bool { return root.Held == side.heap })
		}
	}
	if low, high, ok := lastThird(ordinary.Timeline.Memory); ok && high-low < g.Gained.Python/10 {
		g.Gained.Python = 0
	}
	if !g.Grew() {
		return &results.Growth{Looks: g.Looks}
	}
	return &g
}

// lastThird returns the range of a timeline's last third, without the steps in which the program ended.
func lastThird(line []int64) (low, high int64, ok bool) {
	const ending, fewest = 2, 12
	if len(line) < fewest {
		return 0, 0, false
	}
	line = line[2*len(line)/3 : len(line)-ending]
	return slices.Min(line), slices.Max(line), true
}
