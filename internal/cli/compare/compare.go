package compare

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gojpy/gojpy/internal/cli/compare/analysis"
	"github.com/gojpy/gojpy/internal/cli/compare/report"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
)

// Exit statuses besides 0, and 1 for all other errors.
const (
	StatusBreach      = 2
	StatusInterrupted = 130
)

// statusError is an error that asks for an exit status of its own.
type statusError struct {
	error
	status int
}

func (e statusError) ExitCode() int { return e.status }

// Run makes the comparison, with the report on stdout and its progress on stderr.
// When the context ends, it reports what has been measured so far.
func Run(ctx context.Context, o Options, stdout, stderr *os.File) error {
	o.From = splitPaths(o.From)
	var baseline *results.Results
	if o.Baseline != "" {
		var err error
		if baseline, err = results.Read(o.Baseline); err != nil {
			return fmt.Errorf("--baseline: %w", err)
		}
	}
	r, cutShort := o.results(ctx, stderr)
	if cutShort != nil && ctx.Err() != nil {
		cutShort = statusError{errors.New("interrupted"), StatusInterrupted}
	}
	if r == nil {
		return cutShort
	}
	if len(r.Cells) == 0 {
		return fmt.Errorf("%w before any run had ended, so there is nothing to report", cutShort)
	}

	a := analysis.Analyse(r)
	a.CheckLimits(o.Limits)
	var errBaseline, errSave error
	if baseline != nil {
		errBaseline = a.CheckBaseline(baseline, o.Tolerance)
	}
	// The files come first, in case stdout is a pipe that has closed.
	folder := o.Out
	if o.Out != "" {
		errSave = o.save(a)
	}
	if len(o.From) > 0 {
		folder = filepath.Dir(o.From[0])
	}
	_, errPrint := stdout.WriteString(report.Text(a, report.StyleOf(stdout), folder))
	if o.Out != "" && errSave == nil {
		fmt.Fprintf(stderr, "\nWrote %s, with %s and %s beside it.\n", filepath.Join(o.Out, htmlFile), markdownFile, resultsFile)
	}
	return cmp.Or(errSave, cutShort, errPrint, errBaseline, judge(a))
}

// results returns nil if the options are wrong. With both results and an error, some runs are missing.
func (o Options) results(ctx context.Context, stderr *os.File) (*results.Results, error) {
	if len(o.From) > 0 {
		r, err := results.ReadAll(o.From)
		if err != nil {
			return nil, fmt.Errorf("--from: %w", err)
		}
		if err := o.prepareOut(); err != nil {
			return nil, err
		}
		return r, nil
	}
	p, err := newPlan(o)
	if err != nil {
		return nil, err
	}
	if err := o.prepareOut(); err != nil {
		return nil, err
	}
	logs, err := newLogs(o.Out)
	if err != nil {
		return nil, err
	}
	defer logs.close()
	r, err := p.measure(ctx, logs, &progress{out: stderr, style: report.StyleOf(stderr)})
	r.Arguments = o.Arguments
	return r, err
}

func judge(a *analysis.Analysis) error {
	if failures := a.Failures(); len(failures) == 1 {
		return errors.New(report.Printable(failures[0]))
	} else if len(failures) > 1 {
		return fmt.Errorf("%d cells went wrong; the first is %s", len(failures), report.Printable(failures[0]))
	}
	if len(a.Breaches) > 0 {
		return statusError{errors.New(units.Plural(len(a.Breaches), "check") + " failed"), StatusBreach}
	}
	return nil
}
