package record

import (
	"encoding/json"
	"time"
)

// LookVariable names the environment variable that, if set, has a host look again and again at what its program keeps.
// Each look runs all collectors, so the other figures of such a run say nothing about the strategy.
const LookVariable = "GOJPY_RECORD_LOOKS"

// Kept is what a program still holds once all garbage is freed.
type Kept struct {
	Handles  int64 `json:"handles"`
	Wrappers int64 `json:"wrappers"`
	// Owned counts Go's jvm.Objects.
	Owned int64 `json:"jvm_objects,omitempty"`
	// Java is the heap and the direct buffers.
	Java int64 `json:"java_bytes"`
	// Python is the resident memory that neither Java nor Go accounts for, so native libraries' too.
	Python int64 `json:"python_bytes"`
	Go     int64 `json:"go_bytes"`
	// Code is Java's classes and compiled code, which grow while the JVM warms up.
	Code int64 `json:"code_bytes,omitempty"`
}

// Look is what was kept at one moment.
type Look struct {
	// At is the time for which the program had run, without that of the looks.
	At time.Duration `json:"at_ns"`
	Kept
	// Leaks is the leak report. Only some looks have one.
	Leaks json.RawMessage `json:"leaks,omitempty"`
}

const (
	// The pause between looks does not grow with age. If it did, so would the garbage that allocators must make room for.
	lookPause = 120 * time.Millisecond
	// After a look or a report, the program runs for this many times as long before the next of its kind.
	lookRest, reportRest = 2, 4
	// A report is taken after this much more of the program's time, or a quarter more if that is longer.
	reportPause = 400 * time.Millisecond
	// reportBytes is the growth that makes a report worth its pause, if no handle or wrapper has been added.
	reportBytes = 8 << 20
)

// keepLooking is never waited for: the thread that ends the program has the GIL, which a look needs.
func (r *Recorder) keepLooking() {
	var (
		ran, reportDue, lastTook time.Duration
		reported                 Kept
	)
	for pause := lookPause; ; {
		rested := time.Now()
		select {
		case <-r.stop:
			return
		case <-time.After(pause):
		}
		began := time.Now()
		kept, waited, ok := r.source.Look()
		if ran += began.Sub(rested) + waited; !ok {
			continue
		}
		look := Look{At: ran, Kept: kept}
		// One slow look, such as the first, must not leave the rest of the run unseen.
		took := time.Since(began) - waited
		pause, lastTook = max(lookPause, lookRest*min(took, lastTook)), took
		if ran >= reportDue && kept.exceeds(reported) {
			began = time.Now()
			if report := ask(r.source.LeaksNow); json.Valid(report) {
				look.Leaks, reported = report, kept
				reportDue = ran + max(reportPause, ran/4, reportRest*time.Since(began))
			}
		}
		r.write(line{Look: &look})
	}
}

func (k Kept) exceeds(old Kept) bool {
	return k.Handles > old.Handles || k.Wrappers > old.Wrappers || k.Owned > old.Owned || k.Java+k.Python > old.Java+old.Python+reportBytes
}
