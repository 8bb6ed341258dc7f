package results

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gojpy/gojpy/internal/cleanup/strategy"
)

const remedy = "write a new one with gojpy compare --out DIR"

// Encode returns the contents of results.json.
func (r *Results) Encode() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", " ")
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(r)
	return text.Bytes(), err
}

// Read reads and checks a results.json. It accepts UTF-8 and, after a byte order mark, UTF-16.
func Read(path string) (*Results, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("%w (name the results.json that gojpy compare --out DIR wrote)", err)
	}
	r, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s %w", path, err)
	}
	return r, nil
}

func decode(data []byte) (*Results, error) {
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, damaged(data, err)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, fmt.Errorf("is empty (%s)", remedy)
	}
	// The version comes first, since a newer format may give known fields other types.
	var header struct {
		Format *int `json:"format"`
	}
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, damaged(data, err)
	}
	switch {
	case header.Format == nil || *header.Format < 1:
		return nil, fmt.Errorf(`is not a result of gojpy compare: it has no valid "format" (%s)`, remedy)
	case *header.Format > Format:
		return nil, fmt.Errorf("has format %d, but this gojpy reads only format %d (use a newer gojpy, or %s)",
			*header.Format, Format, remedy)
	}
	var r Results
	if err := json.Unmarshal(data, &r); err != nil {
		return nil, damaged(data, err)
	}
	if err := r.check(); err != nil {
		return nil, damaged(data, err)
	}
	return &r, nil
}

func damaged(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %w", line(syntax.Offset), err)
	} else if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		place := "the whole file"
		if wrong.Field != "" {
			place = wrong.Field
		}
		err = fmt.Errorf("line %d: %s cannot be a JSON %s", line(wrong.Offset), place, wrong.Value)
	}
	return fmt.Errorf("is damaged: %w (%s)", err, remedy)
}

func (r *Results) check() error {
	if len(r.Cells) == 0 {
		return errors.New("it has no cells")
	}
	for i, workload := range r.Workloads {
		if slices.ContainsFunc(r.Workloads[:i], func(w Workload) bool { return w.Name == workload.Name }) {
			return fmt.Errorf("the workload %q is listed twice", workload.Name)
		}
	}
	seen := map[[3]string]bool{}
	for i, cell := range r.Cells {
		key := [3]string{cell.Workload, cell.Python, cell.Setting.String()}
		if seen[key] {
			return fmt.Errorf("cell %d repeats %q", i+1, cell.Name())
		}
		seen[key] = true
		if err := r.checkCell(cell); err != nil {
			return fmt.Errorf("cell %d: %w", i+1, err)
		}
	}
	return nil
}

func (r *Results) checkCell(cell Cell) error {
	if !slices.ContainsFunc(r.Workloads, func(w Workload) bool { return w.Name == cell.Workload }) {
		return fmt.Errorf("the workload %q is not listed", cell.Workload)
	}
	if name, err := strategy.Parse(string(cell.Strategy)); (err != nil || name != cell.Strategy) && !slices.Contains(r.Strategies, cell.Strategy) {
		return fmt.Errorf("unknown strategy %q", cell.Strategy)
	}
	if !slices.Contains(Policies(), cell.GIL) {
		return fmt.Errorf("unknown GIL policy %q", cell.GIL)
	}
	if len(cell.Runs) == 0 {
		return errors.New("it has no runs")
	}
	if g := cell.Growth; g != nil && (g.Rate < 0 || g.Grew() && g.Over <= 0) {
		return errors.New("its growth has no over_ns, or a negative figure")
	}
	for _, run := range cell.Runs {
		line := run.Timeline
		switch {
		case run.Outcome.Severity() < 0:
			return fmt.Errorf("unknown outcome %q", run.Outcome)
		case run.Elapsed <= 0:
			return errors.New("a run has no elapsed_ns")
		case run.PeakMemory == 0 && run.Outcome == OK:
			return errors.New("a run has no peak_memory_bytes")
		case run.PeakMemory < 0 || line.Step < 0 || run.Left != nil && *run.Left < 0 || run.Throughput != nil && *run.Throughput < 0:
			return errors.New("a run has a negative figure")
		case run.Steady != nil && (run.Steady.Elapsed <= 0 || min(run.Steady.Stopped, run.Steady.Longest) < 0 || min(run.Steady.ForcedFull, run.Steady.MemoryAdded) < 0):
			return errors.New("a run's steady has no elapsed_ns, or a negative figure")
		case len(line.Backlog) != len(line.Memory) || len(line.Held) != len(line.Memory) || len(line.Wrappers) > 0 && len(line.Wrappers) != len(line.Memory):
			return errors.New("a timeline's series differ in length")
		}
	}
	return nil
}
