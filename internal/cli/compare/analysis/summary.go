package analysis

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
)

// Summarised returns the results with the derived parts filled in.
func (a *Analysis) Summarised() *results.Results {
	r := *a.Results
	r.Summary = results.Summary{
		Verdict: strings.Join(a.Verdict.Sentences, " "), Properties: a.Verdict.Properties(), Notes: a.Notes, Breaches: a.Breaches,
	}
	for _, finding := range a.Findings {
		r.Summary.Findings = append(r.Summary.Findings, finding.Group+": "+finding.Title)
	}
	r.Cells = nil
	for _, group := range a.Groups {
		for _, row := range group.Rows {
			row.Figures = map[string]results.Interval{}
			for name, figure := range map[string]Figure{
				"throughput": row.Throughput, "elapsed_ns": row.Elapsed, "p99_ns": row.P99, "worst_ns": row.Longest,
				"release_wait_p99_ns": row.ReleaseWait, "gil_wait_constructor_ns": row.ConstructorWait,
				"peak_backlog": row.PeakBacklog, "peak_memory_bytes": row.Memory, "left": row.Left, "wrappers_left": row.WrappersLeft,
				"longest_stop_ns": row.LongestStop, "stopped_share": row.StoppedShare,
				"forced_full_collections": row.ForcedFull, "memory_added_bytes": row.MemoryAdded,
			} {
				if figure.Known() {
					row.Figures[name] = figure.Interval
				}
			}
			r.Cells = append(r.Cells, row.Cell)
		}
	}
	return &r
}

// Failures describes the cells with an outcome that their workload forbids.
func (a *Analysis) Failures() (failures []string) {
	// A command that fails alike under every setting, and outside any test, is most likely mistyped.
	ran := func(run results.Run) bool { return run.Outcome != results.Failed || len(run.Tests) > 0 }
	if !slices.ContainsFunc(a.Cells, func(c results.Cell) bool { return slices.ContainsFunc(c.Runs, ran) }) {
		return []string{"the workload failed in every run (" + a.Cells[0].Runs[0].Reason + ")"}
	}
	for _, group := range a.Groups {
		for _, row := range group.Rows {
			forbidden := func(run results.Run) bool { return a.Forbids(group.Workload, row.Setting, run.Outcome) }
			if i := slices.IndexFunc(row.Runs, forbidden); i >= 0 {
				failures = append(failures, fmt.Sprintf("%s under %s: %s (%s)", a.Title(group), row.Setting, row.Runs[i].Outcome, row.Runs[i].Reason))
			}
		}
	}
	return failures
}
