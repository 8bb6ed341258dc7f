package growth

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/host/record"
)

func TestASweepThatMissesSomeEntriesIsALeak(t *testing.T) {
	for name, c := range map[string]struct {
		seconds, period float64
		missed          func(sweeps float64) float64 // by all sweeps so far, in seconds' worth of entries
		leaks           bool
	}{
		"a quarter":             {30, 4, func(n float64) float64 { return n }, true},
		"a tenth":               {60, 8, func(n float64) float64 { return 0.8 * n }, true},
		"a quarter, and often":  {12, 0.5, func(n float64) float64 { return n / 8 }, true},
		"none":                  {30, 4, func(float64) float64 { return 0 }, false},
		"none, and often":       {5, 0.4, func(float64) float64 { return 0 }, false},
		"fewer each time":       {30, 3, func(n float64) float64 { return 8 * (1 - math.Exp(-n/3)) }, false},
		"some, up to a ceiling": {30, 3, func(n float64) float64 { return min(n, 6) }, false},
	} {
		random, wrong := rand.New(rand.NewPCG(1, 2)), 0
		for range 100 {
			host := looking(random, c.seconds, func(at float64) float64 {
				return 500 * (math.Mod(at, c.period) + c.missed(math.Floor(at/c.period)))
			})
			if Judge([]*record.Host{host}).Leaks() != c.leaks {
				wrong++
			}
		}
		assert.Zero(t, wrong, name)
	}
}
