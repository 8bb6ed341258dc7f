//go:build mage

package main

import "github.com/gojpy/gojpy/internal/tasks"

// Fuzz runs every fuzz target in turn, each for FUZZTIME (default 30s).
func Fuzz() error { return tasks.Fuzz() }
