package analysis

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
)

// TestRow is one JUnit test across the rows of a group.
type TestRow struct {
	Name string
	// Cells has an entry for each row of the group.
	Cells []TestCell
	// Varies says how the test's outcome depends on the setting. It is empty if it does not.
	Varies string
}

// TestCell is one test under one setting.
type TestCell struct {
	// Status is the same as in results.Test, or "flaky" if the runs disagree, or empty if none reached the test.
	Status                               string
	Elapsed, Made, Held, Memory, GILWait Figure
}

// Flaky is the status of a test that ended in more than one way under one setting.
const Flaky = "flaky"

// testRows puts the tests whose outcome varies first, then the slowest.
func testRows(rows []Row) []TestRow {
	var order []results.Test
	seen := map[string][][]results.Test{}
	for i, row := range rows {
		for _, run := range row.Runs {
			for _, test := range run.Tests {
				if seen[test.ID] == nil {
					seen[test.ID] = make([][]results.Test, len(rows))
					order = append(order, test)
				}
				seen[test.ID][i] = append(seen[test.ID][i], test)
			}
		}
	}
	tests := make([]TestRow, len(order))
	for i, test := range order {
		tests[i].Name = test.Name
		for _, runs := range seen[test.ID] {
			tests[i].Cells = append(tests[i].Cells, testCell(runs))
		}
		tests[i].Varies = varies(tests[i].Cells, rows)
	}
	slowest := func(t TestRow) (longest float64) {
		for _, cell := range t.Cells {
			longest = max(longest, cell.Elapsed.Median)
		}
		return longest
	}
	slices.SortStableFunc(tests, func(a, b TestRow) int {
		return cmp.Or(cmp.Compare(min(len(b.Varies), 1), min(len(a.Varies), 1)), cmp.Compare(slowest(b), slowest(a)))
	})
	return tests
}

func testCell(runs []results.Test) TestCell {
	if len(runs) == 0 {
		return TestCell{}
	}
	figure := func(get func(results.Test) int64) Figure {
		var values []float64
		for _, run := range runs {
			if run.Status != results.Unfinished {
				values = append(values, float64(get(run)))
			}
		}
		return NewFigure(values)
	}
	cell := TestCell{
		Status:  runs[0].Status,
		Elapsed: figure(func(t results.Test) int64 { return int64(t.Elapsed) }),
		Made:    figure(func(t results.Test) int64 { return t.Made }),
		Held:    figure(func(t results.Test) int64 { return t.Held }),
		Memory:  figure(func(t results.Test) int64 { return t.Memory }),
		GILWait: figure(func(t results.Test) int64 { return int64(t.GILWait) }),
	}
	if slices.ContainsFunc(runs, func(t results.Test) bool { return t.Status != cell.Status }) {
		cell.Status = Flaky
	}
	return cell
}

// varies leaves out the settings that never reached the test: another test is to blame for that.
func varies(cells []TestCell, rows []Row) string {
	var statuses []string
	var reached []Row
	under := map[string][]Row{}
	for i, cell := range cells {
		if cell.Status == "" {
			continue
		}
		if under[cell.Status] == nil {
			statuses = append(statuses, cell.Status)
		}
		under[cell.Status], reached = append(under[cell.Status], rows[i]), append(reached, rows[i])
	}
	if len(statuses) < 2 {
		return ""
	}
	var clauses []string
	for _, status := range statuses {
		if status != results.Passed {
			clauses = append(clauses, fmt.Sprintf("%s under %s", status, exactly(under[status], reached)))
		}
	}
	return strings.Join(clauses, "; ")
}
