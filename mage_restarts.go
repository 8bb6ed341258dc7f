//go:build mage

package main

import "github.com/magefile/mage/sh"

// Restarts starts and stops Python 200 times under each strategy, abandoning 10,000 handles each time.
func Restarts() error {
	return sh.RunV("go", "test", "./tests/lifecycle", "-v", "-count=1", "-timeout=2h", "-run=TestLifecycle/restarts", "-rounds=200")
}
