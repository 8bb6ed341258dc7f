package jni

import "sync/atomic"

// Bookkeeper hears of each global reference that a jvm.Object takes over, and of its end before it is deleted. It may be nil.
var Bookkeeper atomic.Pointer[func(global Ref, born bool)]

// NoteOwned tells the Bookkeeper, if there is one.
func NoteOwned(global Ref, born bool) {
	if note := Bookkeeper.Load(); note != nil {
		(*note)(global, born)
	}
}
