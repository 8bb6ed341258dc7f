package analysis

import (
	"math"
	"slices"

	"golang.org/x/perf/benchmath"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
)

// FewestRuns is the least number of runs that gives an interval.
const FewestRuns = 3

// Figure is the median of some runs, with its confidence interval.
type Figure struct {
	// Runs counts the runs that gave a value. If there is none, the figure is unknown.
	Runs int
	results.Interval
}

// NewFigure assumes nothing about the distribution. Its interval has a confidence of 95%, which
// takes six values, or else the highest that the values allow: that of their whole range.
func NewFigure(values []float64) Figure {
	if len(values) == 0 {
		return Figure{}
	}
	sample := benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
	ofRange := 1 - math.Pow(0.5, float64(len(values)-1))
	summary := benchmath.AssumeNothing.Summary(sample, min(0.95, ofRange-1e-9))
	figure := Figure{Runs: len(values), Interval: results.Interval{Median: summary.Center, Lo: summary.Center, Hi: summary.Center}}
	if len(values) >= FewestRuns && len(summary.Warnings) == 0 {
		figure.Lo, figure.Hi, figure.Confidence = summary.Lo, summary.Hi, summary.Confidence
	}
	return figure
}

// Known reports whether any run gave a value.
func (f Figure) Known() bool { return f.Runs > 0 }

// Below reports whether both figures have an interval, and f's lies wholly below the other's.
func (f Figure) Below(other Figure) bool {
	return f.Confidence > 0 && other.Confidence > 0 && f.Hi < other.Lo
}

// Margin returns how far the interval reaches from the median, as a share of it.
func (f Figure) Margin() float64 {
	if f.Median == 0 {
		return 0
	}
	return max(f.Hi-f.Median, f.Median-f.Lo) / math.Abs(f.Median)
}
