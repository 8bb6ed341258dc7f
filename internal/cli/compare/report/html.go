package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/cli/compare/analysis"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
)

var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

type page struct {
	*analysis.Analysis
	Style                               template.CSS
	Command, Software, Hardware, Extent string
	Urgent                              []card
	Overview                            *table
	Sections                            []section
	Legend                              []column
}

type card struct {
	analysis.Finding
	Heading string
	Tone    tone
	Stacks  []stack
}

type section struct {
	Title    string
	Workload results.Workload
	Figures  table
	Charts   []chart
	Keys     []key
	Policies []results.GIL // those with a line of their own kind
	Expected []card
	Varying  []string
	Tests    []testView
	Held     *holdings
}

// HTML returns a page that needs no other file, and runs no script.
func HTML(a *analysis.Analysis) ([]byte, error) {
	p := page{
		Analysis: a, Style: template.CSS(pageStyle), Overview: overview(a), Legend: figures(a.Groups[0]).legend(),
		Command: command(a), Software: software(a), Hardware: machine(a.Machine), Extent: extent(a),
	}
	for _, f := range urgent(a) {
		p.Urgent = append(p.Urgent, newCard(heading(a, f), f))
	}
	for _, g := range a.Groups {
		s, err := newSection(a, g)
		if err != nil {
			return nil, err
		}
		p.Sections = append(p.Sections, s)
	}
	// Parsed only now, since every start of the command would pay for it.
	layout, err := template.New("page").Funcs(template.FuncMap{
		"join": strings.Join, "split": strings.Split, "line": Printable, "lines": printableLines,
		"overviewMeaning": func() string { return overviewMeaning },
		"varyingTitle":    func() string { return varyingTitle },
		"breachesTitle":   func() string { return breachesTitle },
	}).Parse(pageTemplate)
	var html bytes.Buffer
	if err == nil {
		err = layout.Execute(&html, p)
	}
	if err != nil {
		return nil, fmt.Errorf("write the page: %w", err)
	}
	return html.Bytes(), nil
}

func newCard(heading string, f analysis.Finding) card {
	c := card{Finding: f, Heading: heading, Tone: warn, Stacks: stacks(f.Hang)}
	if outcomeTone(f.Outcome) == bad {
		c.Tone = bad
	}
	return c
}

func newSection(a *analysis.Analysis, g analysis.Group) (section, error) {
	const mostTestsOnPage, mostHeldOnPage = 200, 12
	plots, err := charts(g)
	s := section{
		Title: a.Title(g), Workload: g.Workload, Figures: figures(g), Charts: plots, Keys: strategyKeys(g),
		Policies: slices.DeleteFunc(results.Policies(), func(gil results.GIL) bool {
			return gil == results.Drop || !slices.ContainsFunc(g.Rows, func(r analysis.Row) bool { return r.GIL == gil })
		}),
		Held: held(g, mostHeldOnPage), Varying: varying(g), Tests: testViews(g, mostTestsOnPage),
	}
	for _, f := range a.Findings {
		if f.Expected && f.Group == s.Title {
			s.Expected = append(s.Expected, newCard(f.Title, f))
		}
	}
	return s, err
}
