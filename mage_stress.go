//go:build mage

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"

	"github.com/magefile/mage/sh"
)

// Integration runs NumPy, pandas, PyArrow, scikit-learn, PyTorch and the standard library from threads of all three languages.
func Integration() error { return goTest("./tests/integration", ".", "INTEGRATION", "all") }

// Matrix runs one binary on every supported Python and JDK, and then the fault tests on every version.
func Matrix() error {
	return errors.Join(
		goTest("./tests/matrix", "NoWarning", "MATRIX", "all"),
		goTest("./tests/matrix", "Faults", "MATRIX", "faults"))
}

// Stress runs StressMix, StressDebug and StressCycles.
func Stress() error { return errors.Join(StressMix(), StressDebug(), StressCycles()) }

// StressMix runs a random mix of all operations for STRESS_TIME (default 20m). STRESS_SEED repeats its choices.
func StressMix() error {
	return goTest("./tests/stress", "RandomMix", "STRESS_TIME", cmp.Or(os.Getenv("STRESS_TIME"), "20m"))
}

// StressDebug runs a short mix on python3-dbg, and checks that every operation balances its references.
func StressDebug() error {
	python, err := exec.LookPath("python3-dbg")
	if err != nil {
		return fmt.Errorf("%w (on Debian and Ubuntu: apt-get install python3-dbg)", err)
	}
	return goTest("./tests/stress", ".", "GOJPY_PYTHON", python, "STRESS_TIME", "1m")
}

// goTest takes the names and values of environment variables in turn.
func goTest(pkg, tests string, variables ...string) error {
	env := map[string]string{}
	for i := 0; i < len(variables); i += 2 {
		env[variables[i]] = variables[i+1]
	}
	return sh.RunWithV(env, "go", "test", pkg, "-v", "-count=1", "-timeout=0", "-run="+tests)
}
