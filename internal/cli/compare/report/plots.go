package report

import (
	"cmp"
	"fmt"
	"html/template"
	"image/color"
	"math"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/gojpy/gojpy/internal/cli/compare/analysis"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/stats"
)

// chart is one plot on the page. With nothing to draw, it has a sentence in place of SVG, or is left out.
type chart struct {
	Title, Empty string
	SVG          template.HTML
	Keys         []key
}

// key is one entry of a legend.
type key struct {
	Name   string
	Colour rgb
}

type rgb uint32

func (c rgb) RGBA() (r, g, b, a uint32) {
	return color.RGBA{R: uint8(c >> 16), G: uint8(c >> 8), B: uint8(c), A: 0xff}.RGBA()
}

func (c rgb) String() string { return fmt.Sprintf("#%06x", uint32(c)) }

const (
	plotWidth, plotHeight vg.Length = 330, 205

	labelColour, gridColour rgb = 0x59636e, 0xe6e9ed
)

// These colours stay apart for colour-blind readers (Okabe and Ito's palette, and grey).
var palette = []rgb{0xe69f00, 0x009e73, 0x6b6b6b, 0xcc79a7, 0x0072b2, 0x56b4e9, 0xd55e00, 0x000000}

// lineName is shared by the rows that differ only in their GIL policy, as their colour is.
func lineName(row analysis.Row) string { return strings.TrimSpace(row.Label() + " " + row.Variant()) }

var waiters = []struct {
	key
	waited func(stats.Snapshot) time.Duration
}{
	{key{"calls into Python", 0x8fa6bd}, func(s stats.Snapshot) time.Duration { return s.WaitCall }},
	{key{"returns to Python", 0x3d556e}, func(s stats.Snapshot) time.Duration { return s.WaitReturn }},
	{key{"constructors", 0xc62f3e}, func(s stats.Snapshot) time.Duration { return s.WaitConstructor }},
	{key{"close()", 0x8759c9}, func(s stats.Snapshot) time.Duration { return s.WaitClose }},
	{key{"cleanup", 0xd9c48f}, func(s stats.Snapshot) time.Duration { return s.WaitCleanup }},
}

func charts(g analysis.Group) ([]chart, error) {
	var all []chart
	for _, c := range []struct {
		title, empty string
		plot         func(analysis.Group) *plot.Plot
		keys         []key
	}{
		{"Memory over time", "Nothing was recorded.", overTime(units.Bytes, 1024, func(t results.Timeline) []int64 { return t.Memory }), nil},
		{"Unreleased handles over time", "No sample found a handle.",
			overTime(units.Count, 1000, func(t results.Timeline) []int64 { return t.Held }), nil},
		{"Wrappers over time", "", overTime(units.Count, 1000, func(t results.Timeline) []int64 { return t.Wrappers }), nil},
		{"Memory kept, with all garbage freed", "", kept, nil},
		{"Backlog over time, as sampled", "No sample found a dead object waiting for release.",
			overTime(units.Count, 1000, func(t results.Timeline) []int64 { return t.Backlog }), nil},
		{"Call latency by percentile", "No call was timed.", percentiles(func(r results.Run) *results.Spread { return r.Latency }), nil},
		{"Wait for release by percentile", "No dead object was released.",
			percentiles(func(r results.Run) *results.Spread { return r.ReleaseWait }), nil},
		{"Who waited for the GIL", "No wait for the GIL ended.", waits, waiterKeys()},
	} {
		next := chart{Title: c.title, Empty: c.empty}
		if p := c.plot(g); p != nil {
			var err error
			height := plotHeight
			if c.keys != nil { // it has a bar for each row
				height = max(height, vg.Length(30+14*len(g.Rows)))
			}
			if next.SVG, err = inline(p, height); err != nil {
				return nil, err
			}
			next.Keys = c.keys
		}
		if next.SVG != "" || next.Empty != "" {
			all = append(all, next)
		}
	}
	return all, nil
}

func strategyKeys(g analysis.Group) (keys []key) {
	for _, row := range g.Rows {
		if !slices.ContainsFunc(keys, func(k key) bool { return k.Name == lineName(row) }) {
			keys = append(keys, key{lineName(row), palette[len(keys)%len(palette)]})
		}
	}
	return keys
}

func waiterKeys() (keys []key) {
	for _, waiter := range waiters {
		keys = append(keys, waiter.key)
	}
	return keys
}

func overTime(write func(float64) string, base float64, series func(results.Timeline) []int64) func(analysis.Group) *plot.Plot {
	return func(g analysis.Group) *plot.Plot {
		p := newPlot()
		for _, row := range g.Rows {
			line := row.Typical().Timeline
			var points plotter.XYs
			for i, value := range series(line) {
				// Until a host has started there is no memory, and nothing to show.
				if line.Memory[i] > 0 {
					points = append(points, plotter.XY{X: float64(i+1) * float64(line.Step), Y: float64(value)})
				}
			}
			addLine(p, g, row, points)
		}
		if p.Y.Max <= 0 {
			return nil
		}
		fromZero(&p.X, 6, 1000, units.Nanos)
		fromZero(&p.Y, 5, base, write)
		return p
	}
}

// kept plots the runs that judged growth. Rows that shared one are drawn over each other.
func kept(g analysis.Group) *plot.Plot {
	p := newPlot()
	for _, row := range g.Rows {
		if row.Growth != nil {
			var points plotter.XYs
			for _, look := range row.Growth.Looks {
				points = append(points, plotter.XY{X: float64(look.At), Y: float64(look.Java + look.Python + look.Go)})
			}
			addLine(p, g, row, points)
		}
	}
	if p.Y.Max <= 0 {
		return nil
	}
	fromZero(&p.X, 6, 1000, units.Nanos)
	fromZero(&p.Y, 5, 1024, units.Bytes)
	return p
}

func percentiles(spread func(results.Run) *results.Spread) func(analysis.Group) *plot.Plot {
	return func(g analysis.Group) *plot.Plot {
		p := newPlot()
		for _, row := range g.Rows {
			if s := spread(row.Typical()); s != nil {
				var points plotter.XYs
				for i, value := range []time.Duration{s.P50, s.P90, s.P99, s.P999, s.P9999, s.Max} {
					points = append(points, plotter.XY{X: float64(i), Y: math.Log10(float64(max(value, 1)))})
				}
				addLine(p, g, row, points)
			}
		}
		if p.Y.Max <= 0 {
			return nil
		}
		p.X.Tick.Marker = named("p50", "p90", "p99", "p99.9", "p99.99", "worst")
		p.Y.Min = math.Floor(p.Y.Min)
		p.Y.Max = max(math.Ceil(p.Y.Max), p.Y.Min+1)
		var decades plot.ConstantTicks
		for power := p.Y.Min; power <= p.Y.Max; power++ {
			decades = append(decades, plot.Tick{Value: power, Label: units.Nanos(math.Pow(10, power))})
		}
		p.Y.Tick.Marker = decades
		return p
	}
}

func waits(g analysis.Group) *plot.Plot {
	p := newPlot()
	var names []string
	for _, row := range slices.Backward(g.Rows) {
		y, from := float64(len(names)), 0.0
		names = append(names, axisLabel(row.Setting.String()))
		if row.Worst().Outcome == results.Deadlock {
			// The counters hold only the waits that ended, so a bar would say that there was none.
			style := p.Y.Tick.Label
			style.XAlign = draw.XLeft
			p.Add(&plotter.Labels{XYs: plotter.XYs{{Y: y}}, Labels: []string{"deadlock"}, TextStyle: []text.Style{style}, Offset: vg.Point{X: 4}})
			continue
		}
		for _, waiter := range waiters {
			const half = 0.32
			if to := from + float64(waiter.waited(row.Typical().Stats)); to > from {
				p.Add(&plotter.Polygon{
					XYs:   []plotter.XYs{{{X: from, Y: y - half}, {X: to, Y: y - half}, {X: to, Y: y + half}, {X: from, Y: y + half}}},
					Color: waiter.Colour,
				})
				from = to
			}
		}
	}
	if p.X.Max <= 0 {
		return nil
	}
	fromZero(&p.X, 4, 1000, units.Nanos)
	p.Y.Min, p.Y.Max, p.Y.Tick.Marker = -0.5, float64(len(names))-0.5, named(names...)
	return p
}

// axisLabel cuts the middle out of a name that would leave no room for the plot.
func axisLabel(name string) string {
	const half = 15
	runes := []rune(Printable(name))
	if len(runes) > 2*half+1 {
		runes = slices.Concat(runes[:half], []rune("…"), runes[len(runes)-half:])
	}
	return string(runes)
}

func addLine(p *plot.Plot, g analysis.Group, row analysis.Row, points plotter.XYs) {
	keys := strategyKeys(g)
	colour := keys[slices.IndexFunc(keys, func(k key) bool { return k.Name == lineName(row) })].Colour
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: colour, Width: 1.6}}
	if dashes := map[results.GIL][]vg.Length{results.Lazy: {1.2, 2}, results.Hold: {4, 3}}[row.GIL]; dashes != nil {
		line.Dashes, line.Width = dashes, 1.1
	}
	if len(points) > 0 {
		p.Add(line)
	}
}

func newPlot() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Tick.Label.Font = font.Font{Typeface: "Liberation", Variant: "Sans", Size: 11}
		axis.Tick.Label.Color = labelColour
		axis.Width, axis.Tick.Width, axis.Padding = 0, 0, 5
	}
	rule := draw.LineStyle{Color: gridColour, Width: 0.8}
	p.Add(&plotter.Grid{Vertical: rule, Horizontal: rule})
	return p
}

func named(names ...string) (ticks plot.ConstantTicks) {
	for i, name := range names {
		ticks = append(ticks, plot.Tick{Value: float64(i), Label: name})
	}
	return ticks
}

// fromZero lets an axis run from zero to a tick, in steps that are round in units of powers of the base.
func fromZero(axis *plot.Axis, mostSteps, base float64, write func(float64) string) {
	unit := math.Pow(base, math.Floor(math.Log(max(axis.Max/mostSteps, 1))/math.Log(base)))
	steps := []float64{1, 2, 5, 10, 20, 50, 100, 200, 500, base}
	if base == 1024 {
		steps = []float64{1, 2, 4, 8, 16, 32, 64, 128, 256, 512, base}
	}
	index := slices.IndexFunc(steps, func(step float64) bool { return mostSteps*step*unit >= axis.Max })
	step := steps[max(index, 0)] * unit
	axis.Min, axis.Max = 0, cmp.Or(math.Ceil(axis.Max/step), 1)*step
	ticks := plot.ConstantTicks{{Label: "0"}}
	for i := 1.0; i*step <= axis.Max && i <= mostSteps; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: write(i * step)})
	}
	axis.Tick.Marker = ticks
}

// inline returns SVG for use inside HTML. Its only text is labels, which vgsvg escapes.
func inline(p *plot.Plot, height vg.Length) (template.HTML, error) {
	const border = 4 // for labels in a font other than the one that they were measured in
	canvas := vgsvg.New(plotWidth, height)
	p.Draw(draw.Crop(draw.New(canvas), border, -border, 0, -border))
	var svg strings.Builder
	if _, err := canvas.WriteTo(&svg); err != nil {
		return "", fmt.Errorf("draw a plot: %w", err)
	}
	_, body, _ := strings.Cut(svg.String(), "<g ")
	return template.HTML(fmt.Sprintf(`<svg viewBox="0 0 %.0f %.0f"><g %s`, plotWidth, height, body)), nil
}
