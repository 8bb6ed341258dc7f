// Package cpy binds CPython's C API at run time.
//
// It keeps that API's conventions. Unless a function says otherwise, the caller holds the GIL,
// a returned Ptr is a new reference, and a zero Ptr or false means that an exception is pending.
// A zero receiver or argument passes that failure on, so calls can be chained.
package cpy

import _ "github.com/gojpy/gojpy/internal/platform/supported" // elsewhere the build ends there
