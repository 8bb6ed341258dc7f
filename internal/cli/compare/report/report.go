// Package report writes an analysis for people: for a terminal, as Markdown, and as one HTML page.
//
// Names of tests, a workload's output and all else in a results.json are not ours. They stay
// text in each of the three.
package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/gojpy/gojpy/internal/cli/compare/analysis"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
)

const (
	varyingTitle  = "Tests whose outcome depends on the setting"
	breachesTitle = "Failed checks"
)

// Printable returns text as one line, with nothing in it that could steer a terminal or reorder what follows.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			return ' '
		case unicode.IsControl(r) || unicode.In(r, unicode.Zl, unicode.Zp) || unicode.Is(unicode.Bidi_Control, r):
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// printableLines is Printable for text whose lines and indentation matter.
func printableLines(text string) string {
	lines := strings.Split(strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(text), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

func command(a *analysis.Analysis) string {
	return units.Command(slices.Concat([]string{"gojpy", "compare"}, a.Arguments))
}

// software names the versions of all that took part.
func software(a *analysis.Analysis) string {
	parts := []string{"gojpy " + a.Versions.Gojpy, "Go " + strings.TrimPrefix(a.Versions.Go, "go")}
	add := func(name, version string) {
		if part := name + " " + version; version != "" && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	for _, cell := range a.Cells {
		for _, run := range cell.Runs {
			add("Java", run.Java)
			add("Python", run.Python)
		}
	}
	return strings.Join(parts, ", ")
}

func machine(m results.Machine) string {
	return fmt.Sprintf("%s, %s, %s, %s", cmp.Or(m.CPU, "unknown processor"), units.Plural(m.Cores, "core"), units.Bytes(float64(m.Memory)), m.System)
}

func extent(a *analysis.Analysis) string {
	runs := 0
	for _, cell := range a.Cells {
		runs += len(cell.Runs)
	}
	return fmt.Sprintf("%s in %s, %s", units.Plural(runs, "run"), a.Elapsed.Round(time.Second), a.Started.UTC().Format("2 Jan 2006 15:04 MST"))
}

// urgent returns the findings to put up front. The others only repeat what a built-in workload is there to show.
func urgent(a *analysis.Analysis) []analysis.Finding {
	return slices.DeleteFunc(slices.Clone(a.Findings), func(f analysis.Finding) bool { return f.Expected })
}

func heading(a *analysis.Analysis, f analysis.Finding) string {
	if len(a.Groups) > 1 {
		return f.Group + ": " + f.Title
	}
	return f.Title
}

func varying(g analysis.Group) (lines []string) {
	for _, test := range g.Tests {
		if test.Varies != "" {
			lines = append(lines, test.Name+": "+test.Varies)
		}
	}
	return lines
}

// stack is the stacks of one runtime.
type stack struct{ Runtime, Text string }

func stacks(hang *results.Hang) []stack {
	if hang == nil {
		return nil
	}
	all := []stack{{"Python", hang.Python}, {"Java", hang.Java}, {"Go", hang.Go}}
	return slices.DeleteFunc(all, func(s stack) bool { return s.Text == "" })
}
