package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/cli/compare/analysis"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/workloads"
)

// Options say what to compare. A zero value selects the default.
type Options struct {
	// Command is the user's own workload. Without one, built-in workloads run.
	Command []string
	// Workloads, Strategies, GIL and Pythons are as the user wrote them.
	Workloads, Strategies, GIL, Pythons []string
	// Set has an entry of the form KEY=A,B for each further axis.
	Set []string

	Repeat int
	Quick  bool
	// Duration is how long a timed built-in workload runs.
	Duration time.Duration
	// Timeout, Stall and Ceiling are those of cell.Spec.
	Timeout, Stall time.Duration
	Ceiling        int64

	// From names each results.json to report on, in place of running anything.
	From []string
	// Out names the folder for reports and logs.
	Out string
	// Baseline names a results.json. A figure may be worse than there by Tolerance, a share.
	Baseline  string
	Tolerance float64
	Limits    analysis.Limits

	// Arguments are all words after "gojpy compare", for the record.
	Arguments []string
}

// Defaults of the Options.
const (
	BuiltInRepeat = 3
	OwnRepeat     = 5
	Duration      = time.Second
	Timeout       = 5 * time.Minute
	Stall         = 10 * time.Second

	quickDuration = 200 * time.Millisecond
)

var (
	// Usual names the workloads that run by default. Each brings out another weakness.
	Usual = []string{"churn", "callbacks", "idle", "handoff", "large", "cycles", "service"}
	// quick is the fixed subset that --quick runs.
	quick = []string{"churn", "handoff", "large=500"}
)

func (o Options) workloads() ([]workloads.Workload, error) {
	var names []string
	for _, word := range o.Workloads {
		if strings.EqualFold(strings.TrimSpace(word), "all") {
			names = append(names, workloads.Names()...)
		} else {
			names = append(names, word)
		}
	}
	if o.Workloads == nil {
		if names = Usual; o.Quick {
			names = quick
		}
	}
	return parseList("--workloads", names, workloads.Parse, func(w workloads.Workload) string { return w.Name })
}

func (o Options) strategies() ([]strategy.Name, error) {
	if o.Strategies == nil {
		return strategy.Plain(), nil
	}
	return parseList("--strategies", o.Strategies, func(word string) (strategy.Name, error) {
		// The comma that combines strategies in the property separates them here.
		name, err := strategy.Parse(strings.ReplaceAll(word, "+", ","))
		if err != nil {
			err = fmt.Errorf("unknown strategy %q (choose from %s)", word, strategy.Choices("", "+"))
		}
		return name, err
	}, func(s strategy.Name) string { return string(s) })
}

func (o Options) policies() ([]results.GIL, error) {
	all := results.Policies()
	if o.GIL == nil {
		return all, nil
	}
	return parseList("--gil", o.GIL, func(word string) (results.GIL, error) {
		gil := results.GIL(strings.ToLower(word))
		if !slices.Contains(all, gil) {
			return "", fmt.Errorf("unknown GIL policy %q (choose from drop, lazy, hold)", word)
		}
		return gil, nil
	}, func(gil results.GIL) string { return string(gil) })
}

// parseList parses a flag's words, and leaves out empty ones and those that repeat an earlier one.
func parseList[T any](flag string, words []string, parse func(string) (T, error), key func(T) string) ([]T, error) {
	var items []T
	for _, word := range words {
		if word = strings.TrimSpace(word); word == "" {
			continue
		}
		item, err := parse(word)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", flag, err)
		}
		if !slices.ContainsFunc(items, func(other T) bool { return key(other) == key(item) }) {
			items = append(items, item)
		}
	}
	if len(items) == 0 {
		return nil, errors.New(flag + " names nothing (give it a value, or leave it out)")
	}
	return items, nil
}
