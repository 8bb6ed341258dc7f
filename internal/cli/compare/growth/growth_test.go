package growth

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/leaks"
)

// grew names the figures that were still growing.
func grew(g *results.Growth) (names []string) {
	for i, gained := range []int64{g.Gained.Handles, g.Gained.Wrappers, g.Gained.Python, g.Gained.Java, g.Gained.Go} {
		if gained > 0 {
			names = append(names, [...]string{"handles", "wrappers", "python", "java", "go"}[i])
		}
	}
	return names
}

// The recordings are cells[].growth.looks of real programs, taken on a busy machine.
func TestRecordedPrograms(t *testing.T) {
	data, err := os.ReadFile("testdata/recorded.json")
	require.NoError(t, err)
	var programs map[string]struct {
		Grows []string
		// Looks has for each look the milliseconds, handles, wrappers, and the KiB of Java, Python, Go and perhaps Java's code.
		Looks [][7]int64
	}
	require.NoError(t, json.Unmarshal(data, &programs))
	require.NotEmpty(t, programs)
	for name, program := range programs {
		host := &record.Host{}
		for _, l := range program.Looks {
			kept := record.Kept{Handles: l[1], Wrappers: l[2], Java: l[3] << 10, Python: l[4] << 10, Go: l[5] << 10, Code: l[6] << 10}
			host.Looks = append(host.Looks, record.Look{At: time.Duration(l[0]) * time.Millisecond, Kept: kept})
		}
		g := Judge([]*record.Host{host})
		assert.Empty(t, g.Unknown, name)
		assert.Equal(t, program.Grows, grew(g), name)

		for i, look := range host.Looks {
			host.Looks[i].Python += int64(look.At.Seconds() * (40 << 20))
		}
		assert.Contains(t, grew(Judge([]*record.Host{host})), "python", "%s, with a leak of 40 MiB a second", name)
	}
}

// looking samples a count of handles at uneven times, as on a busy machine.
func looking(random *rand.Rand, seconds float64, handles func(at float64) float64) *record.Host {
	host := &record.Host{}
	for at := 0.12; at < seconds; at += 0.12 + 0.15*random.Float64() {
		host.Looks = append(host.Looks, record.Look{At: time.Duration(at * 1e9), Kept: record.Kept{Handles: int64(handles(at))}})
	}
	return host
}

func TestShapes(t *testing.T) {
	seed := rand.NewPCG(1, 2)
	random := rand.New(seed)
	saw := func(period float64) func(float64) float64 {
		return func(at float64) float64 { return 1000 * math.Mod(at, period) }
	}
	for name, c := range map[string]struct {
		seconds float64
		handles func(float64) float64
		leaks   bool
	}{
		"a line":                {3, func(at float64) float64 { return 100 * at }, true},
		"a line beside a model": {5, func(at float64) float64 { return 1e6 + 20*at }, true},
		"a noisy line":          {6, func(at float64) float64 { return 1000*at + 400*random.Float64() }, true},
		"stairs":                {8, func(at float64) float64 { return 100 * math.Floor(at/0.7) }, true},
		"a line at uneven pace": {6, func(at float64) float64 { return 1000*at + 120*math.Sin(4*at) }, true},
		"a leak that came late": {60, func(at float64) float64 { return 100 * max(at-55, 0) }, true},
		"a leak after a costly set-up": {10, func(at float64) float64 {
			if at < 2 {
				return 1e6
			}
			return 100 * at
		}, true},
		"a bounded cache":            {5, func(at float64) float64 { return min(1000*at, 1500) }, false},
		"a long warm-up":             {6, func(at float64) float64 { return 1000 * min(at, 4.5) }, false},
		"a cache that fills by luck": {6, func(at float64) float64 { return 1e5 * (1 - math.Exp(-at/1.5)) }, false},
		"a model loaded late":        {6, func(at float64) float64 { return 1000 * math.Floor(at/5) }, false},
		"work in flight":             {4, func(float64) float64 { return 1000 * random.Float64() }, false},
		"short batches":              {5, saw(0.9), false},
		"long batches":               {7.95, saw(4), false},
		"batches for minutes":        {119.9, saw(20), false},
	} {
		wrong := 0
		seed.Seed(1, 2) // so that the order of the cases does not matter
		for range 200 {
			if Judge([]*record.Host{looking(random, c.seconds, c.handles)}).Leaks() != c.leaks {
				wrong++
			}
		}
		assert.Zero(t, wrong, name)
	}
}

func TestTooFewLooksTellNothing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rising := func(at float64) float64 { return 1000 * at }
	short := looking(random, 0.6, rising)
	assert.NotEmpty(t, Judge(nil).Unknown)
	assert.NotEmpty(t, Judge([]*record.Host{short}).Unknown)
	early := looking(random, 1.5, rising)
	early.Looks = append(early.Looks, record.Look{At: 20 * time.Second}, record.Look{At: 21 * time.Second})
	assert.NotEmpty(t, Judge([]*record.Host{early}).Unknown, "two looks after the start do not show that it levels off")
	level := looking(random, 4, func(float64) float64 { return 5 })
	assert.True(t, Judge([]*record.Host{short, level, looking(random, 4, rising)}).Leaks(), "one host among several is enough")
}

func TestOnlyRootsThatGrowAreBlamed(t *testing.T) {
	judgeWith := func(path string, atExit float64) *results.Growth {
		report := func(at, carts float64) []byte {
			text, err := json.Marshal(results.Leaks{Roots: []results.Root{
				{Held: leaks.Python, Type: "Tensor", Count: 5000, Bytes: 4 << 30, Path: "static App.MODEL[…]"},
				{Held: leaks.Python, Type: "Page", Count: int64(100 * min(at, 4)), Bytes: int64(1e8 * min(at, 4)), Path: "static App.WARM[…]"},
				{Held: leaks.Python, Type: "Cart", Count: int64(carts), Bytes: int64(100 * carts), Path: path},
			}})
			require.NoError(t, err)
			return text
		}
		host := looking(rand.New(rand.NewPCG(1, 2)), 10, func(at float64) float64 { return 5000 + 100*min(at, 4) + 50*at })
		for i := 0; i < len(host.Looks); i += 6 {
			at := host.Looks[i].At.Seconds()
			host.Looks[i].Leaks = report(at, 50*at)
		}
		host.Leaks = report(10, atExit)
		g := Judge([]*record.Host{host})
		require.Len(t, g.Roots, 1)
		assert.Equal(t, path, g.Roots[0].Path)
		assert.InEpsilon(t, 5000, g.Rate, 0.05)
		return g
	}
	assert.True(t, judgeWith("static Carts.OPEN[…]", 500).Leaks())
	assert.False(t, judgeWith("static Carts.OPEN[…]", 0).Leaks(), "the program emptied it")
	assert.True(t, judgeWith("local Carts.main().open[…]", 0).Leaks(), "only the end of main did")
}

func TestAnOrdinaryRunThatGotFurtherCanClearACache(t *testing.T) {
	// With looks, the program got through 300 calls, and kept a handle from each.
	found := Judge([]*record.Host{looking(rand.New(rand.NewPCG(1, 2)), 3, func(at float64) float64 { return 100 * at })})
	require.True(t, found.Leaks())
	looked := results.Run{Latency: &results.Spread{Count: 300}}
	for name, c := range map[string]struct {
		calls, atExit int64
		held          func(calls int64) int64
		leaks         bool
	}{
		"a cache":                        {1200, 400, func(n int64) int64 { return min(n, 400) }, false},
		"a cache under garbage":          {1200, 400, func(n int64) int64 { return n }, false},
		"a leak":                         {1200, 1200, func(n int64) int64 { return n }, true},
		"a leak under garbage":           {1200, 1200, func(n int64) int64 { return 9 * n }, true},
		"the same work, under garbage":   {300, 300, func(n int64) int64 { return 9 * n }, true},
		"a leak that goes by the clock":  {1200, 300, func(n int64) int64 { return n / 4 }, true},
		"a leak in a variable of main's": {1200, 1, func(n int64) int64 { return n }, true},
	} {
		ordinary := results.Run{Hosts: 1, Latency: &results.Spread{Count: c.calls}, Leaks: &results.Leaks{Handles: c.atExit, Wrappers: new(int64)}}
		for step := range int64(60) {
			ordinary.Timeline.Held = append(ordinary.Timeline.Held, c.held(c.calls*step/59))
		}
		assert.Equal(t, c.leaks, Confirm(found, looked, ordinary).Leaks(), name)
	}
}
