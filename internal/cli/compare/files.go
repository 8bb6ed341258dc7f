package compare

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/cli/compare/analysis"
	"github.com/gojpy/gojpy/internal/cli/compare/report"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/platform"
)

const (
	resultsFile  = "results.json"
	markdownFile = "summary.md"
	htmlFile     = "report.html"
	logFolder    = "logs"
)

// prepareOut finds out now, not after minutes of measuring, whether the reports can be written.
func (o Options) prepareOut() error {
	if o.Out == "" {
		return nil
	}
	old, _ := os.Stat(filepath.Join(o.Out, resultsFile))
	if baseline, _ := os.Stat(o.Baseline); os.SameFile(old, baseline) {
		return fmt.Errorf("--out %s would overwrite the baseline (choose another folder, or copy the baseline first)", o.Out)
	}
	if len(o.From) > 1 && o.reads(old) {
		return fmt.Errorf("--out %s would overwrite one of the files of --from (choose another folder)", o.Out)
	}
	var probe string
	err := os.MkdirAll(o.Out, 0o755)
	if err == nil {
		probe, err = os.MkdirTemp(o.Out, ".probe-")
	}
	if err != nil {
		return fmt.Errorf("--out needs a folder that can be written: %w", err)
	}
	return os.Remove(probe)
}

func (o Options) reads(file os.FileInfo) bool {
	return slices.ContainsFunc(o.From, func(path string) bool {
		source, _ := os.Stat(path)
		return os.SameFile(source, file)
	})
}

// splitPaths takes a word for a list, unless a file has that very name. It leaves out repeats.
func splitPaths(words []string) (paths []string) {
	for _, word := range words {
		list := []string{word}
		if _, err := os.Stat(word); err != nil {
			list = strings.Split(word, ",")
		}
		for _, path := range list {
			if file, _ := os.Stat(path); !(Options{From: paths}).reads(file) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// save writes the results first, since the reports can be made again from them.
func (o Options) save(a *analysis.Analysis) error {
	var failures []error
	for _, file := range []struct {
		name   string
		render func(*analysis.Analysis) ([]byte, error)
	}{
		{resultsFile, func(a *analysis.Analysis) ([]byte, error) { return a.Summarised().Encode() }},
		{markdownFile, func(a *analysis.Analysis) ([]byte, error) { return report.Markdown(a), nil }},
		{htmlFile, report.HTML},
	} {
		path := filepath.Join(o.Out, file.name)
		target, _ := os.Stat(path)
		if o.reads(target) {
			continue // it may hold fields that a later release added
		}
		data, err := file.render(a)
		if err == nil {
			err = platform.ReplaceFile(path, data, 0o644)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// logs names the files for the runs' output. With --out all are kept, and otherwise those of spoilt runs.
type logs struct {
	folder    string
	temporary bool
	count     int
	// pending is the newest log, until it is settled.
	pending string
}

func newLogs(out string) (*logs, error) {
	if out == "" {
		folder, err := os.MkdirTemp("", "gojpy-compare-")
		return &logs{folder: folder, temporary: true}, err
	}
	folder := filepath.Join(out, logFolder)
	return &logs{folder: folder}, os.MkdirAll(folder, 0o755)
}

func (l *logs) next(cell results.Cell) string {
	l.count++
	name := fmt.Sprintf("%03d-%s-%s-%s.log", l.count, cell.Workload, cell.Strategy, cell.GIL)
	l.pending = filepath.Join(l.folder, strings.NewReplacer("=", "-", ",", "-").Replace(name))
	return l.pending
}

// settle returns what the results are to call the newest log, or nothing if it is not kept.
func (l *logs) settle(spoilt bool) string {
	path := l.pending
	l.pending = ""
	switch {
	case !l.temporary:
		return filepath.Join(logFolder, filepath.Base(path))
	case spoilt:
		return path
	}
	_ = os.Remove(path)
	return ""
}

// close removes the folder if nothing was kept in it.
func (l *logs) close() {
	if l.pending != "" {
		l.settle(false)
	}
	_ = os.Remove(l.folder)
}
