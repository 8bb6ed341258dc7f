package tasks

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/settings"
)

// Where the suites lie.
const (
	junitTests             = "tests/junit"
	pythonTests            = "tests/python"
	conformanceJUnitTests  = "tests/conformance/java"
	conformancePythonTests = "tests/conformance/python"
)

// ownSettings keeps a user's choice of strategy from reaching suites that make their own.
var ownSettings = []string{"JAVA_TOOL_OPTIONS", settings.OverrideVariable}

// Test runs every suite.
func Test() error {
	return runSuites(func(w *Workspace) []Suite {
		usual := Setup{Python: toolchain.Python, Env: ownSettings}
		var hosted []Suite
		for _, strategy := range strategy.Plain() {
			setup := usual
			setup.Options = []string{"-D" + settings.CleanupKey + "=" + string(strategy)}
			if strategy != settings.Default().Strategy {
				setup.Select = []string{"--exclude-package=typed"} // conversions and time limits, which no strategy touches
			}
			hosted = append(hosted, w.JUnitSuite("JUnit, "+string(strategy), junitTests, setup))
		}
		hosted = append(hosted, w.pythonSuites("", usual)...)
		hosted = append(hosted, w.JUnitSuite("JUnit conformance", conformanceJUnitTests, usual))

		lazy := usual
		lazy.Options = []string{"-D" + settings.GILKey + "=lazy"}
		hosted = append(hosted, w.JUnitSuite("JUnit, lazy", junitTests, lazy))
		hosted = append(hosted, w.pythonSuites(", lazy", lazy)...)

		ordinary := usual
		ordinary.Ordinary = true
		hosted = append(hosted, w.junitSuites(", jar", ordinary)...)
		hosted = append(hosted, w.pythonSuites(", wheel", ordinary)...)

		if _, err := toolchain.FreeThreadedPython(); errors.Is(err, toolchain.ErrNoConda) && !toolchain.InCI() {
			fmt.Println("skipping CPython 3.14t:", toolchain.ErrNoConda)
		} else {
			free := Setup{Python: toolchain.FreeThreadedPython, Env: ownSettings}
			hosted = append(hosted, w.junitSuites(", 3.14t", free)...)
			hosted = append(hosted, w.pythonSuites(", 3.14t", free)...)
		}
		return append([]Suite{w.GoSuite(ownSettings)}, hosted...) // the longest first
	})
}

// chosen keeps the suites whose names hold one of the words in SUITES, or all if that is not set.
func chosen(suites []Suite) []Suite {
	words := strings.Split(os.Getenv("SUITES"), ",")
	return slices.DeleteFunc(suites, func(suite Suite) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return strings.Contains(suite.Name, word) })
	})
}

// JUnit runs the JUnit suites once, with the settings in the environment.
func JUnit() error {
	return runSuites(func(w *Workspace) []Suite { return w.junitSuites("", Setup{Python: chosenPython}) })
}

// Pytest runs the Python suites once, with the settings in the environment.
func Pytest() error {
	return runSuites(func(w *Workspace) []Suite { return w.pythonSuites("", Setup{Python: chosenPython}) })
}

func chosenPython() (string, error) {
	if python := os.Getenv("GOJPY_PYTHON"); python != "" {
		return python, nil
	}
	return toolchain.Python()
}

func (w *Workspace) junitSuites(suffix string, setup Setup) []Suite {
	return []Suite{
		w.JUnitSuite("JUnit"+suffix, junitTests, setup),
		w.JUnitSuite("JUnit conformance"+suffix, conformanceJUnitTests, setup),
	}
}

func (w *Workspace) pythonSuites(suffix string, setup Setup) []Suite {
	return []Suite{
		w.PytestSuite("pytest"+suffix, pythonTests, junitTests, setup),
		w.PytestSuite("pytest conformance"+suffix, conformancePythonTests, conformanceJUnitTests, setup),
	}
}

// runSuites ends the process if a test fails, since mage would print an error after the closing line.
func runSuites(plan func(*Workspace) []Suite) error {
	var total Tally
	err := WithWorkspace(func(w *Workspace) error {
		suites := chosen(plan(w))
		if len(suites) == 0 {
			return fmt.Errorf("SUITES=%s names no suite (see docs/development.md)", os.Getenv("SUITES"))
		}
		total = runAll(os.Stdout, suites)
		return nil
	})
	if err != nil {
		total = runAll(os.Stdout, []Suite{{"build", func() Tally { return Failure(err) }}})
	}
	if len(total.Failures) > 0 {
		os.Exit(1)
	}
	return nil
}

// runAll runs the suites side by side. It prints a line for each, the output of those that fail,
// and last "N passed, N failed".
func runAll(out io.Writer, suites []Suite) Tally {
	var total Tally
	var mutex sync.Mutex
	inParallel(suites, func(suite Suite) {
		begin := time.Now()
		t := suite.Run()
		mutex.Lock()
		defer mutex.Unlock()
		verdict := "ok"
		if len(t.Failures) > 0 {
			verdict = "FAIL"
			fmt.Fprintf(out, "----- %s -----\n%s\n", suite.Name, strings.TrimSpace(t.Log))
		}
		fmt.Fprintf(out, "%-4s  %-26s %5d tests, %d skipped, %.0f s\n",
			verdict, suite.Name, t.Passed+len(t.Failures), t.Skipped, time.Since(begin).Seconds())
		for _, note := range t.Notes {
			fmt.Fprintln(out, "       ", note)
		}
		total.Passed += t.Passed
		total.Skipped += t.Skipped
		for _, failure := range t.Failures {
			total.Failures = append(total.Failures, suite.Name+": "+failure)
		}
	})
	for _, failure := range total.Failures {
		fmt.Fprintln(out, "FAILED", failure)
	}
	fmt.Fprintln(out, total)
	return total
}

// inParallel calls do for each item, as many at once as there are processors.
func inParallel[T any](items []T, do func(T)) {
	var group sync.WaitGroup
	slots := make(chan struct{}, runtime.GOMAXPROCS(0))
	for _, item := range items {
		slots <- struct{}{}
		group.Go(func() {
			defer func() { <-slots }()
			do(item)
		})
	}
	group.Wait()
}
