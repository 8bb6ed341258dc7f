package results

import (
	"runtime"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/stats"
)

// Format is the version of the file's format. Adding a field does not raise it.
const Format = 1

// Results is one comparison. Throughout, sizes are in bytes and durations in nanoseconds.
type Results struct {
	Format  int           `json:"format"`
	Started time.Time     `json:"started"`
	Elapsed time.Duration `json:"elapsed_ns"`
	// Arguments are those that followed "gojpy compare".
	Arguments []string `json:"arguments"`
	// Interrupted says that some planned runs are missing.
	Interrupted bool     `json:"interrupted"`
	Machine     Machine  `json:"machine"`
	Versions    Versions `json:"versions"`
	Summary     Summary  `json:"summary"`
	// Strategies lists those that the program which ran the comparison had added.
	Strategies []strategy.Name `json:"added_strategies,omitempty"`
	// Sources describes the files that were laid side by side, if these results are made of several.
	Sources   []string   `json:"sources,omitempty"`
	Workloads []Workload `json:"workloads"`
	Cells     []Cell     `json:"cells"`
}

// Summary is what the reports say in words.
type Summary struct {
	Verdict    string   `json:"verdict"`
	Properties string   `json:"properties,omitempty"`
	Findings   []string `json:"findings,omitempty"`
	Notes      []string `json:"notes,omitempty"`
	Breaches   []string `json:"breaches,omitempty"`
}

// Machine is where a comparison ran.
type Machine struct {
	System string `json:"system"`
	CPU    string `json:"cpu"`
	Cores  int    `json:"cores"`
	Memory int64  `json:"memory_bytes"`
}

// Versions names the command's own build. Each Run names its Java and its Python.
type Versions struct {
	Gojpy string `json:"gojpy"`
	Go    string `json:"go"`
}

// Workload is a program that was measured.
type Workload struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	// BuiltIn workloads count their operations, and so have a throughput.
	BuiltIn bool `json:"built_in"`
	// DeadlocksUnderHold says that a deadlock under that policy is what the workload is there to show.
	DeadlocksUnderHold bool `json:"deadlocks_under_hold,omitempty"`
	// Paced says that operations are due at a fixed rate, and that latency counts from then.
	Paced bool `json:"paced,omitempty"`
}

// GIL says what happens to the GIL while Python calls Java.
type GIL string

// The GIL policies.
const (
	Drop GIL = "drop"
	Lazy GIL = "lazy"
	Hold GIL = "hold"
)

// Policies lists the GIL policies, the safest first.
func Policies() []GIL { return []GIL{Drop, Lazy, Hold} }

// Setting is one way to configure the bridge.
type Setting struct {
	Strategy strategy.Name `json:"strategy"`
	GIL      GIL           `json:"gil"`
	// Tuning names the values that --set chose, and Options gives them as options of java, quoted for a shell.
	Tuning  string `json:"tuning,omitempty"`
	Options string `json:"options,omitempty"`
	// Source names the file that the cell came from, where several stand side by side.
	Source string `json:"source,omitempty"`
}

func (s Setting) String() string {
	return strings.TrimSpace(s.Label() + "/" + string(s.GIL) + " " + s.Variant())
}

// Variant is what tells the setting from others with the same strategy and GIL policy. It may be empty.
func (s Setting) Variant() string {
	if s.Source == "" {
		return s.Tuning
	}
	return strings.TrimSpace(s.Tuning + " (" + s.Source + ")")
}

// Label returns the strategy as --strategies takes it, which also reads well in a list.
func (s Setting) Label() string { return strings.ReplaceAll(string(s.Strategy), ",", "+") }

// Cell is one workload on one Python under one setting.
type Cell struct {
	Workload string `json:"workload"`
	// Python is a version, followed by the user's choice if two choices share that version.
	Python string `json:"python"`
	Setting
	Figures map[string]Interval `json:"figures,omitempty"`
	Runs    []Run               `json:"runs"`
	// Unrecorded holds the throughput, or for the user's own workload the elapsed time, of
	// further runs in which the hosts recorded nothing. They show what measuring costs.
	Unrecorded []float64 `json:"unrecorded,omitempty"`
	// Growth is known only for the user's own workload.
	Growth *Growth `json:"growth,omitempty"`
}

// Interval is a median with its confidence interval.
type Interval struct {
	Median float64 `json:"median"`
	Lo     float64 `json:"lo"`
	Hi     float64 `json:"hi"`
	// Confidence is the chance that the interval holds the true median. It is zero if there is no interval.
	Confidence float64 `json:"confidence"`
}

// Name identifies the cell in a message.
func (c Cell) Name() string { return c.Workload + " under " + c.Setting.String() }

// PythonLine returns Python without its patch number, such as "3.14t".
func (c Cell) PythonLine() string {
	parts := strings.SplitN(c.Python, ".", 3)
	if len(parts) < 3 {
		return c.Python
	}
	return parts[0] + "." + parts[1] + strings.TrimLeft(parts[2], "0123456789")
}

// Run is one start of a workload, in fresh processes.
type Run struct {
	Outcome Outcome `json:"outcome"`
	// Reason says in a few words why the outcome is not OK.
	Reason  string        `json:"reason,omitempty"`
	Status  int           `json:"status"`
	Elapsed time.Duration `json:"elapsed_ns"`
	// Stopped says that compare ended the run, so its elapsed time is not the workload's.
	Stopped bool   `json:"stopped,omitempty"`
	Hosts   int    `json:"hosts"`
	Java    string `json:"java"`
	Python  string `json:"python"`
	// Overridden lists the workload's own properties that the comparison displaced.
	Overridden []string `json:"overridden,omitempty"`
	// Settings holds each of the bridge's properties with the value in force, and JavaOptions the -X options of the
	// JVM and its collector. Both are those of the host that ran longest.
	Settings    map[string]string `json:"settings,omitempty"`
	JavaOptions []string          `json:"java_options,omitempty"`

	// Throughput is in operations a second.
	Throughput  *float64 `json:"throughput,omitempty"`
	Latency     *Spread  `json:"latency,omitempty"`
	ReleaseWait *Spread  `json:"release_wait,omitempty"`
	PeakMemory  int64    `json:"peak_memory_bytes"`
	// Left counts the Python objects still held at the end. It is absent if the run never got there.
	Left        *int64 `json:"left,omitempty"`
	Collections int64  `json:"java_collections"`
	// Steady is absent if Python never started, and from the files of earlier releases.
	Steady *Steady `json:"steady,omitempty"`
	// Stats holds the last counters, added over all hosts.
	Stats    stats.Snapshot `json:"stats"`
	Timeline Timeline       `json:"timeline"`

	Leaks *Leaks `json:"leaks,omitempty"`
	Tests []Test `json:"tests,omitempty"`
	Hang  *Hang  `json:"hang,omitempty"`
	// Output is the end of what a run printed, kept if it went wrong.
	Output string `json:"output,omitempty"`
	// Log is the file that holds the output: relative to results.json, or absolute.
	Log string `json:"log,omitempty"`
}

// Steady covers a run from the end of its set-up.
type Steady struct {
	// Elapsed and Stopped are added over all hosts.
	Elapsed time.Duration `json:"elapsed_ns"`
	// Stopped is the time for which Java's collector or the bridge stopped the program, and Longest the most at once.
	Stopped time.Duration `json:"stopped_ns"`
	Longest time.Duration `json:"longest_stop_ns"`
	// ForcedFull counts the full Java collections that the bridge forced.
	ForcedFull int64 `json:"forced_full_collections"`
	// MemoryAdded is how far resident memory rose, in the host where it rose most.
	MemoryAdded int64 `json:"memory_added_bytes"`
}

// Timeline holds series of equal length. Each value is the highest of its step.
type Timeline struct {
	Step    time.Duration `json:"step_ns"`
	Memory  []int64       `json:"memory_bytes"`
	Backlog []int64       `json:"backlog"`
	// Held counts the handles whose reference is not yet released: live ones and the backlog.
	Held []int64 `json:"held"`
	// Wrappers is absent from the files of earlier releases.
	Wrappers []int64 `json:"wrappers,omitempty"`
}

// Peak returns the most memory of any step.
func (t Timeline) Peak() (peak int64) {
	for _, memory := range t.Memory {
		peak = max(peak, memory)
	}
	return peak
}

// Held returns the number of handles whose reference is not yet released.
func Held(s stats.Snapshot) int64 { return s.Live + s.Backlog }

// GILWait returns the time that all kinds of caller waited for the GIL.
func GILWait(s stats.Snapshot) time.Duration {
	return s.WaitCall + s.WaitReturn + s.WaitConstructor + s.WaitClose + s.WaitCleanup
}

// Statuses of a Test, besides aborted and skipped.
const (
	Passed     = "passed"
	TestFailed = "failed"
	// Unfinished marks the test in which a run ended.
	Unfinished = "unfinished"
)

// Test is one JUnit test in one run. Its figures are the host's changes while it ran.
type Test struct {
	// ID is JUnit's unique id, which matches a test across runs.
	ID      string        `json:"id"`
	Name    string        `json:"name"`
	Status  string        `json:"status"`
	Message string        `json:"message,omitempty"`
	Elapsed time.Duration `json:"elapsed_ns"`
	Made    int64         `json:"made"`
	Held    int64         `json:"held"`
	Memory  int64         `json:"memory_bytes"`
	GILWait time.Duration `json:"gil_wait_ns"`
}

// Hang is what the hosts said when they were asked for their stacks.
type Hang struct {
	// GIL has one sentence for each thread that holds the GIL or waits for it.
	GIL    []string `json:"gil"`
	Java   string   `json:"java"`
	Python string   `json:"python"`
	Go     string   `json:"go"`
	// Strategy names the method of an added strategy that had not returned, if any.
	Strategy string `json:"strategy,omitempty"`
}

// ThisMachine describes the machine that the process runs on.
func ThisMachine() Machine {
	system, processor := platform.Describe()
	return Machine{System: system, CPU: processor, Cores: runtime.NumCPU(), Memory: platform.MachineMemory()}
}
