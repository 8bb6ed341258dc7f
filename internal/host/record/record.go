// Package record lets a host write down its figures for gojpy compare.
//
// A host appends one JSON line at a time to a file of its own, so a host that crashes or is
// killed still leaves everything up to its last sample.
package record

import (
	"encoding/json"
	"fmt"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/settings"
	"github.com/gojpy/gojpy/internal/stats"
)

// Variable names the environment variable that holds the folder to record into.
const Variable = "GOJPY_RECORD"

// NoLeaksVariable names the environment variable that, if set, spares a host the leak report.
const NoLeaksVariable = "GOJPY_RECORD_NO_LEAKS"

const (
	filePattern = "host-*.jsonl"

	// The pause between samples grows with the host's age, which keeps a long run's file small.
	shortestPause = 25 * time.Millisecond
	longestPause  = time.Second
	pausesPerAge  = 100

	// Histograms are large, so only every nth sample carries them.
	histogramEvery = 20
)

// Source gives the recorder its figures. A nil function is left out. All but Leaks and Collector are called
// from a goroutine of the recorder's, at any time until Finish returns; Look and LeaksNow perhaps later.
type Source struct {
	// Settings returns the settings in force now.
	Settings func() settings.Settings
	// Python returns a version such as "3.14.2t", or nothing before Python starts.
	Python func() string
	// Java returns java.version, or nothing before the JVM starts.
	Java func() string
	// JavaOptions returns those that tune the JVM, and Collector the one that selects its collector. Only Finish asks for that.
	JavaOptions func() []string
	Collector   func() string
	// Stats never needs the GIL.
	Stats func() stats.Snapshot
	// Collections counts Java collections so far, whoever asked for them.
	Collections func() int64
	// JavaPauses visits the JVM's pauses after the first few, and returns how many there have been.
	JavaPauses func(seen int64, visit func(began time.Time, took time.Duration)) int64
	// CallLatency covers all calls across the border so far, in both directions.
	CallLatency func() []stats.Bucket
	// ReleaseWait covers the time from being noticed dead to release, for all handles so far.
	ReleaseWait func() []stats.Bucket
	// Leaks returns the leak report as JSON. It needs the GIL, and only Finish calls it.
	Leaks func() []byte
	// Look runs all collectors and measures what is left. It also returns how long it waited for the GIL first.
	Look func() (kept Kept, waited time.Duration, ok bool)
	// LeaksNow is Leaks for a program that goes on. It takes the GIL itself.
	LeaksNow func() []byte
}

// Enabled reports whether the environment asks for a recording.
func Enabled() bool { return os.Getenv(Variable) != "" }

// Recorder samples one host. All methods accept a nil receiver.
type Recorder struct {
	source  Source
	file    *os.File
	stop    chan struct{}
	stopped chan struct{}
	once    sync.Once

	asideTime, asideCollections atomic.Int64
	pauses                      pauseLog

	// Only the sampler touches these, and Finish after the sampler has stopped.
	described string

	writing sync.Mutex
	quiet   bool // no failure is to be reported any more
}

// Start begins to record. It returns nil unless Enabled, and also, after a warning on standard
// error, if the folder cannot be written: the program itself must not suffer for that.
func Start(source Source) *Recorder {
	if !Enabled() {
		return nil
	}
	file, err := os.CreateTemp(os.Getenv(Variable), filePattern)
	if err != nil {
		warn(err)
		return nil
	}
	r := &Recorder{source: source, file: file, stop: make(chan struct{}), stopped: make(chan struct{})}
	r.record(false, false)
	go r.run()
	if source.Look != nil && os.Getenv(LookVariable) != "" {
		go r.keepLooking()
	}
	return r
}

// Finish writes the final figures and the leak report. Call it at exit, while both runtimes
// still work. Later calls do nothing.
func (r *Recorder) Finish() {
	if r == nil {
		return
	}
	r.once.Do(func() {
		close(r.stop)
		<-r.stopped
		// The figures go first: the leak report changes them, and may wait for the GIL for ever.
		r.record(true, true)
		var last line
		r.Aside(func() { last.Collector = ask(r.source.Collector) })
		if r.source.Leaks != nil && os.Getenv(NoLeaksVariable) == "" {
			if report := r.source.Leaks(); json.Valid(report) {
				last.Leaks = report
			}
		}
		last.LeaksTook = time.Duration(r.asideTime.Load())
		r.write(last)
		r.writing.Lock()
		defer r.writing.Unlock()
		r.check(r.file.Close())
		r.quiet = true // a look may still be under way
	})
}

// Aside takes a leak report, and keeps its time, its pauses and its Java collections out of the program's figures.
func (r *Recorder) Aside(report func()) {
	if r == nil {
		report()
		return
	}
	began, collections := time.Now(), ask(r.source.Collections)
	r.pauses.look(r.source, +1)
	report()
	r.pauses.look(r.source, -1)
	r.asideTime.Add(int64(time.Since(began)))
	r.asideCollections.Add(ask(r.source.Collections) - collections)
}

func (r *Recorder) run() {
	defer close(r.stopped)
	began := time.Now()
	for n, sampled := 0, began; ; {
		select {
		case <-r.stop:
			return
		case <-time.After(shortestPause):
		}
		if time.Since(sampled) < min(time.Since(began)/pausesPerAge, longestPause) {
			r.pauses.look(r.source, 0) // which places a forced pause in time, however rare the samples
			continue
		}
		n, sampled = n+1, time.Now()
		r.record(n%histogramEvery == 0, false)
	}
}

func (r *Recorder) record(histograms, final bool) {
	sample := Sample{Time: time.Now(), Stats: ask(r.source.Stats), Collections: ask(r.source.Collections) - r.asideCollections.Load()}
	sample.Resident, sample.PeakResident = platform.Memory(os.Getpid())
	r.pauses.look(r.source, 0)
	entry := line{Sample: &sample, Pauses: r.pauses.take(), Final: final}

	in := ask(r.source.Settings)
	about := About{
		PID: os.Getpid(), Python: ask(r.source.Python), Java: ask(r.source.Java),
		Strategy: in.Strategy, Overridden: in.Overridden,
		Settings: in.Properties(), JavaOptions: ask(r.source.JavaOptions),
	}
	if text := fmt.Sprint(about); text != r.described {
		r.described, entry.About = text, &about
	}
	if histograms {
		entry.CallLatency, entry.ReleaseWait = ask(r.source.CallLatency), ask(r.source.ReleaseWait)
	}
	r.write(entry)
}

func (r *Recorder) write(entry line) {
	r.writing.Lock()
	defer r.writing.Unlock()
	r.check(json.NewEncoder(r.file).Encode(entry))
}

func (r *Recorder) check(err error) {
	if err != nil && !r.quiet {
		r.quiet = true
		warn(err)
	}
}

func warn(err error) {
	fmt.Fprintf(os.Stderr, "gojpy: cannot record figures for gojpy compare: %v (%s must name a writable folder)\n", err, Variable)
}

func ask[T any](get func() T) (value T) {
	if get != nil {
		value = get()
	}
	return value
}
