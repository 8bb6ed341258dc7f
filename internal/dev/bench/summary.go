package bench

import (
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/cli/compare/units"
)

// headlines names the rows of the short table and the plot, with titles that stand alone.
var headlines = [][2]string{
	{"add", "Java calls Python `add(a, b)`"},
	{"function", "The same through `Bridge.function`"},
	{"static", "Python calls a static Java method"},
	{"lazy-static", "The same with `gojpy.gil=lazy`"},
	{"python-array-strings", "Python reads an item of a `String[]`"},
	{"handles", "Java drops 1,000,000 Python objects"},
	{"python-exception", "Python catches a Java exception"},
	{"start", "Launch Java and get Python's first result"},
}

// A standing sets gojpy's median time in a row against that of the fastest peer.
type standing struct {
	title      string
	peer       string
	own, other float64
}

func (s standing) speed() float64 { return s.other / s.own }

func standingIn(r row, s samples) (_ standing, ok bool) {
	r.against = fastestPeer
	own, c := s[seriesKey{r.measure, gojpy}], compare(r, s)
	if own == nil || c.reference == nil {
		return standing{}, false
	}
	return standing{r.title, c.label, own.spread().median, c.reference.spread().median}, true
}

// lostRows says in which rows a peer is faster, whatever the row's own goal is.
func lostRows(rows []row, s samples) (notes []string) {
	var lost []string
	compared := 0
	for _, r := range rows {
		if standing, ok := standingIn(r, s); ok {
			if compared++; standing.speed() < 1 {
				lost = append(lost, fmt.Sprintf("`%s` (%.2f× %s)", r.name, standing.speed(), standing.peer))
			}
		}
	}
	if lost == nil {
		return nil
	}
	return []string{fmt.Sprintf("By the medians, a peer is faster in %d of the %d rows that have one: %s", len(lost), compared, strings.Join(lost, ", "))}
}

func standings(s samples) (all []standing) {
	for _, headline := range headlines {
		r := rows[slices.IndexFunc(rows, func(r row) bool { return r.name == headline[0] })]
		r.title = headline[1]
		if standing, ok := standingIn(r, s); ok {
			all = append(all, standing)
		}
	}
	return all
}

func shortTable(all []standing) string {
	lines := [][]string{{"Work", "gojpy", "Fastest of jpy, Jep, PemJa and JPype", "gojpy's speed"}}
	for _, s := range all {
		lines = append(lines, []string{s.title, units.Nanos(s.own), s.peer + ", " + units.Nanos(s.other), fmt.Sprintf("%.1f×", s.speed())})
	}
	return table(lines)
}

// plot draws a bar from 1× to each speed, on a scale on which half and double are equally long.
func plot(all []standing) string {
	const (
		width, top, pitch = 760, 56, 30
		parity, doubling  = 450, 70.0 // the place of 1×, and the pixels from there to 2×
		least, most       = -2, 3     // doublings
	)
	bottom := top + pitch*len(all)
	var svg strings.Builder
	write := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	write(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" font-family="sans-serif" font-size="13" fill="#222">`, width, bottom+30)
	write(`<rect width="100%%" height="100%%" fill="#fff"/><text x="10" y="22" font-size="15" font-weight="bold">gojpy's speed against the fastest other bridge</text>`)
	write(`<text x="%d" y="46" text-anchor="end">← slower</text><text x="%d" y="46">faster →</text>`, parity-8, parity+8)
	for step := least; step <= most; step++ {
		x := parity + doubling*float64(step)
		write(`<path d="M%.0f %dV%d" stroke="#ddd"/><text x="%.0[1]f" y="%[4]d" text-anchor="middle">%g×</text>`, x, top, bottom, bottom+18, math.Exp2(float64(step)))
	}
	for i, s := range all {
		y, length := top+pitch*i, doubling*min(max(math.Log2(s.speed()), least), most)
		colour := map[bool]string{true: "#2b6cb0", false: "#c05621"}[length >= 0]
		write(`<text x="10" y="%d">%s</text>`, y+20, html.EscapeString(strings.ReplaceAll(s.title, "`", "")))
		write(`<rect x="%.1f" y="%d" width="%.1f" height="18" fill="%s"/>`, parity+min(length, 0), y+6, math.Abs(length), colour)
		write(`<text x="%.0f" y="%d">%.1f× %s</text>`, parity+max(length, 0)+6, y+20, s.speed(), s.peer)
	}
	write(`<path d="M%d %dV%d" stroke="#222"/></svg>`, parity, top, bottom)
	return svg.String()
}
