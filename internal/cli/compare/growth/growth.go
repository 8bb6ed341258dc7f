// Package growth tells a program that keeps growing from one that levels off.
//
// It reads what the hosts found each time that they had freed all garbage. So garbage that waits for a
// collection, and a Java heap that merely fills, never reach it.
package growth

import (
	"cmp"
	"slices"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/host/record"
)

// ShortestRun is the least time in which a leak can be told from a start.
const ShortestRun = 2500 * time.Millisecond

const (
	// A stretch has at least this many looks. Smoothing takes two more.
	fewestLooks = 4
	// shortestStretch bounds the search for growth that began late in a long run.
	shortestStretch = 2 * time.Second

	// The least rises that count.
	leastObjects = 20
	leastHeap    = 8 << 20
	leastPython  = 16 << 20
	// leastLarge takes the place of leastObjects where memory rises too.
	leastLarge = 3
	// Python's figure is resident memory. The JVM's compilers and tables may add this much more for each byte of new code.
	besideCode = 3

	mostLooksKept = 60
)

// Judge returns the growth of the host that grew most.
func Judge(hosts []*record.Host) *results.Growth {
	all := []*results.Growth{{Unknown: tooFew}}
	for _, host := range hosts {
		all = append(all, judge(host))
	}
	rank := func(g *results.Growth) (rank int) {
		for _, is := range []bool{g.Unknown == "", g.Grew(), g.Leaks()} {
			if is {
				rank++
			}
		}
		return rank
	}
	return slices.MaxFunc(all, func(a, b *results.Growth) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Rate, b.Rate), len(a.Looks)-len(b.Looks))
	})
}

const tooFew = "the run was too short for enough collections of its heaps"

func judge(host *record.Host) *results.Growth {
	looks := host.Looks
	g := &results.Growth{Looks: thinned(looks)}
	if len(looks) < fewestLooks+2 {
		g.Unknown = tooFew
		return g
	}
	// The last half is tried first, and then ever shorter ends.
	end, latest := looks[len(looks)-2].At, looks[len(looks)-1-fewestLooks].At
	for length := end / 2; ; length /= 2 {
		from := max(min(end-length, latest), looks[1].At)
		if g.Gained = gained(looks, from); g.Grew() {
			g.Over = end - from
			g.Rate = int64(float64(g.Gained.Java+g.Gained.Python+g.Gained.Go) / g.Over.Seconds())
			blame(g, host, from)
			return g
		}
		if length/2 < shortestStretch {
			if latest < end/4 { // the looks saw little but the start
				g.Unknown = tooFew
			}
			return g
		}
	}
}

func gained(looks []record.Look, from time.Duration) record.Kept {
	figure := func(of func(record.Look) int64) series {
		s := make(series, len(looks))
		for i, look := range looks {
			s[i] = point{look.At, of(look)}
		}
		return s
	}
	rise := func(least int64, of func(record.Look) int64) int64 {
		s := figure(of)
		if rise := cmp.Or(s.steadyRise(from), s.residue(from)); rise >= least {
			return rise
		}
		return 0
	}
	var k record.Kept
	k.Java = rise(leastHeap, func(l record.Look) int64 { return l.Java })
	k.Go = rise(leastHeap, func(l record.Look) int64 { return l.Go })
	code := figure(func(l record.Look) int64 { return l.Code })
	newCode := max(code[len(code)-1].value-int64(code.valueAt(from)), 0)
	// The tables of Java's collector lie outside its heap, and grow with it.
	k.Python = rise(leastPython+k.Java/4+besideCode*newCode, func(l record.Look) int64 { return l.Python })
	least := func(memory int64) int64 {
		if memory > 0 {
			return leastLarge
		}
		return leastObjects
	}
	k.Handles = rise(least(k.Python), func(l record.Look) int64 { return l.Handles })
	k.Wrappers = rise(least(k.Java), func(l record.Look) int64 { return l.Wrappers })
	k.Owned = rise(least(k.Java), func(l record.Look) int64 { return l.Owned })
	return k
}

func thinned(looks []record.Look) (few []record.Look) {
	every := 1 + len(looks)/mostLooksKept
	for i, look := range looks {
		if (len(looks)-1-i)%every == 0 {
			look.Leaks = nil
			few = append(few, look)
		}
	}
	return few
}

// Summary says in a few words what was found.
func Summary(g *results.Growth) string {
	switch {
	case g.Unknown != "":
		return "unknown"
	case !g.Leaks():
		return "levels off"
	}
	return results.StillGrowing + ": " + Gains(g)
}

// Gains says what grew, by how much and in what time.
func Gains(g *results.Growth) string {
	var parts []string
	add := func(n int64, text string) {
		if n > 0 {
			parts = append(parts, text)
		}
	}
	k := g.Gained
	add(k.Handles, units.Plural(k.Handles, "handle"))
	add(k.Wrappers, units.Plural(k.Wrappers, "wrapper"))
	add(k.Owned, units.Plural(k.Owned, "jvm.Object"))
	add(k.Python, units.Bytes(float64(k.Python))+" of Python's memory")
	add(k.Java, units.Bytes(float64(k.Java))+" of Java's memory")
	add(k.Go, units.Bytes(float64(k.Go))+" of Go's memory")
	return "it gained " + units.List(parts) + " in its last " + units.Duration(g.Over.Round(100*time.Millisecond))
}
