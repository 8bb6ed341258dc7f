package cell

import (
	"slices"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/host/record"
)

// Between returns the figures for a part of the run, which the workload itself has named.
func (r Result) Between(from, to time.Time) *results.Steady {
	return steady(r.Recordings, func(*record.Host) (time.Time, time.Time) { return from, to })
}

// afterSetUp is the part of a host's life from its first handle on. Until then no strategy has work.
func afterSetUp(host *record.Host) (from, to time.Time) {
	first := slices.IndexFunc(host.Samples, func(s record.Sample) bool { return s.Stats.Made > 0 })
	return host.Samples[max(first-1, 0)].Time, host.Last().Time
}

// steady adds up a part of each host's life. It returns nil if none has one.
func steady(hosts []*record.Host, part func(*record.Host) (from, to time.Time)) *results.Steady {
	var sum results.Steady
	for _, host := range hosts {
		// The JVM's pauses are timed only once Python has started.
		if from, to := part(host); host.Python != "" && to.After(from) {
			sum.Elapsed += to.Sub(from)
			sum.MemoryAdded = max(sum.MemoryAdded, memoryAdded(host.Samples, from, to))
			addPauses(&sum, host.Pauses, from, to)
		}
	}
	if sum.Elapsed == 0 {
		return nil
	}
	return &sum
}

func memoryAdded(samples []record.Sample, from, to time.Time) int64 {
	start, peak := samples[0].Resident, int64(0)
	for i, sample := range samples[1:] {
		previous := samples[i]
		if !sample.Time.After(from) {
			start = sample.Resident
		} else if previous.Time.Before(to) {
			peak = max(peak, sample.Resident)
			// The kernel's record of the peak also catches one between two samples, unless set-up went higher.
			if sample.PeakResident > previous.PeakResident {
				peak = max(peak, sample.PeakResident)
			}
		}
	}
	return max(peak-start, 0)
}

// addPauses counts a time once if both the JVM and the bridge have reported it.
func addPauses(sum *results.Steady, pauses []record.Pause, from, to time.Time) {
	var java, forced []record.Pause
	for _, pause := range pauses {
		inside := min(pause.Took, overlap(pause, from, to))
		switch {
		case !pause.To.After(from) || !pause.From.Before(to):
		case pause.Forced:
			pause.Took = inside
			forced = append(forced, pause)
			sum.Longest, sum.ForcedFull = max(sum.Longest, min(pause.Longest, inside)), sum.ForcedFull+pause.Full
		default:
			pause.Took = inside
			java = append(java, pause)
			sum.Longest, sum.Stopped = max(sum.Longest, inside), sum.Stopped+inside
		}
	}
	for _, pause := range forced {
		for len(java) > 0 && java[0].To.Before(pause.From) {
			java = java[1:]
		}
		for i := 0; i < len(java) && java[i].From.Before(pause.To); i++ {
			shared := min(pause.Took, java[i].Took, overlap(java[i], pause.From, pause.To))
			pause.Took, java[i].Took = pause.Took-shared, java[i].Took-shared
		}
		sum.Stopped += pause.Took
	}
	sum.Stopped = min(sum.Stopped, sum.Elapsed)
}

func overlap(pause record.Pause, from, to time.Time) time.Duration {
	return max(min(pause.To.Sub(pause.From), pause.To.Sub(from), to.Sub(pause.From), to.Sub(from)), 0)
}
