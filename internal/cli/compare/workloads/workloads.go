// Package workloads holds the programs that gojpy compare runs when it is given none.
package workloads

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/stats"
)

//go:embed java
var files embed.FS

// Workload is a built-in workload of some size.
type Workload struct {
	kind        string
	size        int
	unit        string // what the size counts
	description string // with a %s for the size and its unit
	options     []string

	// Name is the workload's kind, followed by its size if the user gave one.
	Name string
	// CallsJava says that Python calls Java, without which the GIL policy has no effect.
	CallsJava bool
	// DeadlocksUnderHold says that a deadlock under that policy is what the workload is there to show.
	DeadlocksUnderHold bool
	// MakesLoops says that the leak report at exit has something to find.
	MakesLoops bool
	// Paced says that operations are due at a fixed rate, and that latency counts from then.
	Paced bool
	// Duration, if set, is how long the workload needs to show what it is there for.
	Duration time.Duration
}

// service returns a workload whose size is its live Java heap. A full collection of the default
// takes far longer than a young one, though it is only 100 MB.
func service(kind string, duration time.Duration, does string, options ...string) Workload {
	return Workload{
		kind: kind, size: 4_000_000, unit: "live Java object", options: options, Paced: true, Duration: duration,
		description: "beside %s, 200 requests a second each " + does,
	}
}

// All returns every workload at its default size.
func All() []Workload {
	loops := service("service-cycles", 3*time.Second, "drop a loop of a list and a Python listener of 1 MiB")
	loops.MakesLoops = true
	all := []Workload{
		{kind: "churn", size: 64, unit: "byte", description: "Java gets and drops Python objects of %s without a pause"},
		{
			kind: "callbacks", size: 1, unit: "busy Python thread", CallsJava: true, options: []string{"-Xmn8m"},
			description: "Python passes fresh objects to a Java callback, beside %s",
		},
		{kind: "idle", size: 100_000, unit: "object", description: "Java drops a burst of %s, collects, and then leaves Python alone"},
		{
			kind: "handoff", size: 64, unit: "byte", CallsJava: true, DeadlocksUnderHold: true,
			description: "a Java callback waits for another thread's Python call, with objects of %s",
		},
		{kind: "large", size: 1000, unit: "Python object", description: "Java drops %s of 1 MiB and never asks for a collection"},
		{
			kind: "cycles", size: 5000, unit: "loop", MakesLoops: true,
			description: "Java drops %s a second, each a list and a Python listener of 10 KiB",
		},
		service("service", 3*time.Second, "drop a Python object of 1 MiB"),
		service("service-held", 6*time.Second, "keep a Python object of 1 MiB for 2 s"),
		service("service-promoted", 6*time.Second, "keep a Python object of 1 MiB until its handle is in the old generation",
			"-Xmn16m", "-XX:MaxTenuringThreshold=1"),
		loops,
		{kind: "threads", size: 8, unit: "thread", description: "Java gets and drops Python objects on %s"},
		{kind: "closing", size: 2, unit: "thread", description: "Java gets and closes Python objects on %s"},
		{kind: "collector", size: 1000, unit: "object", description: "a thread drops %s, then holds the GIL and waits while another collects"},
		{kind: "native", size: 4, unit: "short-lived native thread", CallsJava: true, description: "Python calls Java from %s at a time"},
		{kind: "restart", size: 5, unit: "round", description: "%s in which Python starts, 10,000 handles are abandoned, and Python stops"},
	}
	for i := range all {
		all[i].Name = all[i].kind
	}
	return all
}

// Names returns the names of all workloads.
func Names() []string {
	var names []string
	for _, w := range All() {
		names = append(names, w.Name)
	}
	return names
}

// Parse returns the workload that NAME or NAME=SIZE stands for.
func Parse(text string) (Workload, error) {
	kind, size, sized := strings.Cut(strings.ToLower(text), "=")
	index := slices.Index(Names(), strings.TrimSpace(kind))
	if index < 0 {
		return Workload{}, fmt.Errorf("unknown workload %q (choose from %s, or all)", kind, strings.Join(Names(), ", "))
	}
	w := All()[index]
	if sized {
		n, err := strconv.ParseInt(strings.TrimSpace(size), 10, 32)
		if err != nil || n < 1 {
			return Workload{}, fmt.Errorf("workload %q: the size must be a whole number from 1 to 2147483647, as in %s=%d", text, w.kind, w.size)
		}
		w.size, w.Name = int(n), fmt.Sprintf("%s=%d", w.kind, n)
	}
	return w, nil
}

// Description says what the workload does, at its size.
func (w Workload) Description() string {
	return fmt.Sprintf(w.description, units.Plural(w.size, w.unit))
}

// Arguments returns the arguments for gojpy java. A workload with a fixed amount of work ignores the duration.
func (w Workload) Arguments(jar string, duration time.Duration) []string {
	return slices.Concat([]string{"-Xmx4g"}, w.options, []string{
		"-cp", jar, "org.gojpy.workloads.Main", w.kind, strconv.Itoa(w.size), strconv.FormatInt(duration.Milliseconds(), 10),
	})
}

// Jar returns the compiled workloads.
func Jar(kit jdk.JDK) (string, error) {
	sources, err := fs.Sub(files, "java")
	if err != nil {
		return "", err
	}
	return assets.Program(kit, "workloads", sources)
}

// Report is what a workload measured of itself, without the bridge's counters.
type Report struct {
	// Began is the end of set-up.
	Began      time.Time      `json:"began"`
	Operations int64          `json:"operations"`
	Elapsed    time.Duration  `json:"elapsed_ns"`
	Left       int64          `json:"left"`
	Latency    []stats.Bucket `json:"latency"`
}

// Throughput returns the operations a second.
func (r Report) Throughput() float64 { return float64(r.Operations) / r.Elapsed.Seconds() }

// FindReport finds the report in a workload's output.
func FindReport(output string) (report Report, found bool) {
	_, text, _ := strings.Cut(output, "gojpy-workload ")
	err := json.NewDecoder(strings.NewReader(text)).Decode(&report)
	return report, err == nil && report.Elapsed > 0
}
