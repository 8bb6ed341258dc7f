package cleanup

import "time"

// Memory is what the adaptive strategy watches, and the collectors that it can ask for help.
type Memory interface {
	// Resident returns the bytes that the process has resident, but for files. It is cheap.
	Resident() int64
	// Limit returns the memory of the container, or else of the machine.
	Limit() int64
	// Trim hands freed memory back to the system, so that Resident shows it.
	Trim()
	// Handles returns the number of live handles.
	Handles() int64
	// Wrappers returns the number of Python objects that pin a Java object.
	Wrappers() int64
	// Lingers reports whether what a released object held may wait for the thread that made it,
	// or else for CollectPython, as it does on a free-threaded build.
	Lingers() bool

	// CollectGo runs Go's collector if Go has live handles, queues the dead, and returns how long Go stood still.
	CollectGo() time.Duration
	// PythonObjects returns about how many there are. It and CollectPython are called with the GIL.
	PythonObjects() int64
	CollectPython()

	Java() Java
}

// Java is the part of Memory that needs a JVM. Without one, all results are zero.
type Java interface {
	// Handles returns the number of Java's live handles.
	Handles() int64
	// Heap returns the bytes in use and the limit.
	Heap() (used, limit int64)
	// Footprint returns the memory that the heap takes: within Memory.Resident, and beside it. It takes milliseconds.
	Footprint() (within, beside int64)
	// Collections counts the collections, whoever asked for them.
	Collections() int64
	// Collect runs the collector, if it has such a mode, and queues the dead handles. It returns how long Java stood still.
	Collect(Effort) (pause time.Duration, ran bool)
	// Mirror lets Java's collections judge the loops through the handles that are due, or through all.
	// It passes each slice of that work to stop, which runs it with the GIL and returns false to end the work.
	Mirror(all bool, stop func(slice func()) bool) Mirrored
	// ExpectsLoops reports whether Python has extended a Java class, each instance of which is a loop.
	ExpectsLoops() bool
	// CollectCycles frees loops by a full collection, and returns how many handles it freed. It alone is called with the GIL.
	CollectCycles() int
}

// Effort is a mode of Java's collector.
type Effort int

// The efforts.
const (
	Young      Effort = iota // it misses the handles that have lived long
	Concurrent               // it takes seconds, during which the program runs
	Full                     // it stops the program for the whole heap, if the collector ever does
)

// Mirrored counts the handles that may lie on a loop.
type Mirrored struct {
	Marked  int // Java's collections now judge them
	Blocked int // only CollectCycles can
}
