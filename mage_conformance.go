//go:build mage

package main

import "github.com/gojpy/gojpy/internal/conformance"

// Conformance runs the same tests on gojpy and on jpy from PyPI, and compares them. CONFORMANCE_SEED picks the overloads.
func Conformance() error { return conformance.Main() }
