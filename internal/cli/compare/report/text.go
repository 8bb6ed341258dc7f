package report

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/term"

	"github.com/gojpy/gojpy/internal/cli/compare/analysis"
)

// Style says what a stream can show.
type Style struct {
	// Colour allows escape sequences.
	Colour bool
	// Width is in characters. Zero is any width.
	Width int
}

// StyleOf returns a plain style, unless the file is a terminal and NO_COLOR is not set.
func StyleOf(file *os.File) Style {
	width, _, err := term.GetSize(int(file.Fd()))
	if err != nil {
		return Style{}
	}
	return Style{Colour: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb", Width: cmp.Or(width, 80)}
}

const strong tone = "strong"

const (
	gap         = "  "
	widestProse = 100
	mostTests   = 10
	mostHeld    = 6
)

var escapes = map[tone]string{strong: "1", muted: "2", bad: "31", good: "32", warn: "33"}

// Text returns the report for a terminal. It ends with the verdict, where the eye comes to rest.
// Logs are named as relative to the folder.
func Text(a *analysis.Analysis, style Style, folder string) string {
	s := &screen{Style: style}
	s.prose(muted, "", software(a))
	s.prose(muted, "", machine(a.Machine))
	var shown table
	for _, g := range a.Groups {
		s.title(a.Title(g) + ": " + g.Workload.Description)
		if t := s.table(figures(g)); len(t.Columns) > len(shown.Columns) {
			shown = t
		}
		s.tests(g)
		if h := held(g, mostHeld); h != nil && !g.Workload.BuiltIn {
			s.title(h.Title)
			s.evidence(h.lines())
			for _, remark := range h.Remarks {
				s.prose(muted, gap, remark)
			}
		}
	}
	s.WriteString("\n")
	for _, c := range shown.legend() {
		s.prose(muted, fmt.Sprintf("%-14s", c.Title), c.Meaning)
	}
	s.prose(muted, "", strings.Join(a.Method(), " "))
	if t := overview(a); t != nil {
		s.title("Overview")
		s.table(*t)
		s.prose(muted, "", overviewMeaning)
	}
	for _, f := range urgent(a) {
		s.finding(heading(a, f), f, folder)
	}
	s.list("Notes", warn, a.Notes)
	s.list(breachesTitle, bad, a.Breaches)
	s.title("Verdict")
	s.prose(plain, "", strings.Join(a.Verdict.Sentences, " "))
	if properties := a.Verdict.Properties(); properties != "" {
		s.WriteString("\n" + gap + s.paint(good, Printable(properties)) + "\n")
	}
	return s.String()
}

type screen struct {
	strings.Builder
	Style
}

func (s *screen) paint(t tone, text string) string {
	if !s.Colour || t == plain {
		return text
	}
	return "\x1b[" + escapes[t] + "m" + text + "\x1b[0m"
}

func (s *screen) title(text string) {
	s.WriteString("\n")
	s.prose(strong, "", text)
}

// prose wraps text at spaces, and indents the later lines as far as the lead reaches.
func (s *screen) prose(t tone, lead, text string) {
	line, empty := lead, true
	for word := range strings.SplitSeq(Printable(text), " ") {
		if !empty && s.Width > 0 && width(line)+1+width(word) > min(s.Width, widestProse) {
			s.WriteString(s.paint(t, line) + "\n")
			line = strings.Repeat(" ", width(lead))
		} else if !empty {
			line += " "
		}
		line, empty = line+word, false
	}
	s.WriteString(s.paint(t, line) + "\n")
}

func (s *screen) list(title string, t tone, items []string) {
	if len(items) > 0 {
		s.title(title)
	}
	for _, item := range items {
		s.prose(t, "- ", item)
	}
}

func (s *screen) finding(title string, f analysis.Finding, folder string) {
	s.title(title)
	s.prose(plain, gap, f.Detail)
	s.evidence(f.Evidence)
	s.prose(plain, gap, f.Remedy)
	if log := f.Log; log != "" {
		if !filepath.IsAbs(log) {
			log = filepath.Join(folder, log)
		}
		label := "Log: "
		if f.Hang != nil {
			label = "Log and stacks: "
		}
		s.WriteString(gap + s.paint(muted, label+Printable(log)) + "\n")
	}
}

// evidence keeps each line's indentation. A name with a line break in it cannot pass for a line of ours.
func (s *screen) evidence(lines []string) {
	for _, line := range lines {
		line = Printable(strings.ReplaceAll(line, "\t", "    "))
		text := strings.TrimLeft(line, " ")
		s.prose(plain, gap+"| "+line[:len(line)-len(text)], text)
	}
}

// tests leaves the other figures to the reports that have room for them.
func (s *screen) tests(g analysis.Group) {
	for _, view := range testViews(g, mostTests)[:min(1, len(g.Tests))] {
		const longestName = 40
		for _, row := range view.Rows {
			if name := []rune(row[0].Text); len(name) > longestName {
				row[0].Text = "…" + string(name[len(name)-longestName+1:])
			}
		}
		s.title(view.Title)
		s.table(view.table)
	}
	s.list(varyingTitle, plain, varying(g))
}

// table returns as much of t as there was room for. The columns that it cannot spare go on below.
func (s *screen) table(t table) table {
	lines := layOut(t)
	if s.Width > 0 && totalWidth(lines) > s.Width {
		t.keepFirstMargin()
		lines = layOut(t)
	}
	for s.Width > 0 && totalWidth(lines) > s.Width {
		next := slices.MaxFunc(t.Columns, func(a, b column) int { return a.spare - b.spare })
		if next.spare == 0 {
			break
		}
		t = t.without(slices.Index(t.Columns, next))
		lines = layOut(t)
	}
	for from := 1; from < len(t.Columns); {
		to := len(t.Columns)
		for s.Width > 0 && to > from+1 && totalWidth(part(lines[:1], from, to)) > s.Width {
			to--
		}
		if from > 1 {
			s.WriteString("\n")
		}
		s.rows(part(lines, from, to))
		from = to
	}
	return t
}

// part returns some columns, after the one that names the rows.
func part(lines [][]entry, from, to int) (some [][]entry) {
	for _, line := range lines {
		some = append(some, slices.Concat(line[:1], line[from:to]))
	}
	return some
}

func (s *screen) rows(lines [][]entry) {
	for _, line := range lines {
		var text strings.Builder
		for _, e := range line {
			before, after, _ := strings.Cut(e.Text, strings.TrimSpace(e.Text))
			if shown := strings.TrimSpace(e.Text); shown != "" {
				before += s.paint(e.Tone, shown)
			}
			text.WriteString(before + after + gap)
		}
		if row := strings.TrimRight(text.String(), " "); row != "" {
			s.WriteString(row + "\n")
		}
	}
}

// keepFirstMargin leaves margins only to the first column that has them, which is the speed.
func (t table) keepFirstMargin() {
	seen := false
	for i := range t.Columns {
		if seen {
			for _, row := range t.Rows {
				row[i].Margin = ""
			}
		}
		seen = seen || t.HasMargins(i)
	}
}

func (t table) without(index int) table {
	rest := table{Columns: slices.Delete(slices.Clone(t.Columns), index, index+1)}
	for _, row := range t.Rows {
		rest.Rows = append(rest.Rows, slices.Delete(slices.Clone(row), index, index+1))
	}
	return rest
}

// layOut returns two lines of titles and then the rows, with each entry padded to its column's width.
func layOut(t table) [][]entry {
	lines := make([][]entry, 2+len(t.Rows))
	for i, c := range t.Columns {
		c.Title = Printable(c.Title)
		upper, lower := "", c.Title
		if split := strings.IndexAny(c.Title, " /"); split >= 0 && c.Numeric && len(c.Title)-split > 2 {
			upper, lower = strings.TrimSpace(c.Title[:split+1]), c.Title[split+1:]
		}
		entries, margins := []entry{{Text: upper, Tone: muted}, {Text: lower, Tone: muted}}, 0
		for _, row := range t.Rows {
			margins = max(margins, width(row[i].Margin))
		}
		for _, row := range t.Rows {
			e := entry{Text: Printable(row[i].Text), Tone: row[i].Tone}
			if margins > 0 {
				e.Text += fmt.Sprintf(" %*s", margins, row[i].Margin)
			}
			entries = append(entries, e)
		}
		widest := width(slices.MaxFunc(entries, func(a, b entry) int { return width(a.Text) - width(b.Text) }).Text)
		if !c.Numeric {
			widest = -widest // which pads on the right
		}
		for j, e := range entries {
			lines[j] = append(lines[j], entry{Text: fmt.Sprintf("%*s", widest, e.Text), Tone: e.Tone})
		}
	}
	return lines
}

func totalWidth(lines [][]entry) int {
	total := -len(gap)
	for _, e := range lines[0] {
		total += width(e.Text) + len(gap)
	}
	return total
}

func width(text string) int { return utf8.RuneCountInString(text) }
