package stats_test

import (
	"encoding/json"
	"math"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/gojpy/gojpy/internal/stats"
)

func TestAHistogramKeepsEachDurationWithinAThirtySecond(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := rapid.Int64Range(0, math.MaxInt64).Draw(t, "duration")
		var h stats.Histogram
		h.Add(time.Duration(d), 3)
		buckets := h.Buckets()
		require.Len(t, buckets, 1)
		require.EqualValues(t, 3, buckets[0].Count)
		require.InDelta(t, d, buckets[0].Value, float64(d)/32)
	})
}

func TestBucketsRiseAndANegativeDurationCountsAsZero(t *testing.T) {
	var h stats.Histogram
	for _, d := range []time.Duration{9, -5, 2, 9} {
		h.Add(d, 1)
	}
	assert.Equal(t, []stats.Bucket{{Value: 0, Count: 1}, {Value: 2, Count: 1}, {Value: 9, Count: 2}}, h.Buckets())
}

func TestRaiseKeepsTheLargest(t *testing.T) {
	var peak atomic.Int64
	var group sync.WaitGroup
	for start := range int64(4) {
		group.Go(func() {
			for value := start; value < 1000; value += 4 {
				stats.Raise(&peak, value)
			}
		})
	}
	group.Wait()
	stats.Raise(&peak, 5)
	assert.EqualValues(t, 999, peak.Load())
}

func TestEachVisitsWhatJSONHolds(t *testing.T) {
	s := stats.Snapshot{Made: 3, WaitCall: time.Second, CycleHandles: 7}
	text, err := json.Marshal(s)
	require.NoError(t, err)
	var want map[string]int64
	require.NoError(t, json.Unmarshal(text, &want))

	visited := map[string]int64{}
	stats.Each(s, func(name string, value int64) { visited[name] = value })
	assert.Equal(t, want, visited)
}
