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

	"github.com/gojpy/gojpy/internal/assets"
	"github.com/gojpy/gojpy/internal/compare/units"
	"github.com/gojpy/gojpy/internal/jdk"
	"github.com/gojpy/gojpy/internal/stats"
)

//go:embed java
var files embed.FS

// Workload is a built-in workload of some size.
type Workload struct {
	kind        string
	size        int
	description string // with a %s for the size
	options     []string

	// Name is the workload's kind, followed by its size if the user gave one.
	Name string
	// CallsJava says that Python calls Java, without which the GIL policy has no effect.
	CallsJava bool
	// DeadlocksUnderHold says that a deadlock under that policy is what the workload is there to show.
	DeadlocksUnderHold bool
	// MakesLoops says that the leak report at exit has something to find.
	MakesLoops bool
}

// All returns every workload at its default size.
func All() []Workload {
	all := []Workload{
		{kind: "churn", size: 64, description: "Java gets and drops Python objects of %s bytes without a pause"},
		{
			kind: "callbacks", size: 1, CallsJava: true, options: []string{"-Xmn32m"},
			description: "Python passes fresh objects to a Java callback; Python threads that compute meanwhile: %s",
		},
		{kind: "idle", size: 100_000, description: "Java drops a burst of %s objects, collects, and then leaves Python alone"},
		{
			kind: "handoff", size: 64, CallsJava: true, DeadlocksUnderHold: true,
			description: "a Java callback waits for another thread's Python call, with objects of %s bytes",
		},
		{kind: "threads", size: 8, description: "Java gets and drops Python objects; threads: %s"},
		{kind: "closing", size: 2, description: "Java gets and closes Python objects; threads: %s"},
		{kind: "large", size: 1000, description: "Java drops %s Python objects of 1 MiB and never asks for a collection"},
		{kind: "collector", size: 1000, description: "a thread drops %s objects, then holds the GIL and waits while another collects"},
		{kind: "native", size: 4, CallsJava: true, description: "short-lived native threads call Java through Python, %s at a time"},
		{kind: "restart", size: 5, description: "start Python, abandon 10,000 handles, collect and stop; rounds: %s"},
		{kind: "cycles", size: 5000, MakesLoops: true, description: "Java drops %s loops a second, each a list and a Python listener of 10 KiB"},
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
		return Workload{}, fmt.Errorf("unknown workload %q (choose from %s)", kind, strings.Join(Names(), ", "))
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
	return fmt.Sprintf(w.description, units.Count(float64(w.size)))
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
