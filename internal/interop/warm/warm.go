// Package warm holds the C that repeats what package interop has decided: calls, and the commonest conversions and operators.
// Entering Go would cost more than any of them. All else it passes to the functions that interop exports.
package warm

// #cgo CFLAGS: -O3 -fexceptions
import "C"

import (
	_ "github.com/gojpy/gojpy/internal/java/jni"           // so that a change to its headers rebuilds this
	_ "github.com/gojpy/gojpy/internal/platform/supported" // elsewhere the build ends there
	_ "github.com/gojpy/gojpy/internal/python/cpy"         // as jni
)
