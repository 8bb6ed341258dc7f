package results

import (
	"time"

	hdrhistogram "github.com/HdrHistogram/hdrhistogram-go"

	"github.com/gojpy/gojpy/internal/stats"
)

// Spread gives the percentiles of some durations.
type Spread struct {
	Count int64         `json:"count"`
	P50   time.Duration `json:"p50_ns"`
	P90   time.Duration `json:"p90_ns"`
	P99   time.Duration `json:"p99_ns"`
	P999  time.Duration `json:"p99.9_ns"`
	P9999 time.Duration `json:"p99.99_ns"`
	Max   time.Duration `json:"max_ns"`
}

// NewSpread summarises buckets, which may come from several histograms. It returns nil if they are empty.
func NewSpread(buckets []stats.Bucket) *Spread {
	const longest, digits = 24 * time.Hour, 3
	histogram := hdrhistogram.New(1, int64(longest), digits)
	for _, bucket := range buckets {
		if bucket.Count > 0 {
			_ = histogram.RecordValues(int64(min(max(bucket.Value, 0), longest)), bucket.Count) // clamped, so in range
		}
	}
	if histogram.TotalCount() == 0 {
		return nil
	}
	at := func(percentile float64) time.Duration { return time.Duration(histogram.ValueAtQuantile(percentile)) }
	return &Spread{
		Count: histogram.TotalCount(),
		P50:   at(50), P90: at(90), P99: at(99), P999: at(99.9), P9999: at(99.99), Max: time.Duration(histogram.Max()),
	}
}
