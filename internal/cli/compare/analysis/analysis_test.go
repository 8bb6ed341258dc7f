package analysis

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
)

// cell has a run that ended well for each number of milliseconds.
func cell(setting string, millis ...int) results.Cell {
	name, gil, _ := strings.Cut(setting, "/")
	c := results.Cell{Workload: "app", Python: "3.12.1", Setting: results.Setting{Strategy: strategy.Name(name), GIL: results.GIL(gil)}}
	for _, m := range millis {
		c.Runs = append(c.Runs, results.Run{
			Outcome: results.OK, Elapsed: time.Duration(m) * time.Millisecond, PeakMemory: 100 << 20, Collections: 1, Left: new(int64(0)),
			Python: "3.12.1",
		})
	}
	return c
}

func with(c results.Cell, change func(*results.Run)) results.Cell {
	for i := range c.Runs {
		change(&c.Runs[i])
	}
	return c
}

func ending(outcome results.Outcome) func(*results.Run) {
	return func(run *results.Run) { run.Outcome, run.Reason, run.Stopped = outcome, "why", outcome.Hung() }
}

// stopping gives ten seconds after set-up some pauses, in milliseconds.
func stopping(longest, total time.Duration) func(*results.Run) {
	return func(run *results.Run) {
		run.Steady = &results.Steady{Elapsed: 10 * time.Second, Longest: longest * time.Millisecond, Stopped: total * time.Millisecond}
	}
}

func adding(mebibytes int64) func(*results.Run) {
	return func(run *results.Run) {
		run.PeakMemory, run.Steady = (2000+mebibytes)<<20, &results.Steady{Elapsed: time.Second, MemoryAdded: mebibytes << 20}
	}
}

func analyse(cells ...results.Cell) *Analysis {
	return Analyse(&results.Results{Workloads: []results.Workload{{Name: "app"}}, Cells: cells})
}

func TestIntervalsWidenToWhatTheRunsAllow(t *testing.T) {
	assert.False(t, NewFigure(nil).Known())
	assert.Equal(t, results.Interval{Median: 2, Lo: 2, Hi: 2}, NewFigure([]float64{1, 3}).Interval)
	assert.Equal(t, results.Interval{Median: 2, Lo: 1, Hi: 9, Confidence: 0.75}, rounded(NewFigure([]float64{9, 1, 2})))
	assert.Equal(t, results.Interval{Median: 3, Lo: 1, Hi: 5, Confidence: 0.9375}, rounded(NewFigure([]float64{1, 2, 3, 4, 5})))
	many := NewFigure([]float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 1000})
	assert.GreaterOrEqual(t, many.Confidence, 0.95)
	assert.Less(t, many.Hi, 1000.0, "an outlier is left out")
}

func rounded(f Figure) results.Interval {
	f.Confidence = float64(int(f.Confidence*1e4+0.5)) / 1e4
	return f.Interval
}

func TestVerdict(t *testing.T) {
	for name, c := range map[string]struct {
		cells        []results.Cell
		choice, says string
	}{
		"overlap keeps the default": {
			[]results.Cell{cell("thread/drop", 80, 90, 101), cell("adaptive/drop", 100, 110, 120)}, "adaptive/drop", "No setting wins on speed",
		},
		"a trifling lead keeps the default": {
			[]results.Cell{cell("thread/drop", 990, 991, 992), cell("adaptive/drop", 1000, 1001, 1002)}, "adaptive/drop", "it is the default",
		},
		"separate intervals name a winner": {
			[]results.Cell{cell("thread/drop", 80, 90, 99), cell("adaptive/drop", 100, 110, 120)}, "thread/drop", "it was the fastest",
		},
		"one run names no winner": {
			[]results.Cell{cell("thread/drop", 1), cell("adaptive/drop", 1000)}, "adaptive/drop", "Speed was not judged",
		},
		"a fault outweighs speed": {
			[]results.Cell{cell("init/drop", 900, 901, 902), with(cell("adaptive/drop", 1, 2, 3), ending(results.Leak))},
			"init/drop", "The workload leaked under adaptive.",
		},
		"memory outweighs speed": {
			[]results.Cell{with(cell("init/drop", 1, 2, 3), func(r *results.Run) { r.PeakMemory = 1 << 30 }), cell("adaptive/drop", 7, 8, 9)},
			"adaptive/drop", "more than twice the memory under init.",
		},
		"a long standstill outweighs speed": {
			[]results.Cell{with(cell("init/drop", 7, 8, 9), stopping(5, 50)), with(cell("adaptive/drop", 1, 2, 3), stopping(150, 150))},
			"init/drop", "stood still more than twice as long under adaptive.",
		},
		"so do many short ones": {
			[]results.Cell{with(cell("init/drop", 1), stopping(5, 50)), with(cell("adaptive/drop", 1), stopping(9, 3000))},
			"init/drop", "stood still",
		},
		"pauses that all settings share blame none": {
			[]results.Cell{with(cell("init/drop", 1), stopping(800, 2000)), with(cell("adaptive/drop", 1), stopping(900, 3000))},
			"adaptive/drop", "every setting ran without a fault",
		},
		"unknown pauses are not short ones": {
			[]results.Cell{cell("init/drop", 1), with(cell("adaptive/drop", 1), stopping(900, 3000))}, "adaptive/drop", "it is the default",
		},
		"a large heap hides no growth": {
			[]results.Cell{with(cell("init/drop", 1), adding(100)), with(cell("adaptive/drop", 1), adding(600))}, "init/drop", "twice the memory",
		},
		"a policy is blamed as a whole": {
			[]results.Cell{
				cell("init/drop", 1), cell("adaptive/drop", 1),
				with(cell("init/hold", 1), ending(results.Deadlock)), with(cell("adaptive/hold", 1), ending(results.Deadlock)),
			}, "adaptive/drop", "deadlocked under gil=hold.",
		},
		"nothing ends": {
			[]results.Cell{with(cell("init/drop", 1), ending(results.Crash)), with(cell("adaptive/drop", 1), ending(results.Timeout))},
			"", "No setting can be recommended",
		},
		"nothing is measured": {[]results.Cell{with(cell("init/drop", 1), ending(results.Error))}, "", "There is no verdict"},
	} {
		t.Run(name, func(t *testing.T) {
			verdict, choice := analyse(c.cells...).Verdict, ""
			if verdict.Choice != nil {
				choice = verdict.Choice.String()
			}
			assert.Equal(t, c.choice, choice)
			assert.Contains(t, strings.Join(verdict.Sentences, " "), c.says)
			assert.LessOrEqual(t, len(verdict.Sentences), 3)
		})
	}
}

func TestSharesLeaveOutStrategiesThatLeak(t *testing.T) {
	g := analyse(with(cell("manual/drop", 1, 1, 1), ending(results.Leak)), cell("init/drop", 90, 90, 90), cell("adaptive/drop", 100, 100, 100)).Groups[0]
	assert.InDelta(t, 0.9, g.Share(g.Rows[2]), 1e-9)
	assert.Equal(t, []bool{false, true, false}, []bool{g.Wins(g.Rows[0]), g.Wins(g.Rows[1]), g.Wins(g.Rows[2])})
}

func TestGrowthIsBlamedOnHandlesOnlyIfTheyGrewToo(t *testing.T) {
	for title, held := range map[string][]int64{
		"Large dropped objects pile up under init": {0, 300, 600, 900},
		"Dropped objects pile up under init":       {0, 1e6, 2e6, 3e6},
		"Memory grows under init":                  {5, 5, 5, 5},
	} {
		findings := analyse(cell("adaptive/drop", 1), with(cell("init/drop", 1), func(r *results.Run) {
			r.PeakMemory, r.Timeline = 1000<<20, results.Timeline{Memory: []int64{100 << 20, 400 << 20, 700 << 20, 1000 << 20}, Held: held}
		})).Findings
		require.Len(t, findings, 1)
		assert.Equal(t, title, findings[0].Title)
	}
}

func TestTestsThatDependOnTheSettingComeFirst(t *testing.T) {
	tests := func(status string) func(*results.Run) {
		return func(r *results.Run) {
			r.Tests = []results.Test{{ID: "1", Name: "slow", Status: results.Passed, Elapsed: time.Hour}, {ID: "2", Name: "frees", Status: status}}
		}
	}
	rows := analyse(with(cell("manual/drop", 1), tests(results.TestFailed)), with(cell("adaptive/drop", 1), tests(results.Passed))).Groups[0].Tests
	require.Len(t, rows, 2)
	assert.Equal(t, []string{"frees", "failed under manual", "slow", ""}, []string{rows[0].Name, rows[0].Varies, rows[1].Name, rows[1].Varies})
}

func TestOnlyTheDeadlockThatAWorkloadIsThereForIsAllowed(t *testing.T) {
	a := Analyse(&results.Results{
		Workloads: []results.Workload{{Name: "app", BuiltIn: true, DeadlocksUnderHold: true}},
		Cells: []results.Cell{
			with(cell("init/hold", 1), ending(results.Deadlock)), with(cell("init/drop", 1), ending(results.Deadlock)),
			with(cell("manual/drop", 1), ending(results.Leak)), with(cell("manual/hold", 1), ending(results.Crash)),
		},
	})
	assert.Equal(t, []string{"app under init/drop: deadlock (why)", "app under manual/hold: crash (why)"}, a.Failures())
	assert.Empty(t, analyse(with(cell("init/drop", 1), ending(results.Crash))).Failures(), "the user's own crash is a result")
}

func TestLimitsHoldForEveryRun(t *testing.T) {
	once := cell("init/drop", 1, 1, 1)
	once.Runs[2].Left = new(int64(4))
	a := analyse(once, cell("thread/drop", 1), with(cell("manual/drop", 1), ending(results.Timeout)))
	a.CheckLimits(Limits{Leaked: new(int64(3)), Memory: new(int64(100 << 20))})
	assert.Equal(t, []string{"app under init/drop: objects left 4, over --max-leaked 3", "app under manual/drop: timeout (why)"}, a.Breaches)
}

func TestBaseline(t *testing.T) {
	newPatch := cell("init/drop", 200, 201, 202)
	newPatch.Python = "3.12.9"
	for name, c := range map[string]struct {
		now  results.Cell
		want []string
	}{
		"within the tolerance": {cell("init/drop", 105, 106, 107), nil},
		"overlapping":          {cell("init/drop", 101, 200, 300), nil},
		"faster":               {cell("init/drop", 1, 2, 3), nil},
		"slower":               {newPatch, []string{"app under init/drop: time 201 ms, was 101 ms"}},
		"a worse outcome":      {with(cell("init/drop", 1), ending(results.Leak)), []string{"app under init/drop: leak (why), was ok"}},
		"more left": {
			with(cell("init/drop", 100, 101, 102), func(r *results.Run) { r.Left = new(int64(50)) }),
			[]string{"app under init/drop: objects left 50, was 0"},
		},
	} {
		a := analyse(c.now)
		require.NoError(t, a.CheckBaseline(analyse(cell("init/drop", 100, 101, 102)).Results, 0.1), name)
		assert.Equal(t, c.want, a.Breaches, name)
	}
	assert.ErrorContains(t, analyse(cell("init/drop", 1)).CheckBaseline(analyse(cell("thread/drop", 1)).Results, 0.1), "no cell with the same")
}

func TestNotesSayWhenNothingWasCollected(t *testing.T) {
	warned := func(a *Analysis) bool {
		return slices.ContainsFunc(a.Notes, func(note string) bool { return strings.HasPrefix(note, "No Java collection ran") })
	}
	assert.False(t, warned(analyse(cell("init/drop", 1))))
	assert.True(t, warned(analyse(with(cell("init/drop", 1), func(r *results.Run) { r.Collections = 0 }))))
}

func TestNotesSayWhenPythonNeverStarted(t *testing.T) {
	assert.Empty(t, analyse(cell("init/drop", 1)).Notes)
	notes := analyse(with(cell("init/drop", 1), func(r *results.Run) { r.Python = "" })).Notes
	assert.Contains(t, strings.Join(notes, ""), "Python never started under init")
}

func TestMethodStatesWhatMeasuringCosts(t *testing.T) {
	c := cell("adaptive/drop", 109, 110, 111)
	c.Unrecorded = []float64{99e6, 100e6, 101e6}
	assert.Contains(t, analyse(c).Method(), "What measuring costs: under adaptive/drop, the workload took 110 ms with recording and 100 ms without (+10% in time).")
}

func TestAVerdictOnSeveralWorkloadsNamesThemAndItsPrice(t *testing.T) {
	on := func(workload string, c results.Cell) results.Cell {
		c.Workload = workload
		return c
	}
	a := Analyse(&results.Results{Workloads: []results.Workload{{Name: "busy"}, {Name: "idle"}}, Cells: []results.Cell{
		on("busy", cell("init/drop", 79, 80, 81)), on("busy", cell("adaptive/drop", 99, 100, 101)),
		on("idle", with(cell("init/drop", 1), ending(results.Leak))), on("idle", cell("adaptive/drop", 1)),
	}})
	assert.Equal(t, []string{
		"Use adaptive with the GIL dropped: it alone ran without a fault.",
		"Among the workloads, idle leaked under init.",
		"It is not always the fastest: at worst, on busy, it reached 80% of the best speed.",
	}, a.Verdict.Sentences)
}
