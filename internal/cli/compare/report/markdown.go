package report

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/gojpy/gojpy/internal/cli/compare/analysis"
)

// Markdown returns a summary to paste into a bug report. Stacks and plots are left to the page.
func Markdown(a *analysis.Analysis) []byte {
	var m markdown
	m.line("# gojpy compare")
	m.code(command(a))
	m.line("## Verdict")
	m.line(escape(strings.Join(a.Verdict.Sentences, " ")))
	m.code(a.Verdict.Properties())
	m.list("## "+breachesTitle, a.Breaches)
	m.list("## Notes", a.Notes)
	for i, f := range urgent(a) {
		if i == 0 {
			m.line("## Findings")
		}
		m.line("### " + escape(heading(a, f)))
		m.line(escape(f.Detail))
		m.code(f.Evidence...)
		m.line(escape(f.Remedy))
	}
	if t := overview(a); t != nil {
		m.line("## Overview")
		m.table(*t)
		m.line(escape(overviewMeaning))
	}
	for _, g := range a.Groups {
		m.line("## " + escape(a.Title(g)))
		if g.Workload.BuiltIn {
			m.line(escape(g.Workload.Description) + ".")
		}
		m.table(figures(g))
		if h := held(g, 2*mostHeld); h != nil && !g.Workload.BuiltIn {
			m.line("### " + escape(h.Title))
			m.code(h.lines()...)
			for _, remark := range h.Remarks {
				m.line(escape(remark))
			}
		}
		m.list("### "+varyingTitle, varying(g))
		for _, view := range testViews(g, 2*mostTests)[:min(1, len(g.Tests))] {
			m.line("### " + view.Title)
			m.table(view.table)
		}
	}
	var method []string
	for _, c := range figures(a.Groups[0]).legend() {
		method = append(method, c.Title+": "+c.Meaning+".")
	}
	method = append(method, a.Method()...)
	m.list("## Method", append(method, software(a), machine(a.Machine), extent(a)))
	return bytes.TrimSuffix(m.Bytes(), []byte("\n"))
}

type markdown struct{ bytes.Buffer }

func (m *markdown) line(text string) { m.WriteString(text + "\n\n") }

func (m *markdown) list(title string, items []string) {
	if len(items) == 0 {
		return
	}
	m.line(title)
	for _, item := range items {
		m.WriteString("- " + escape(item) + "\n")
	}
	m.WriteString("\n")
}

// code uses a fence that is longer than any run of backticks in the text.
func (m *markdown) code(lines ...string) {
	var shown []string
	for _, line := range lines {
		shown = append(shown, Printable(strings.ReplaceAll(line, "\t", "    ")))
	}
	text := strings.Join(shown, "\n")
	if text == "" {
		return
	}
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	m.line(fence + "text\n" + text + "\n" + fence)
}

func (m *markdown) table(t table) {
	var titles, rules []string
	for _, c := range t.Columns {
		rule := "---"
		if c.Numeric {
			rule += ":"
		}
		titles, rules = append(titles, escape(c.Title)), append(rules, rule)
	}
	fmt.Fprintf(m, "| %s |\n|%s|\n", strings.Join(titles, " | "), strings.Join(rules, "|"))
	for _, row := range t.Rows {
		for _, e := range row {
			text := escape(e.String())
			if e.Tone == bad || e.Tone == warn {
				text = "**" + text + "**"
			}
			m.WriteString("| " + text + " ")
		}
		m.WriteString("|\n")
	}
	m.WriteString("\n")
}

var (
	markup = strings.NewReplacer(
		"&", "&amp;", "<", "&lt;", ">", "&gt;", `\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "~", `\~`,
		"[", `\[`, "]", `\]`, "|", `\|`, "#", `\#`, "$", `\$`, "://", `\://`, "www.", `www\.`,
		// A forge would notify whoever has the name that follows.
		"@", "@<!-- -->",
	)
	listMarker = regexp.MustCompile(`^(\d*)([-+=.)])( |[-=])`)
)

// escape returns Markdown that shows the text as it is, on one line.
func escape(text string) string {
	return listMarker.ReplaceAllString(markup.Replace(strings.TrimSpace(Printable(text))), `$1\$2$3`)
}
