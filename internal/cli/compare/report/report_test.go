package report

import (
	"html"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
	"github.com/gojpy/gojpy/internal/cli/compare/analysis"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/stats"
)

// example has the text wherever a workload, or whoever edits a results.json, can put some.
func example(text string) *analysis.Analysis {
	run := func(outcome results.Outcome, status string) results.Run {
		return results.Run{
			Outcome: outcome, Reason: text, Elapsed: time.Second, Java: text, Python: text, Overridden: []string{text}, Log: text,
			PeakMemory: 200 << 20, Left: new(int64(12)), Stats: stats.Snapshot{WaitCall: time.Millisecond},
			Latency:     &results.Spread{P50: 300, P90: 400, P99: 900, P999: 5000, P9999: 9000, Max: 1e7},
			ReleaseWait: &results.Spread{Max: 5000},
			Timeline:    results.Timeline{Step: time.Second, Memory: []int64{1 << 20, 200 << 20}, Backlog: []int64{0, 9}, Held: []int64{0, 9}},
			Tests:       []results.Test{{ID: "1", Name: text, Status: status, Message: text}},
			Leaks:       &results.Leaks{Handles: 1, Types: []results.LeakType{{Type: text, Count: 1}}, Loops: []results.Loop{{Path: text, Count: 1}}},
		}
	}
	ok, hung := run(results.OK, results.Passed), run(results.Deadlock, text)
	hung.Hang = &results.Hang{GIL: []string{text}, Java: text, Python: text, Go: text}
	cell := func(strategy strategy.Name, gil results.GIL, runs ...results.Run) results.Cell {
		return results.Cell{Workload: text, Python: text, Setting: results.Setting{Strategy: strategy, GIL: gil}, Runs: runs}
	}
	return analysis.Analyse(&results.Results{
		Arguments: []string{text}, Machine: results.Machine{CPU: text, System: text}, Versions: results.Versions{Gojpy: text, Go: text},
		Workloads: []results.Workload{{Name: text, Description: text}},
		Cells: []results.Cell{
			cell(strategy.Adaptive, results.Drop, ok, ok, ok),
			cell(strategy.Adaptive, results.Hold, ok, hung),
			cell(strategy.Manual, results.Drop, run(results.Failed, results.TestFailed)),
		},
	})
}

const awkward = "<b>bold</b> | [link](x) *star* ``` \x1b[2J\n# title"

func render(t *testing.T, a *analysis.Analysis) string {
	t.Helper()
	page, err := HTML(a)
	require.NoError(t, err)
	return string(page)
}

func TestTextStaysTextOnThePage(t *testing.T) {
	page := render(t, example(awkward))
	tags := regexp.MustCompile(`</?\w+`)
	tame := regexp.MustCompile(`\S`).ReplaceAllString(awkward, "é")
	assert.Equal(t, tags.FindAllString(render(t, example(tame)), -1), tags.FindAllString(page, -1))
	assert.Contains(t, html.UnescapeString(page), "<b>bold</b> | [link](x)")
}

func TestThePageNeedsNoOtherFile(t *testing.T) {
	page := render(t, example("app"))
	assert.Equal(t, 6, strings.Count(page, "<svg "))
	assert.NotRegexp(t, `src=|href="[^#]|url\(|@import|<script|ZgotmplZ|NaN|Inf\b`, page)
}

func TestARunWithNoFiguresStillGivesAPage(t *testing.T) {
	a := analysis.Analyse(&results.Results{Workloads: []results.Workload{{Name: "app"}}, Cells: []results.Cell{{
		Workload: "app", Setting: results.Setting{Strategy: strategy.Init, GIL: results.Drop}, Runs: []results.Run{{Outcome: results.Error}},
	}}})
	assert.Contains(t, render(t, a), "Nothing was recorded.")
}

func TestTextStaysTextInMarkdown(t *testing.T) {
	fenced := regexp.MustCompile("(?s)\n````text\n.*?\n````\n")
	prose := fenced.ReplaceAllString(string(Markdown(example(awkward))), "")
	assert.Contains(t, prose, "| &lt;b&gt;bold&lt;/b&gt; \\| \\[link\\](x) \\*star\\* \\`\\`\\` \uFFFD\\[2J \\# title |")
	assert.NotRegexp(t, "<b>|[^\\\\]\\[link|\n# title|\x1b", prose)
	for text, want := range map[string]string{"1. one": `1\. one`, "- dash": `\- dash`, "1.5 ms": "1.5 ms", "---": `\---`, "-": "-"} {
		assert.Equal(t, want, escape(text))
	}
}

func TestOnlyOurOwnEscapesReachATerminal(t *testing.T) {
	a := example(awkward)
	plainText, coloured := Text(a, Style{}, ""), Text(a, Style{Colour: true}, "")
	assert.NotContains(t, plainText, "\x1b")
	assert.Contains(t, coloured, "\x1b[31mdeadlock 1/2\x1b[0m")
	assert.Equal(t, plainText, regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(coloured, ""))
}

func TestANarrowTerminalGetsFewerColumns(t *testing.T) {
	a := example("app")
	assert.Contains(t, Text(a, Style{}, ""), "p99 release")
	narrow := Text(a, Style{Width: 70}, "")
	assert.NotContains(t, narrow, "p99 release")
	assert.Regexp(t, `adaptive/drop +ok +1 s ±0% .* 200 MiB +12\n`, narrow)
	for line := range strings.SplitSeq(narrow, "\n") {
		assert.LessOrEqual(t, width(line), 70, line)
	}
}

// grown is the example with all that a cell can say of tunings, roots and growth.
func grown(text string) *analysis.Analysis {
	r := example(text).Results
	roots := []results.Root{{Held: leaks.Python, Type: text, Count: 1, Path: text, Sites: []leaks.Site{{Site: text, Stack: leaks.Stack(text + "\n" + text)}}}}
	r.Sources = []string{text}
	for i := range r.Cells {
		c := &r.Cells[i]
		c.Tuning, c.Options, c.Source = text, text, text
		c.Growth = &results.Growth{Gained: record.Kept{Handles: 50}, Over: time.Second, Rate: 3 << 20, Roots: roots}
		for j := range c.Runs {
			c.Runs[j].Steady = &results.Steady{Elapsed: time.Second, MemoryAdded: 77 << 20}
			c.Runs[j].Leaks.Roots, c.Runs[j].Leaks.Unseen = roots, []string{text}
		}
	}
	return analysis.Analyse(r)
}

func TestNamesOfRootsAndTuningsStayText(t *testing.T) {
	page, tags := render(t, grown(awkward)), regexp.MustCompile(`</?\w+`)
	tame := regexp.MustCompile(`\S`).ReplaceAllString(awkward, "é")
	assert.Equal(t, tags.FindAllString(render(t, grown(tame)), -1), tags.FindAllString(page, -1))
	assert.NotContains(t, page+Text(grown(awkward), Style{}, "")+string(Markdown(grown(awkward))), "\x1b")
}

func TestAnyTerminalKeepsTheMemoryColumns(t *testing.T) {
	for _, columns := range []int{40, 60, 80} {
		text := Text(grown("app"), Style{Width: columns}, "")
		for _, figure := range []string{"200 MiB", "77 MiB", "3 MiB/s"} {
			assert.Regexp(t, `\nadaptive/drop app .*`+figure, text, columns)
		}
		for line := range strings.SplitSeq(text, "\n") {
			if !strings.Contains(line, "-DPyObject") { // which is there to be copied
				assert.LessOrEqual(t, width(line), columns, line)
			}
		}
	}
}

func TestANameCannotForgeALine(t *testing.T) {
	a := grown("x\nforged\u2028\u009b")
	for _, report := range []string{Text(a, Style{}, ""), string(Markdown(a))} {
		assert.NotRegexp(t, "\nforged|\u2028|\u009b", report)
		assert.Contains(t, report, "made at x forged")
	}
}
