// Package compare_test drives gojpy compare from outside, on the real JVM and CPython.
package compare_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/dev/testenv"
)

// comparison is a finished gojpy compare --out.
type comparison struct {
	testenv.Result
	*results.Results
	out string
}

func command(t *testing.T, out string, args ...string) testenv.Command {
	t.Helper()
	c := testenv.Gojpy(t, slices.Concat([]string{"compare", "--out", out}, args)...)
	c.Dir, c.Limit = t.TempDir(), 10*time.Minute // a JVM that crashes writes to its working directory
	return c
}

func compare(t *testing.T, status int, args ...string) comparison {
	t.Helper()
	out := filepath.Join(t.TempDir(), "the report")
	return finished(t, status, out, testenv.Run(t, command(t, out, args...)))
}

func finished(t *testing.T, status int, out string, result testenv.Result) comparison {
	t.Helper()
	require.Equal(t, status, result.Status, "%s", result)
	r, err := results.Read(filepath.Join(out, "results.json"))
	require.NoError(t, err, "%s", result)
	return comparison{result, r, out}
}

func (c comparison) file(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(c.out, name))
	require.NoError(t, err)
	return string(data)
}

// outcomes maps "workload strategy/gil" to the cell's outcome.
func (c comparison) outcomes() map[string]results.Outcome {
	outcomes := map[string]results.Outcome{}
	for _, cell := range c.Cells {
		outcomes[cell.Workload+" "+cell.Setting.String()] = cell.Worst().Outcome
	}
	return outcomes
}

// steady returns the terminal's report as it is on a machine that stretches no pause.
func (c comparison) steady() string {
	return regexp.MustCompile(` pauses\b`).ReplaceAllString(c.Stdout, " ok")
}

// findings leaves out that of long pauses, which says how busy the machine was. Package analysis tests it.
func (c comparison) findings() []string {
	return slices.DeleteFunc(slices.Clone(c.Summary.Findings), func(title string) bool { return strings.Contains(title, "The program stands still") })
}

// run returns the worst run of the cell whose key in outcomes ends like this.
func (c comparison) run(t *testing.T, name string) results.Run {
	t.Helper()
	index := slices.IndexFunc(c.Cells, func(cell results.Cell) bool {
		return strings.HasSuffix(cell.Workload+" "+cell.Setting.String(), name)
	})
	require.GreaterOrEqual(t, index, 0, "no cell is %s: %s", name, c.Result)
	return c.Cells[index].Worst()
}
