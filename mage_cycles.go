//go:build mage

package main

import "github.com/magefile/mage/sh"

// StressCycles checks 10,000 random graphs against an oracle on each of G1, Parallel and ZGC, on JDK 17 and 25.
func StressCycles() error {
	return sh.RunV("go", "test", "./tests/cycles", "-v", "-count=1", "-timeout=3h", "-run=TestManyRandomGraphs", "-graphs=10000")
}

// BenchCycles times the cycle pass on 100,000 and on 1,000,000 loops, and fails unless it is linear.
func BenchCycles() error {
	return sh.RunV("go", "run", "./cmd/gojpy", "python", "-DPyObject.cleanup=manual", "tests/cycles/testdata/pause.py")
}
