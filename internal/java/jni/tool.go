package jni

// #include "glue.h"
import "C"

import (
	"fmt"
	"os"
	"sync/atomic"
	"time"
)

// Watcher is told of the JVM's events, on the JVM's threads.
type Watcher interface {
	// Dying is called after the shutdown hooks, while the JVM still works.
	Dying()
	// Dump is called when the JVM has printed its threads.
	Dump()
}

var watcher Watcher

// Watch is called once, on an attached thread. It fails if the JVM has no JVMTI, which the rest of this file needs.
func Watch(w Watcher) (ok bool) {
	watcher = w
	return bool(C.gojni_watch())
}

//export gojniDying
func gojniDying() { tell(watcher.Dying) }

//export gojniDump
func gojniDump() { tell(watcher.Dump) }

// tell prints a panic, since there is nobody to throw it to.
func tell(event func()) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintln(os.Stderr, "gojpy: Go panic:", cause)
		}
	}()
	event()
}

// Collections counts the times since Watch that the JVM stood still for its collector, whoever asked for that.
// A concurrent cycle has several such pauses.
func Collections() int64 { return atomic.LoadInt64((*int64)(&C.gojni_pauses.count)) }

// Pauses returns how long they took in all, and the longest.
func Pauses() (total, longest time.Duration) {
	return time.Duration(atomic.LoadInt64((*int64)(&C.gojni_pauses.total))), time.Duration(atomic.LoadInt64((*int64)(&C.gojni_pauses.longest)))
}

// ForceCollection is JVMTI's ForceGarbageCollection.
func (Env) ForceCollection() (ok bool) { return C.gojni_force_collection() == 0 }

// AddToClassPath is JVMTI's AddToSystemClassLoaderSearch.
func (Env) AddToClassPath(jar string) error {
	path := C.CString(jar)
	defer free(path)
	if code := C.gojni_add_to_class_path(path); code != 0 {
		return fmt.Errorf("cannot add %s to the running JVM's class path: JVMTI error %d", jar, code)
	}
	return nil
}
