package growth

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/host/record"
)

// filling counts the entries of a cache whose keys are drawn by chance. It is 63% full after so many seconds.
func filling(random *rand.Rand, keys int, seconds float64) func(float64) float64 {
	firstUse := make([]float64, keys)
	for i := range firstUse {
		firstUse[i] = seconds * random.ExpFloat64()
	}
	return func(at float64) (entries float64) {
		for _, used := range firstUse {
			if used <= at {
				entries++
			}
		}
		return entries
	}
}

func TestACacheThatIsNearlyFullIsNoLeakAndHidesNone(t *testing.T) {
	const tries = 100
	for name, c := range map[string]struct {
		seconds, warmUp float64
		keys            int
		leakRate        float64
	}{
		"a small cache":          {4.2, 0.9, 400, 0},
		"a larger one":           {4.2, 1.2, 2000, 0},
		"a long run":             {20, 6, 2000, 0},
		"a longer run":           {60, 20, 2000, 0},
		"a leak beside it":       {4.2, 0.9, 400, 60},
		"a leak in a long run":   {20, 4, 2000, 50},
		"a slow leak after it":   {20, 1, 2000, 5},
		"a leak and little else": {4, 1, 20, 20},
	} {
		random, wrong := rand.New(rand.NewPCG(1, 2)), 0
		for range tries {
			cache := filling(random, c.keys, c.warmUp)
			host := looking(random, c.seconds, func(at float64) float64 { return cache(at) + c.leakRate*at })
			if Judge([]*record.Host{host}).Leaks() != (c.leakRate > 0) {
				wrong++
			}
		}
		if c.leakRate > 0 {
			assert.Zero(t, wrong, name)
		} else {
			assert.Less(t, wrong, tries/10, "%s, whose last keys may by chance come as steadily as a leak", name)
		}
	}
}

func TestALeakIsSeenAfterAWarmUpThatEndsLate(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for end := 2.0; end <= 15; end += 0.25 {
		host := looking(random, 20, func(at float64) float64 { return 1000*math.Min(at, end) + 30*at })
		assert.True(t, Judge([]*record.Host{host}).Leaks(), "it ended at %v s", end)
	}
}
