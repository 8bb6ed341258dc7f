//go:build mage

// Builds, tests and lints gojpy. Run a target with: go tool mage TARGET
package main

import "github.com/gojpy/gojpy/internal/tasks"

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

// Format rewrites all Go, Java and Python files in their standard layout.
func Format() error { return tasks.Format() }
