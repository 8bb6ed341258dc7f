package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/cli/compare/analysis"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
)

// table is what all three reports lay out, each in its own way. The first column names the row.
type table struct {
	Columns []column
	Rows    [][]entry
}

type column struct {
	Title   string
	Numeric bool
	// Meaning explains the column in a legend.
	Meaning string
	// spare ranks the columns that a narrow terminal does without, the highest first. Zero stays.
	spare int
	// optional columns are left out where no row has a figure, as in the files of earlier releases.
	optional bool
}

// Class tells the style sheet how the column is set, and on which screens it is left out.
func (c column) Class() string {
	var classes []string
	for i, is := range []bool{c.Numeric, c.spare > 0, c.spare >= sparest} {
		if is {
			classes = append(classes, [...]string{"number", "spare", "sparest"}[i])
		}
	}
	return strings.Join(classes, " ")
}

// sparest is the rank from which a column goes first.
const sparest = 6

type entry struct {
	Text string
	// Margin is the reach of the confidence interval, and Interval its ends.
	Margin, Interval string
	Tone             tone
}

// tone grades an entry. Its value is also a class in the style sheet.
type tone string

const (
	plain tone = ""
	good  tone = "good"
	warn  tone = "warn"
	bad   tone = "bad"
	muted tone = "muted"
)

const winnerMark = "*"

var unknown = entry{Text: "-", Tone: muted}

func outcomeTone(outcome results.Outcome) tone {
	switch outcome {
	case results.OK:
		return good
	case results.Leak:
		return warn
	}
	return bad
}

// outcome says how a row ended and, unless all of its runs agree, how often.
func outcome(row analysis.Row) entry {
	worst := row.Worst().Outcome
	if worst == results.OK && row.Bloated {
		return entry{Text: "bloat", Tone: warn}
	}
	if worst == results.OK && row.Pausing {
		return entry{Text: "pauses", Tone: warn}
	}
	e := entry{Text: string(worst), Tone: outcomeTone(worst)}
	if count := len(row.RunsWith(worst)); count < len(row.Runs) {
		e.Text += fmt.Sprintf(" %d/%d", count, len(row.Runs))
	}
	return e
}

func figure(f analysis.Figure, write func(float64) string) entry {
	if !f.Known() {
		return unknown
	}
	e := entry{Text: write(f.Median)}
	if f.Confidence > 0 {
		e.Interval = fmt.Sprintf("%s to %s, with %.0f%% confidence", write(f.Lo), write(f.Hi), 100*f.Confidence)
	}
	return e
}

func withMargin(f analysis.Figure, write func(float64) string) entry {
	e := figure(f, write)
	if f.Confidence > 0 {
		e.Margin = fmt.Sprintf("±%.0f%%", 100*f.Margin())
	}
	return e
}

// figures is a group's main table.
func figures(g analysis.Group) table {
	speed, write := column{Title: "run time", Numeric: true, Meaning: "from the command's start to its end"}, units.Nanos
	latency := "the time of a call across the border"
	if g.Workload.BuiltIn {
		speed, write = column{Title: "ops/s", Numeric: true, Meaning: "operations a second"}, units.Count
		latency = "the time of an operation"
	}
	if g.Workload.Paced {
		latency += ", from when it was due,"
	}
	speed.Meaning += "; " + winnerMark + " is clearly the fastest that ended well"
	t := table{Columns: []column{
		{Title: "strategy/gil"},
		{Title: "outcome", Meaning: "leak: it kept growing, or dead objects stayed; bloat: over twice the memory of the leanest; pauses: stopped over twice as long as the calmest"},
		speed,
		{Title: "p99 call", Numeric: true, Meaning: latency + " that 99% stayed under", spare: 2},
		{Title: "worst call", Numeric: true, Meaning: "the longest of them", spare: 8},
		{Title: "ctor wait", Numeric: true, Meaning: "the time that constructors of handles were blocked on the GIL", spare: 6},
		{Title: "peak backlog", Numeric: true, Meaning: "the most dead objects that waited for release at once", spare: 7},
		{Title: "p99 release", Numeric: true, Meaning: "how long they waited, once a collection had found them", spare: 9},
		{Title: "longest stop", Numeric: true, Meaning: "the longest that Java's collector or the bridge stopped the program, after set-up", spare: 1, optional: true},
		{Title: "time stopped", Numeric: true, Meaning: "the share of the time after set-up that they stopped it for", spare: 3, optional: true},
		{Title: "forced full", Numeric: true, Meaning: "full Java collections that the bridge forced in that time", spare: 5, optional: true},
		{Title: "memory added", Numeric: true, Meaning: "how far resident memory rose after set-up", optional: true},
		{Title: "peak memory", Numeric: true, Meaning: "resident, for Java, Python and Go together"},
		{Title: "objects left", Numeric: true, Meaning: "Python objects that handles still held at the end"},
		{Title: "wrappers left", Numeric: true, Meaning: "Java objects that Python still held at the end", optional: true},
		{Title: "still growing", Numeric: true, Meaning: "how fast memory grew at the end, with all garbage freed", optional: true},
	}}
	for _, row := range g.Rows {
		speed, memory := withMargin(row.Speed(), write), withMargin(row.Memory, units.Bytes)
		if g.Wins(row) {
			speed.Text, speed.Tone = winnerMark+speed.Text, good
		}
		if row.Bloated {
			memory.Tone = warn
		}
		left := figure(row.Left, units.Count)
		if row.Worst().Outcome == results.Leak && row.Left.Median > 0 {
			left.Tone = warn
		}
		wrappers := unknown
		if slices.ContainsFunc(g.Rows, func(r analysis.Row) bool { return r.WrappersLeft.Median > 0 }) && !g.Workload.BuiltIn {
			wrappers = figure(row.WrappersLeft, units.Count)
		}
		if row.Growth.Leaks() && row.Growth.Gained.Wrappers > 0 && wrappers != unknown {
			wrappers.Tone = warn
		}
		longest, share := figure(row.LongestStop, units.Nanos), figure(row.StoppedShare, units.Percent)
		if row.Pausing {
			longest.Tone, share.Tone = warn, warn
		}
		t.Rows = append(t.Rows, []entry{
			{Text: row.Setting.String()}, outcome(row), speed,
			figure(row.P99, units.Nanos), figure(row.Longest, units.Nanos), figure(row.ConstructorWait, units.Nanos),
			figure(row.PeakBacklog, units.Count), figure(row.ReleaseWait, units.Nanos),
			longest, share, figure(row.ForcedFull, units.Count), figure(row.MemoryAdded, units.Bytes), memory, left,
			wrappers, growing(row.Growth),
		})
	}
	for i, c := range slices.Backward(t.Columns) {
		if c.optional && !slices.ContainsFunc(t.Rows, func(row []entry) bool { return row[i] != unknown }) {
			t = t.without(i)
		}
	}
	return t
}

func growing(g *results.Growth) entry {
	switch {
	case g == nil || g.Unknown != "":
		return unknown
	case g.Leaks():
		return entry{Text: units.Rate(float64(g.Rate)), Tone: warn}
	}
	return entry{Text: "no"}
}

const overviewMeaning = "A strategy that is ok, but clearly slower than the fastest such, has its share of that speed. " + winnerMark + " marks a clear winner."

// overview has a column for each strategy, and a row for each group, GIL policy and variant. One group needs none.
func overview(a *analysis.Analysis) *table {
	if len(a.Groups) < 2 {
		return nil
	}
	t := &table{Columns: []column{{Title: "workload"}}}
	place := func(row analysis.Row) int {
		return slices.IndexFunc(t.Columns, func(c column) bool { return c.Title == row.Label() })
	}
	for _, g := range a.Groups {
		for _, row := range g.Rows {
			if place(row) < 0 {
				t.Columns = append(t.Columns, column{Title: row.Label()})
			}
		}
	}
	for _, g := range a.Groups {
		first := len(t.Rows)
		for _, row := range g.Rows {
			name := a.Title(g)
			if row.GIL != results.Drop {
				name += ", gil=" + string(row.GIL)
			}
			if row.Variant() != "" {
				name += ", " + row.Variant()
			}
			line := slices.IndexFunc(t.Rows[first:], func(line []entry) bool { return line[0].Text == name })
			if line < 0 {
				line, t.Rows = len(t.Rows)-first, append(t.Rows, slices.Repeat([]entry{unknown}, len(t.Columns)))
				t.Rows[first+line][0] = entry{Text: name}
			}
			t.Rows[first+line][place(row)] = standing(g, row)
		}
	}
	return t
}

func standing(g analysis.Group, row analysis.Row) entry {
	e := outcome(row)
	if share := g.Share(row); share > 0 {
		e.Text += fmt.Sprintf(" %.0f%%", 100*share)
	}
	if g.Wins(row) {
		e.Text += winnerMark
	}
	return e
}

// testView is one figure of a group's tests under each setting.
type testView struct {
	Title string
	table
}

// testViews covers the first tests of the group, which are those that vary and then the slowest.
func testViews(g analysis.Group, most int) []testView {
	if len(g.Tests) == 0 {
		return nil
	}
	view := func(title string, show func(analysis.TestCell) entry) testView {
		t := table{Columns: []column{{Title: "test"}}}
		for _, row := range g.Rows {
			t.Columns = append(t.Columns, column{Title: row.Setting.String(), Numeric: true})
		}
		for _, test := range g.Tests[:min(most, len(g.Tests))] {
			line := []entry{{Text: test.Name}}
			for _, cell := range test.Cells {
				line = append(line, show(cell))
			}
			t.Rows = append(t.Rows, line)
		}
		if len(g.Tests) > most {
			title += fmt.Sprintf(" (%d of %s)", most, units.Plural(len(g.Tests), "test"))
		}
		return testView{title, t}
	}
	return []testView{
		view("Time of each test", testTime),
		view("Handles that each test made", func(c analysis.TestCell) entry { return figure(c.Made, units.Count) }),
		view("Growth in unreleased handles", func(c analysis.TestCell) entry { return figure(c.Held, units.Count) }),
		view("Growth in memory", func(c analysis.TestCell) entry { return figure(c.Memory, units.Bytes) }),
		view("Time spent waiting for the GIL", func(c analysis.TestCell) entry { return figure(c.GILWait, units.Nanos) }),
	}
}

func testTime(c analysis.TestCell) entry {
	switch c.Status {
	case "", results.Passed:
		return figure(c.Elapsed, units.Nanos)
	case results.TestFailed, results.Unfinished:
		return entry{Text: c.Status, Tone: bad}
	case analysis.Flaky:
		return entry{Text: c.Status, Tone: warn}
	}
	return entry{Text: c.Status, Tone: muted}
}

// HasMargins reports whether some entry of a column has one, so that the others leave room for it.
func (t table) HasMargins(index int) bool {
	return slices.ContainsFunc(t.Rows, func(row []entry) bool { return row[index].Margin != "" })
}

// legend returns the columns that need explaining.
func (t table) legend() []column {
	return slices.DeleteFunc(slices.Clone(t.Columns), func(c column) bool { return c.Meaning == "" })
}

func (e entry) String() string { return strings.TrimSpace(e.Text + " " + e.Margin) }
