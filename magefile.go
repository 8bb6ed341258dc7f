//go:build mage

// Builds, tests and lints gojpy. Run a target with: go tool mage TARGET
package main

import (
	"github.com/gojpy/gojpy/internal/dev/bench"
	"github.com/gojpy/gojpy/internal/dev/conformance"
	"github.com/gojpy/gojpy/internal/dev/deephaven"
	"github.com/gojpy/gojpy/internal/dev/tasks"
)

// Build writes the command and its jar to build/bin.
func Build() error { return tasks.Build() }

// Host prepares build/host, a stand-in for a JDK's folder, on which Gradle runs the tests.
func Host() error { return tasks.Host() }

// Test runs the Go, Python and JUnit suites: under every strategy, with the jar and the wheel, and on CPython 3.14t.
func Test() error { return tasks.Test() }

// JUnit runs the JUnit suites once. Choose the strategy with -DPyObject.cleanup=… in JAVA_TOOL_OPTIONS.
func JUnit() error { return tasks.JUnit() }

// Pytest runs the Python suites once. Pass options to pytest in PYTEST_ADDOPTS.
func Pytest() error { return tasks.Pytest() }

// Lint checks all Go, Java, Python and C files.
func Lint() error { return tasks.Lint() }

// Format rewrites all Go, Java, Python and C files in their standard layout.
func Format() error { return tasks.Format() }

// Dist writes the archives, the jars, the wheels and their checksums to dist, for x86-64 and arm64 with glibc 2.28.
func Dist() error { return tasks.Dist() }

// PublishLocal puts the jar, its sources and its Javadoc in the local Maven repository, as org.gojpy:gojpy.
func PublishLocal() error { return tasks.PublishLocal() }

// DistCheck follows the manual from the packages and from a clone, with empty caches and never as root.
func DistCheck() error { return tasks.DistCheck() }

// OldGlibc checks a release with auditwheel, and runs its command, jar and wheel on glibc 2.28 and on Debian 11's.
func OldGlibc() error { return tasks.OldGlibc() }

// Arm64 runs a release's command, jar and wheel, and some Go tests, on an emulated arm64.
func Arm64() error { return tasks.Arm64() }

// Spark runs examples/spark, through gojpy's jar and through PySpark.
func Spark() error { return tasks.Spark() }

// Deephaven runs the same checks in both of Deephaven's servers, on gojpy and on jpy, and compares them.
func Deephaven() error { return deephaven.Main() }

// Conformance runs the same tests on gojpy and on jpy from PyPI, and compares them. CONFORMANCE_SEED picks the overloads.
func Conformance() error { return conformance.Main() }

// Bench measures gojpy against jpy, Jep, PemJa and JPype. See internal/dev/bench/doc.go for the variables that narrow it.
func Bench() error { return bench.Run() }

// BenchCycles times the cycle pass on 100,000 and on 1,000,000 loops, and fails unless it is linear.
func BenchCycles() error { return tasks.BenchCycles() }

// Restarts starts and stops Python 200 times under each strategy, abandoning 10,000 handles each time.
func Restarts() error { return tasks.Restarts() }

// Fuzz runs every fuzz target in turn, each for FUZZTIME (default 30s).
func Fuzz() error { return tasks.Fuzz() }

// Integration runs NumPy, pandas, PyArrow, scikit-learn, PyTorch and the standard library from threads of all three languages.
func Integration() error { return tasks.Integration() }

// Matrix runs one binary on every supported Python and JDK, the fault tests on every version, and NewestPython.
func Matrix() error { return tasks.Matrix() }

// NewestPython runs the suites and the tests of cycles, leaks, restarts and faults on CPython 3.15 and 3.15t.
func NewestPython() error { return tasks.NewestPython() }

// Stress runs StressMix, StressDebug and StressCycles.
func Stress() error { return tasks.Stress() }

// StressMix runs a random mix of all operations for STRESS_TIME (default 20m). STRESS_SEED repeats its choices.
func StressMix() error { return tasks.StressMix() }

// StressDebug runs a short mix on python3-dbg, and checks that every operation balances its references.
func StressDebug() error { return tasks.StressDebug() }

// StressCycles checks 10,000 random graphs against an oracle on each of G1, Parallel and ZGC, on JDK 17 and 25.
func StressCycles() error { return tasks.StressCycles() }
