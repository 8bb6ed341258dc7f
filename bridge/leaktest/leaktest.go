// Package leaktest fails Go tests that leave objects alive across the border between Go, Java and Python.
package leaktest

import (
	"testing"

	"github.com/gojpy/gojpy/internal/host"
)

// Check fails the test if a py.Object, a jvm.Object, a Java PyObject or a Python wrapper of a Java object that is made
// from now on is neither closed nor collectable when the test ends. The message names the paths that hold them.
//
// Call it first, so that it looks after the test's other cleanups. Neither runtime need run yet. It sees
// all goroutines and threads, so the test must not be parallel. A test that has failed is not checked.
func Check(t testing.TB) {
	t.Helper()
	watch := host.Process.Watch()
	t.Cleanup(func() {
		t.Helper()
		if t.Failed() {
			return
		}
		if failure, err := host.Process.LeaksSince(watch); err != nil {
			t.Errorf("leaktest: %v", err)
		} else if failure != "" {
			t.Error(failure)
		}
	})
}
