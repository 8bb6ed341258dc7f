package cell

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/stats"
)

func TestSetUpIsLeftOutAndAForcedPauseCountsOnce(t *testing.T) {
	const ms = time.Millisecond
	at := func(millis time.Duration) time.Time { return time.Unix(0, 0).Add(millis * ms) }
	java := func(from, to time.Duration) record.Pause {
		return record.Pause{From: at(from), To: at(to), Took: (to - from) * ms}
	}
	host := &record.Host{
		About: record.About{Python: "3.12.1"},
		Samples: []record.Sample{
			{Time: at(0), Resident: 10, PeakResident: 10},
			{Time: at(1000), Resident: 500, PeakResident: 900},
			{Time: at(2000), Resident: 600, PeakResident: 900, Stats: stats.Snapshot{Made: 1}},
			{Time: at(3000), Resident: 550, PeakResident: 950, Stats: stats.Snapshot{Made: 2}},
		},
		Pauses: []record.Pause{
			java(100, 900), java(1100, 1110), java(1500, 1700), java(2500, 2900),
			{From: at(1440), To: at(1720), Took: 250 * ms, Longest: 250 * ms, Forced: true, Full: 1},
		},
	}
	hosts := []*record.Host{host}
	assert.Equal(t, &results.Steady{Elapsed: time.Second, Stopped: 260 * ms, Longest: 250 * ms, ForcedFull: 1, MemoryAdded: 100},
		Result{Recordings: hosts}.Between(at(1000), at(2000)))
	assert.Equal(t, &results.Steady{Elapsed: 2 * time.Second, Stopped: 660 * ms, Longest: 400 * ms, ForcedFull: 1, MemoryAdded: 450},
		steady(hosts, afterSetUp))

	host.Python = ""
	assert.Nil(t, steady(hosts, afterSetUp), "nothing timed the pauses")
}
