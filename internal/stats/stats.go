// Package stats defines the counters that every layer reports.
package stats

import (
	"reflect"
	"time"
)

// Snapshot holds the counters at one moment. They add up over the life of the process,
// across restarts of the interpreter. Its JSON names are the keys of Bridge.stats() in
// Java and of jpy.stats() in Python.
type Snapshot struct {
	// Made counts handles, in Java and in Go.
	Made int64 `json:"made"`
	// Closed counts handles that their owner closed, or that a cycle pass found dead.
	Closed int64 `json:"closed"`
	// Noticed counts handles that a collector found dead.
	Noticed int64 `json:"noticed"`
	// Released counts Python references given back, for closed and noticed handles alike.
	Released int64 `json:"released"`
	// Stale counts handles that ended after their interpreter had, and so released nothing.
	Stale int64 `json:"stale"`
	// Live counts handles that are neither closed nor noticed.
	Live int64 `json:"live"`
	// Backlog counts references that wait in the release queue.
	Backlog int64 `json:"backlog"`
	// PeakBacklog is the largest Backlog so far.
	PeakBacklog int64 `json:"peak_backlog"`
	// Wrappers counts the Python objects that pin a Java object now.
	Wrappers int64 `json:"wrappers"`

	// WaitCall is the time that callers from Java or Go waited for the GIL.
	WaitCall time.Duration `json:"gil_wait_call_ns"`
	// WaitReturn is the time that threads coming back from Java or Go waited for the GIL.
	WaitReturn time.Duration `json:"gil_wait_return_ns"`
	// WaitConstructor is the time that constructors of handles waited for the GIL.
	WaitConstructor time.Duration `json:"gil_wait_constructor_ns"`
	// WaitClose is the time that closing handles waited for the GIL.
	WaitClose time.Duration `json:"gil_wait_close_ns"`
	// WaitCleanup is the time that the worker and explicit cleanups waited for the GIL.
	WaitCleanup time.Duration `json:"gil_wait_cleanup_ns"`

	// ForcedJava counts the Java collections that the bridge asked for.
	ForcedJava int64 `json:"forced_java_collections"`
	// ForcedFull counts those of them that stopped the program for the whole heap.
	ForcedFull int64 `json:"forced_full_collections"`
	// ForcedGo counts the Go collections that the bridge asked for.
	ForcedGo int64 `json:"forced_go_collections"`
	// ForcedPython counts the Python collections that the bridge asked for.
	ForcedPython int64 `json:"forced_python_collections"`
	// ForcedPause is the time for which forced collections and automatic cycle passes stopped the program.
	ForcedPause time.Duration `json:"forced_pause_ns"`
	// LongestForcedPause is the longest of them.
	LongestForcedPause time.Duration `json:"longest_forced_pause_ns"`
	// Slowed is the time that calls waited for memory to be freed.
	Slowed time.Duration `json:"slowed_ns"`

	// CyclePasses counts runs of the cycle collector.
	CyclePasses int64 `json:"cycle_passes"`
	// CycleHandles counts the handles that those runs freed.
	CycleHandles int64 `json:"cycle_handles"`
}

// Each calls visit with the JSON name and value of every counter, in a fixed order.
func Each(s Snapshot, visit func(name string, value int64)) {
	for field, value := range reflect.ValueOf(s).Fields() {
		visit(field.Tag.Get("json"), value.Int())
	}
}

// Bucket is one bar of a histogram: Count durations of about Value each.
type Bucket struct {
	Value time.Duration `json:"ns"`
	Count int64         `json:"count"`
}
