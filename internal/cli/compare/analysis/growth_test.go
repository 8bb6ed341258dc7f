package analysis

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/leaks"
)

func growing(setting string, gained record.Kept, roots ...results.Root) results.Cell {
	c := cell(setting, 5000)
	c.Growth = &results.Growth{Gained: gained, Over: 2 * time.Second, Rate: (gained.Java + gained.Python) / 2, Roots: roots}
	if c.Growth.Leaks() {
		c.Runs[0].Outcome, c.Runs[0].Reason = results.Leak, results.StillGrowing
	}
	return c
}

func TestGrowthIsExplained(t *testing.T) {
	root := results.Root{
		Held: leaks.Python, Type: "numpy.ndarray", Count: 8000, Bytes: 781 << 20, Path: "static Carts.OPEN[…].frame ⇒ ndarray",
		Sites: []leaks.Site{{Site: "Cart.<init>", Stack: "Cart.<init>\nCarts.open"}},
	}
	for _, c := range []struct {
		cell        results.Cell
		title, tool string
	}{
		{growing("init/drop", record.Kept{Handles: 90, Python: 1 << 30}, root), "Still growing: " + root.Path, "close its handle"},
		{growing("init/drop", record.Kept{Python: 1 << 30}), "Still growing, wholly inside Python", "tracemalloc"},
		{growing("init/drop", record.Kept{Java: 1 << 30}), "Still growing, wholly inside Java", "jcmd"},
		{growing("init/drop", record.Kept{Wrappers: 90}), "Still growing, from a root that was not found", "gojpy.leaks"},
	} {
		findings := analyse(c.cell).Findings
		require.Len(t, findings, 1, c.title)
		assert.Equal(t, c.title, findings[0].Title)
		assert.Contains(t, findings[0].Remedy, c.tool)
	}
	assert.Equal(t, []string{"8,000 × numpy.ndarray, 781 MiB, still growing", "  " + root.Path, "  made at Cart.<init>", "     from Carts.open"},
		analyse(growing("init/drop", record.Kept{Handles: 90}, root)).Findings[0].Evidence)
}

func TestTheProgramIsBlamedOnlyIfEveryStrategyLeaks(t *testing.T) {
	leak := record.Kept{Java: 1 << 30}
	verdict := func(cells ...results.Cell) string { return strings.Join(analyse(cells...).Verdict.Sentences, " ") }
	assert.Contains(t, verdict(growing("init/drop", leak), growing("adaptive/drop", leak)), "The program is the cause of the leak, not the strategy")
	assert.Equal(t, "Use adaptive with the GIL dropped: it alone ran without a fault. The workload leaked under init.",
		verdict(growing("init/drop", leak), growing("adaptive/drop", record.Kept{})))
}

func TestALimitOnGrowth(t *testing.T) {
	short := cell("manual/drop", 1)
	short.Growth = &results.Growth{Unknown: "too short"}
	breaches := func(limit float64) []string {
		a := analyse(growing("init/drop", record.Kept{Java: 20 << 20}), growing("thread/drop", record.Kept{Handles: 50}), growing("adaptive/drop", record.Kept{}), short)
		a.CheckLimits(Limits{Growth: &limit})
		return a.Breaches
	}
	unknown := "app under manual/drop: no figure for growth, which --max-growth needs (too short)"
	assert.Equal(t, []string{unknown}, breaches(10<<20))
	assert.Equal(t, []string{"app under init/drop: growth 10 MiB/s, over --max-growth 9 MiB/s", unknown}, breaches(9<<20))
	assert.Len(t, breaches(0), 3)
	assert.Contains(t, analyse(short).Verdict.Sentences, "Whether it keeps growing is unknown: too short.")
}

func TestTheBaselineCoversPauses(t *testing.T) {
	for name, c := range map[string]struct {
		millis           []int
		longest, stopped time.Duration
		breaches         int
	}{
		"the same":                {[]int{1, 1, 1}, 20, 100, 0},
		"a few milliseconds more": {[]int{1, 1, 1}, 28, 150, 0},
		"a longer stop":           {[]int{1, 1, 1}, 60, 100, 1},
		"more time stopped":       {[]int{1, 1, 1}, 20, 400, 1},
		"one run, a little worse": {[]int{1}, 60, 400, 0},
		"one run, far worse":      {[]int{1}, 900, 900, 1},
	} {
		a := analyse(with(cell("init/drop", c.millis...), stopping(c.longest, c.stopped)))
		require.NoError(t, a.CheckBaseline(analyse(with(cell("init/drop", 1, 1, 1), stopping(20, 100))).Results, 0.1))
		assert.Len(t, a.Breaches, c.breaches, name)
	}
}

func TestAShareNeedsIntervalsThatSeparate(t *testing.T) {
	g := analyse(cell("init/drop", 80, 90, 101), cell("adaptive/drop", 100, 110, 120), cell("thread/drop", 170, 180, 190)).Groups[0]
	assert.Zero(t, g.Share(g.Rows[0]))
	assert.Zero(t, g.Share(g.Rows[1]))
	assert.InDelta(t, 0.5, g.Share(g.Rows[2]), 1e-9)
}

func TestATuningCanWin(t *testing.T) {
	small, large := cell("thread/drop", 200, 201, 202), cell("thread/drop", 100, 101, 102)
	small.Tuning, large.Tuning, large.Options = "batch_close_size=1", "batch_close_size=9", "-DPyObject.batch_close_size=9"
	verdict := analyse(small, large).Verdict
	assert.Contains(t, verdict.Sentences[0], "Use thread with the GIL dropped and batch_close_size=9")
	assert.Equal(t, "-DPyObject.cleanup=thread -Dgojpy.gil=drop -DPyObject.batch_close_size=9", verdict.Properties())
}
