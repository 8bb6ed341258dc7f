package tasks

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/magefile/mage/sh"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/python/find"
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

// Matrix runs all of tests/matrix, and then NewestPython.
func Matrix() error {
	return errors.Join(longTest(variables{"MATRIX": "all"}, "./tests/matrix", "-run=EveryPython"),
		longTest(variables{"MATRIX": "faults"}, "./tests/matrix", "-run=Faults"), NewestPython())
}

// NewestPython runs the suites, and the Go tests that depend on CPython's insides, on both builds of its latest version.
func NewestPython() error {
	version := fmt.Sprint("3.", find.NewestMinor)
	python, under, err := toolchain.NewPython(version)
	if err != nil {
		return err
	}
	err = suitesOn(version, python, "TEST_PYTHON", under)
	python, under, errFree := toolchain.NewPython(version + "t")
	if errFree != nil {
		fmt.Printf("NOT RUN: CPython %st could not be installed: %v\n", version, errFree)
		return err
	}
	return errors.Join(err, suitesOn(version+"t", python, "TEST_FREE_PYTHON", under))
}

// suitesOn takes the variable by which the Go tests learn of the Python.
func suitesOn(version, python, variable string, under []string) (err error) {
	for _, command := range []string{
		"go tool mage junit", "go tool mage pytest",
		"go test -count=1 -timeout=0 ./tests/matrix ./tests/cycles ./tests/leaks ./tests/lifecycle ./tests/faults",
	} {
		fmt.Printf("on CPython %s: %s\n", version, command)
		words := slices.Concat(under, strings.Fields(command))
		cmd := exec.Command(words[0], words[1:]...)
		cmd.Env = append(os.Environ(), "MATRIX="+version, "GOJPY_PYTHON="+python, variable+"="+python)
		cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
		if failure := cmd.Run(); failure != nil {
			err = errors.Join(err, fmt.Errorf("CPython %s: %s: %w", version, command, failure))
		}
	}
	return err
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
