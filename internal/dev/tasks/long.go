package tasks

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/magefile/mage/sh"
)

type variables = map[string]string

// longTest runs Go tests with no time limit but their own.
func longTest(env variables, args ...string) error {
	return sh.RunWithV(env, "go", append([]string{"test", args[0], "-v", "-count=1", "-timeout=0"}, args[1:]...)...)
}

// Restarts is the lifecycle test with many rounds.
func Restarts() error {
	return longTest(nil, "./tests/lifecycle", "-run=TestLifecycle/restarts", "-rounds=200")
}

// Integration runs all of tests/integration.
func Integration() error { return longTest(variables{"INTEGRATION": "all"}, "./tests/integration") }

// Matrix runs all of tests/matrix.
func Matrix() error {
	return errors.Join(longTest(variables{"MATRIX": "all"}, "./tests/matrix", "-run=EveryPython"),
		longTest(variables{"MATRIX": "faults"}, "./tests/matrix", "-run=Faults"))
}

// Stress runs the three stress targets.
func Stress() error { return errors.Join(StressMix(), StressDebug(), StressCycles()) }

// StressMix runs the random mix.
func StressMix() error {
	return longTest(variables{"STRESS_TIME": cmp.Or(os.Getenv("STRESS_TIME"), "20m")}, "./tests/stress", "-run=RandomMix")
}

// StressDebug runs tests/stress on a Python that counts all references.
func StressDebug() error {
	python, err := exec.LookPath("python3-dbg")
	if err != nil {
		return fmt.Errorf("%w (on Debian and Ubuntu: apt-get install python3-dbg)", err)
	}
	return longTest(variables{"GOJPY_PYTHON": python, "STRESS_TIME": "1m"}, "./tests/stress")
}

// StressCycles is the oracle's test with many graphs.
func StressCycles() error {
	return longTest(nil, "./tests/cycles", "-run=TestManyRandomGraphs", "-graphs=10000")
}

// BenchCycles times the cycle pass.
func BenchCycles() error {
	return sh.RunV("go", "run", "./cmd/gojpy", "python", "-DPyObject.cleanup=manual", "tests/cycles/testdata/pause.py")
}
