package stats

import (
	"math/bits"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/abi"
)

// Histogram counts durations to within about 3%. It is safe for concurrent use.
type Histogram struct {
	counts [abi.Buckets]atomic.Int64
}

// Add counts d, count times.
func (h *Histogram) Add(d time.Duration, count int64) {
	value := uint64(max(d, 0))
	shift := max(bits.Len64(value)-1-abi.BucketBits, 0)
	h.counts[shift<<abi.BucketBits+int(value>>shift)].Add(count)
}

// Buckets returns the buckets that are not empty, in rising order.
func (h *Histogram) Buckets() []Bucket {
	counts := make([]int64, abi.Buckets)
	for i := range counts {
		counts[i] = h.counts[i].Load()
	}
	return Buckets(counts)
}

// Buckets turns a histogram's raw counts into buckets.
func Buckets(counts []int64) []Bucket {
	var buckets []Bucket
	for i, count := range counts {
		if count > 0 {
			shift := max(i>>abi.BucketBits-1, 0)
			middle := int64(i-shift<<abi.BucketBits)<<shift + 1<<shift/2
			buckets = append(buckets, Bucket{Value: time.Duration(middle), Count: count})
		}
	}
	return buckets
}

// Raise makes peak at least value.
func Raise(peak *atomic.Int64, value int64) {
	for old := peak.Load(); value > old && !peak.CompareAndSwap(old, value); {
		old = peak.Load()
	}
}
