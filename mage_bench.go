//go:build mage

package main

import "github.com/gojpy/gojpy/internal/bench"

// Bench measures gojpy against jpy, Jep, PemJa and JPype. See docs/benchmarks.md for the variables that narrow it.
func Bench() error { return bench.Run() }
