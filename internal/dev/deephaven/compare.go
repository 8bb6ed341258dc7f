package deephaven

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// step is a line that tests/deephaven/record.py wrote.
type step struct {
	Name    string
	Seconds float64
	Results [][2]string // label and value
}

func readSteps(path string) ([]step, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var steps []step
	for line := range bytes.Lines(data) {
		var s step
		if err := json.Unmarshal(line, &s); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		steps = append(steps, s)
	}
	return steps, nil
}

// compare prints a row for each step, and returns every difference between jpy's results and gojpy's.
func compare(w io.Writer, theirs, ours []step) error {
	sameShape := func(a, b step) bool {
		return a.Name == b.Name && len(a.Results) == len(b.Results) && len(a.Results) > 0
	}
	if len(theirs) == 0 || !slices.EqualFunc(theirs, ours, sameShape) {
		return errors.New("the two runs did not take the same steps, or a step gave no results")
	}
	var differences []error
	_, _ = fmt.Fprintf(w, "%-26s %10s %9s %9s\n", "step", "same", "jpy", "gojpy")
	for i, want := range theirs {
		got, same := ours[i], 0
		for j, result := range want.Results {
			if result == got.Results[j] {
				same++
			} else {
				differences = append(differences, fmt.Errorf("%s: %s\n    jpy:   %s\n    gojpy: %s", want.Name, result[0], result[1], got.Results[j][1]))
			}
		}
		_, _ = fmt.Fprintf(w, "%-26s %10s %7.2f s %7.2f s\n", want.Name, fmt.Sprintf("%d of %d", same, len(want.Results)), want.Seconds, got.Seconds)
	}
	return errors.Join(differences...)
}
