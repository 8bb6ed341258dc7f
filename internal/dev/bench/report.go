package bench

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gojpy/gojpy/internal/cli/compare/units"
)

// report writes Markdown that also lines up in a terminal.
func report(o options, s samples, notes []string) string {
	head := []string{"Work"}
	for _, b := range o.bridges {
		head = append(head, string(b))
	}
	lines := [][]string{append(head, "Against", "Ratio", "Goal", "Verdict", "Row")}
	tally := map[verdict]int{}
	for _, r := range o.rows {
		line := []string{r.title}
		for _, b := range o.bridges {
			line = append(line, timeText(r, b, s))
		}
		c := compare(r, s)
		v, agreeing := r.goal.judge(c)
		tally[v]++
		lines = append(lines, append(line,
			referenceText(r, c), ratioText(r.goal, c), r.goal.String(), verdictText(v, agreeing, len(c.ratios)), "`"+r.name+"`"))
	}
	summary := fmt.Sprintf("Goals: %d met, %d missed", tally[met], tally[missed])
	if tally[unjudged] > 0 {
		summary += fmt.Sprintf(", %d %s", tally[unjudged], unjudged)
	}
	return table(lines) + "\n- " + strings.Join(slices.Concat([]string{summary}, lostRows(o.rows, s), notes), ".\n- ") + ".\n"
}

func timeText(r row, b bridge, s samples) string {
	times := s[seriesKey{r.measure, b}]
	switch {
	case !r.able(b):
		return "–"
	case times == nil:
		return "failed"
	}
	return times.String()
}

// String gives the median and half the range.
func (s series) String() string {
	spread := s.spread()
	if len(s) == 1 {
		return units.Nanos(spread.median)
	}
	return fmt.Sprintf("%s ±%.0f%%", units.Nanos(spread.median), 50*(spread.most-spread.least)/spread.median)
}

func referenceText(r row, c comparison) string {
	if c.reference == nil || r.against.measure == "" {
		return c.label
	}
	return c.label + ": " + c.reference.String()
}

func ratioText(g goal, c comparison) string {
	if len(c.ratios) == 0 {
		return ""
	}
	spread, what := spreadOf(c.ratios), "speed"
	if g.slowdown {
		what = "time"
	}
	text := number(spread.median) + "× " + what
	if len(c.ratios) > 1 {
		text += fmt.Sprintf(" (%s–%s)", number(spread.least), number(spread.most))
	}
	return text
}

func number(ratio float64) string {
	if ratio >= 100 {
		return units.Count(ratio)
	}
	return fmt.Sprintf("%.2f", ratio)
}

func (g goal) String() string {
	switch {
	case g.bound == 0:
		return ""
	case g.slowdown:
		return fmt.Sprint("≤ ", g.bound)
	}
	return fmt.Sprint("≥ ", g.bound)
}

func verdictText(v verdict, agreeing, rounds int) string {
	text := string(v)
	if v == missed {
		text = "**" + text + "**"
	}
	if (v == met || v == missed) && agreeing < rounds {
		text += fmt.Sprintf(" in %d of %d", agreeing, rounds)
	}
	return text
}

func table(lines [][]string) string {
	widths := make([]int, len(lines[0]))
	for _, line := range lines {
		for i, text := range line {
			widths[i] = max(widths[i], utf8.RuneCountInString(text))
		}
	}
	var rule []string
	for _, width := range widths {
		rule = append(rule, strings.Repeat("-", width))
	}
	var out strings.Builder
	for _, line := range slices.Insert(slices.Clone(lines), 1, rule) {
		for i, text := range line {
			fmt.Fprintf(&out, "| %-*s ", widths[i], text)
		}
		out.WriteString("|\n")
	}
	return out.String()
}
