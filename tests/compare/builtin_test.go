package compare_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/workloads"
	"github.com/gojpy/gojpy/internal/dev/testenv"
)

func TestQuickTellsTheStrategiesApart(t *testing.T) {
	c := compare(t, 0, "--quick")
	for _, name := range strategy.Plain() {
		want := results.OK
		if name == strategy.Manual {
			want = results.Leak
		}
		assert.Equal(t, want, c.run(t, "churn "+string(name)+"/drop").Outcome, name)
		assert.Regexp(t, "\n"+string(name)+"/drop +"+string(want)+" ", c.steady())
	}
	assert.Equal(t, results.Deadlock, c.run(t, "handoff adaptive/hold").Outcome)
	assert.Equal(t, results.OK, c.run(t, "handoff adaptive/lazy").Outcome)
	assert.Regexp(t, `\nhandoff .*\nhandoff, gil=lazy .* ok.*\nhandoff, gil=hold .* deadlock`, c.steady())
	assert.Regexp(t, `\nlarge=\d+ +bloat +bloat +leak +bloat +ok`, c.steady())
	assert.Contains(t, c.Stdout, "\nVerdict\nUse adaptive with the GIL dropped")
	assert.NotContains(t, c.Output(), "\x1b", "a pipe gets plain text")
}

func TestAdaptiveLeavesNothingOnAnyWorkload(t *testing.T) {
	c := compare(t, 0, "--workloads=all", "--strategies=adaptive", "--gil=drop", "--repeat=1", "--duration=400ms")
	require.Len(t, c.Cells, len(workloads.All()))
	for _, cell := range c.Cells {
		run := cell.Worst()
		require.Equal(t, new(int64(0)), run.Left, "%s: %s", cell.Name(), c.Result)
		assert.Zero(t, run.Stats.WaitConstructor, cell.Name())
		assert.Positive(t, *run.Throughput, cell.Name())
		assert.Positive(t, run.Stats.Made, cell.Name())
		assert.NotNil(t, run.Steady, cell.Name())
	}
}

func TestPausesAreSeenButNotThoseOfSetUp(t *testing.T) {
	c := compare(t, 0, "--quick", "--workloads=service,collector", "--strategies=init")
	service, collector := c.run(t, "service init/drop"), c.run(t, "collector init/drop")
	assert.EqualValues(t, 40, service.Latency.Count, "every request that was due is served")
	assert.Less(t, service.Steady.MemoryAdded, service.PeakMemory-90<<20, "the heap is set-up")
	assert.Zero(t, service.Steady.ForcedFull)
	assert.Positive(t, collector.Steady.Longest)
	assert.LessOrEqual(t, collector.Steady.Longest, collector.Steady.Stopped)
	for _, report := range []string{c.Stdout, c.file(t, "summary.md"), c.file(t, "report.html")} {
		assert.Contains(t, report, "longest stop")
	}
}

func TestWithoutAWorkerAnIdleProgramLeaks(t *testing.T) {
	c := compare(t, 0, "--workloads=idle=5000", "--strategies=init,deferred,init+thread", "--repeat=1")
	assert.Equal(t, map[string]results.Outcome{
		"idle=5000 init/drop": results.Leak, "idle=5000 deferred/drop": results.Leak, "idle=5000 init+thread/drop": results.OK,
	}, c.outcomes())
}

func TestSeveralPythonsStandSideBySide(t *testing.T) {
	c := compare(t, 0, "--quick", "--workloads=closing", "--strategies=adaptive",
		"--python", testenv.Python(t), "--python", testenv.FreeThreadedPython(t))
	require.Len(t, c.Cells, 2)
	for i, cell := range c.Cells {
		assert.Equal(t, cell.Python, cell.Worst().Python, "the host ran the Python that was chosen")
		assert.Equal(t, i == 1, strings.HasSuffix(cell.Python, "t"))
		assert.Contains(t, c.Stdout, "closing on Python "+cell.Python)
	}
}
