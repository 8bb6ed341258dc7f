// Package conformance runs tests/conformance on gojpy and on jpy itself, and compares the two.
package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/gojpy/gojpy/internal/dev/tasks"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

const (
	seedVariable = "CONFORMANCE_SEED"
	shownFaults  = 20 // for each comparison
)

// Finding is the result of one comparison.
type Finding struct {
	Summary string
	Faults  []string // each disagreement that is not a listed difference
}

// Main makes every comparison and prints the results. It fails if there is a fault.
func Main() error {
	seed, err := strconv.Atoi(cmp.Or(os.Getenv(seedVariable), "1"))
	if err != nil {
		return fmt.Errorf("conformance: %s=%q is not a whole number", seedVariable, os.Getenv(seedVariable))
	}
	return tasks.WithWorkspace(func(w *tasks.Workspace) error {
		pair, err := NewPair(w.Binary, w.Dir)
		if err != nil {
			return err
		}
		pair.Thorough = true
		fmt.Printf("gojpy beside jpy %s\n", toolchain.JpyVersion)
		agree := true
		for _, comparison := range []struct {
			name string
			run  func() (Finding, error)
		}{
			{"Java surface", pair.JavaSurface},
			{"Python surface", pair.PythonSurface},
			{"overloads", func() (Finding, error) { return pair.Overloads(seed) }},
			{"JUnit", func() (Finding, error) { return pair.JUnit() }},
			{"pytest", func() (Finding, error) { return pair.Pytest() }},
		} {
			finding, err := comparison.run()
			if err != nil {
				finding = Finding{Summary: "could not be compared", Faults: []string{err.Error()}}
			}
			finding.print(os.Stdout, comparison.name)
			agree = agree && len(finding.Faults) == 0
		}
		if !agree {
			return errors.New("conformance: gojpy and jpy disagree in ways that " + differencesPage + " does not list")
		}
		fmt.Println("They agree, apart from what " + differencesPage + " lists.")
		return nil
	})
}

func (f Finding) print(out io.Writer, name string) {
	verdict := "ok"
	if len(f.Faults) > 0 {
		verdict = "FAIL"
	}
	fmt.Fprintf(out, "%-4s  %-15s %s\n", verdict, name, f.Summary)
	for _, fault := range f.Faults[:min(len(f.Faults), shownFaults)] {
		fmt.Fprintln(out, "      "+strings.ReplaceAll(fault, "\n", "\n      "))
	}
	if more := len(f.Faults) - shownFaults; more > 0 {
		fmt.Fprintf(out, "      and %d more\n", more)
	}
}
