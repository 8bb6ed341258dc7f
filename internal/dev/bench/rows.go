package bench

import (
	"fmt"
	"slices"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/units"
)

// bridge is gojpy or one of its peers.
type bridge string

const (
	gojpy bridge = "gojpy"
	jpy   bridge = "jpy"
	jep   bridge = "Jep"
	pemja bridge = "PemJa"
	jpype bridge = "JPype"
)

var (
	peers   = []bridge{jpy, jep, pemja, jpype}
	bridges = append([]bridge{gojpy}, peers...)
)

// program is one of those in the folder bench.
type program int

const (
	javaProgram program = iota
	pythonProgram
	goProgram
)

// A job is the work of one process.
type job struct {
	name         string
	program      program
	mainClass    string // of a Java program, unless it is JMH's
	freeThreaded bool
	jvmOptions   string
	resolved     bool // gojpy calls through Bridge.function
	turns        bool // the bridges do it side by side, in short turns
	repeats      int  // further times that it runs in a round
}

var (
	addJob     = job{name: "add", turns: true}
	stringJob  = job{name: "string", turns: true}
	proxyJob   = job{name: "proxy", turns: true}
	freeJob    = job{name: "add-3.14t", freeThreaded: true, turns: true}
	handlesJob = job{name: "handles"}
	emptyJob   = job{name: "empty", turns: true}
	firstJob   = job{name: "first"}
	callsJob   = job{name: "calls", program: pythonProgram, turns: true}
	threadsJob = job{name: "threads", program: pythonProgram}
	listsJob   = job{name: "lists", program: pythonProgram}
	sharingJob = job{name: "sharing", program: pythonProgram}
	// Otherwise the growth of the Java heap would decide the times.
	copiesJob = job{name: "copies", program: pythonProgram, jvmOptions: "-Xms768m -Xmx768m -XX:+AlwaysPreTouch"}
	goJob     = job{name: "go", program: goProgram, repeats: 4}
	startJob  = job{name: "start", mainClass: "Start", repeats: 8}
	crowdJob  = job{name: "crowd", mainClass: "Crowd"}

	functionJob         = job{name: "function", resolved: true, turns: true}
	rowsJob             = job{name: "rows", mainClass: "GojpyRows"}
	lazyCallsJob        = job{name: "lazy-calls", program: pythonProgram, jvmOptions: lazy, turns: true}
	lazyListsJob        = job{name: "lazy-lists", program: pythonProgram, jvmOptions: lazy}
	pythonOperationsJob = job{name: "python-operations", program: pythonProgram, turns: true}
	javaOperationsJob   = job{name: "java-operations", mainClass: "JpyOperations", turns: true}
)

const lazy = "-Dgojpy.gil=lazy" // the peers ignore it

// A measure is a time that a job prints.
type measure struct {
	job  job
	name string
}

// A reference is what gojpy's time is compared with: the fastest of some peers, another measure on gojpy,
// or a fixed time.
type reference struct {
	peers   []bridge
	measure string
	limit   time.Duration
	label   string
}

var (
	fastestPeer = reference{peers: peers}
	onlyJpy     = reference{peers: []bridge{jpy}}
)

// A goal bounds a ratio. Without a bound the ratio is only shown.
type goal struct {
	slowdown bool // the ratio is gojpy's time over the reference's, not the inverse
	bound    float64
}

func faster(times float64) goal { return goal{bound: times} }
func within(times float64) goal { return goal{slowdown: true, bound: times} }

// A row is one line of the table.
type row struct {
	name    string
	title   string
	measure measure
	against reference
	goal    goal
	unable  []bridge // the peers that have no API for the work, or crash in it
}

func (r row) able(b bridge) bool { return !slices.Contains(r.unable, b) }

var rows = slices.Concat(
	javaRows(), javaOperationRows(), pythonRows(), pythonOperationRows(), arrayRows(), goRows(), threadRows(), listRows(),
)

func javaRows() []row {
	starter := reference{measure: "add", label: "starting thread"}
	return []row{
		{"add", "Java calls Python `add(a, b)`", measure{addJob, "add"}, fastestPeer, faster(2), nil},
		{"string", "… with 100 bytes of text in and out", measure{stringJob, "string"}, fastestPeer, faster(1.5), nil},
		{"string-typed", "… the same with no handle for the result", measure{stringJob, "typed"}, fastestPeer, faster(1.5), nil},
		{"proxy", "… through a proxy", measure{proxyJob, "proxy"}, fastestPeer, faster(1.5), []bridge{pemja}},
		{"function", "… through `Bridge.function`", measure{functionJob, "add"}, fastestPeer, faster(4), nil},
		{"rows", "… for each row of 10,000, through `Bridge.map`", measure{rowsJob, "rows"}, reference{measure: "map", label: "Python's `map`"}, within(1.5), peers},
		{"thread", "… from a thread that did not start Python", measure{addJob, "add-thread"}, starter, within(1.1), nil},
		{"thread-3.14t", "… the same on CPython 3.14t", measure{freeJob, "add-thread"}, starter, within(1.1), nil},
		{"handles", "Make, drop and reclaim 1,000,000 handles", measure{handlesJob, "handles"}, onlyJpy, faster(2), []bridge{pemja, jpype}},
		{"start", "Launch Java and get Python's first result", measure{startJob, "start"}, onlyJpy, faster(1), []bridge{jpype}},
	}
}

func pythonRows() []row {
	call := func(name, title string) row {
		return row{name, title, measure{callsJob, name}, fastestPeer, faster(1.3), nil}
	}
	lazily := func(name, title string) row {
		return row{"lazy-" + name, title, measure{lazyCallsJob, name}, fastestPeer, faster(2), nil}
	}
	return []row{
		call("static", "Python calls a static Java method"),
		call("instance", "… an instance method"),
		call("overloaded", "… an overloaded method"),
		call("constructor", "… a constructor"),
		lazily("static", "With `gojpy.gil=lazy`, a static method"),
		lazily("instance", "… an instance method"),
		lazily("overloaded", "… an overloaded method"),
		lazily("constructor", "… a constructor"),
	}
}

func arrayRows() []row {
	copying := func(name, title string, unable ...bridge) row {
		return row{"copy-" + name, title, measure{copiesJob, name}, reference{measure: "memcpy", label: "`memcpy`"}, within(1.3), unable}
	}
	sharing := func(name, title string, unable ...bridge) row {
		return row{name, title, measure{sharingJob, name}, reference{measure: name + "-small", label: "1 KiB"}, within(2), unable}
	}
	return []row{
		copying("to-java", "Copy 64 MiB to a new Java array"),
		copying("to-python", "… to a new Python buffer", jep),
		copying("into-java", "… into an existing Java array", jep, pemja),
		copying("into-python", "… into an existing Python buffer", jpy, jep, pemja),
		sharing("share-to-java", "Share 64 MiB of Python's with Java", jep, pemja),
		sharing("share-to-python", "… of Java's with Python", jpy, pemja),
	}
}

func goRow(name, title, work string, goal goal) row {
	return row{name, title, measure{goJob, work}, reference{measure: work + "-fused", label: "one cgo call"}, goal, peers}
}

func goRows() []row {
	return []row{
		goRow("go-python", "Go calls Python `add(a, b)`", "python-add", within(1.5)),
		{"go-python-any", "… with the arguments as `any`", measure{goJob, "python-add-any"}, reference{measure: "python-add-fused", label: "one cgo call"}, within(1.5), peers},
		goRow("go-java", "Go calls Java `add(a, b)`", "java-add", within(1.5)),
	}
}

func threadRows() []row {
	return []row{
		{"empty-java", "Empty call from a long-lived Java thread", measure{emptyJob, "empty-thread"}, fastestPeer, faster(1), nil},
		{"empty-function", "… through `Bridge.function`", measure{functionJob, "empty-thread"}, fastestPeer, faster(1), nil},
		{"empty-python", "… a long-lived Python thread", measure{callsJob, "empty"}, fastestPeer, faster(1), nil},
		goRow("empty-go-python", "… a goroutine, to Python", "python-empty", within(1.5)),
		goRow("empty-go-java", "… a goroutine, to Java", "java-empty", within(1.5)),
		{"first-java", "A new Java thread makes one call and ends", measure{firstJob, "first"}, fastestPeer, faster(1), []bridge{pemja}},
		{"first-python", "… a new Python thread", measure{threadsJob, "first"}, fastestPeer, faster(1), nil},
		{"first-go-python", "… a new Go thread, to Python", measure{goJob, "python-first"}, idleThread, within(0), peers},
		{"first-go-java", "… a new Go thread, to Java", measure{goJob, "java-first"}, idleThread, within(0), peers},
		{"crowd", "1,000 Java threads call Python", measure{crowdJob, "each-1000"}, reference{measure: "each-4", label: "4 threads"}, within(2), peers},
		{"crowd-wait", "… the longest of their calls", measure{crowdJob, "longest-1000"}, reference{limit: time.Second, label: "1 s"}, within(1), peers},
	}
}

var idleThread = reference{measure: "no-call", label: "no call"}

func listRows() (list []row) {
	for _, way := range []struct {
		name, title, measure string
		job                  job
		unable               []bridge
	}{
		{"get", "Read a boxed double with `get(i)`", "get", listsJob, nil},
		{"lazy", "The same with `gojpy.gil=lazy`", "get", lazyListsJob, nil},
		{"hold", "The same inside `hold_gil()`", "hold", listsJob, peers},
		{"bulk", "The same in bulk", "bulk", listsJob, nil},
	} {
		alone := reference{measure: way.measure + "-1", label: "1 thread"}
		for _, busy := range []bool{false, true} {
			for _, threads := range []int{1, 2, 10} {
				name := fmt.Sprint("-", threads)
				r := row{title: "… " + units.Plural(threads, "thread"), against: alone, goal: within(2), unable: way.unable}
				switch {
				case busy:
					// The busy thread's fair share is up to half of the time.
					name, r.title, r.goal = name+"-busy", r.title+" beside a busy one", within(4)
				case threads == 1 && way.measure == "get":
					r.title, r.against, r.goal = way.title+", 1 thread", fastestPeer, faster(1)
				case threads == 1:
					r.title, r.against, r.goal = way.title+", 1 thread", reference{measure: "get-1", label: "`get(i)`"}, goal{}
				}
				r.name, r.measure = "list-"+way.name+name, measure{way.job, way.measure + name}
				list = append(list, r)
			}
		}
	}
	return list
}
