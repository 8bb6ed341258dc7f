// Package supported compiles only where gojpy does, and elsewhere says why not.
//
// Every package that would fail elsewhere imports it from a file without cgo, directly or not.
// Go then leaves those packages alone, and this one's error is the only one.
package supported
