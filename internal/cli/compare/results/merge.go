package results

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/units"
)

// ReadAll reads each results.json. Of several it makes one, in which each cell names its source.
func ReadAll(paths []string) (*Results, error) {
	files := make([]*Results, len(paths))
	for i, path := range paths {
		var err error
		if files[i], err = Read(path); err != nil {
			return nil, err
		}
	}
	if len(files) == 1 {
		return files[0], nil
	}
	all := &Results{Format: Format, Started: files[0].Started, Machine: files[0].Machine, Versions: files[0].Versions}
	for i, name := range shortNames(paths) {
		all.add(files[i], name, paths[i])
	}
	// Files that each ran one Python share a table, whichever that was.
	var pythons []string
	for _, file := range files {
		if slices.ContainsFunc(file.Cells, func(c Cell) bool { return c.Python != file.Cells[0].Python }) {
			return all, nil
		}
		pythons = appendNew(pythons, file.Cells[0].Python)
	}
	for i := range all.Cells {
		all.Cells[i].Python = strings.Join(pythons, " and ")
	}
	return all, nil
}

func (r *Results) add(file *Results, name, path string) {
	r.Arguments = append(r.Arguments, "--from", path)
	r.Elapsed, r.Interrupted = r.Elapsed+file.Elapsed, r.Interrupted || file.Interrupted
	r.Strategies = appendNew(r.Strategies, file.Strategies...)
	about := fmt.Sprintf("%s: gojpy %s, %s, with the arguments %s", name, file.Versions.Gojpy, file.Started.UTC().Format(time.DateTime), units.Command(file.Arguments))
	if file.Machine.CPU != r.Machine.CPU || file.Machine.Cores != r.Machine.Cores {
		about += fmt.Sprintf(", on another machine (%s, %s)", file.Machine.CPU, units.Plural(file.Machine.Cores, "core"))
	}
	r.Sources = append(r.Sources, about)
	for _, workload := range file.Workloads {
		if i := slices.IndexFunc(r.Workloads, func(w Workload) bool { return w.Name == workload.Name }); i < 0 {
			r.Workloads = append(r.Workloads, workload)
		} else if r.Workloads[i].Description != workload.Description {
			r.Workloads[i].Description = "it differs between the files; see the notes"
		}
	}
	folder, _ := filepath.Abs(filepath.Dir(path))
	for _, cell := range file.Cells {
		cell.Source = strings.TrimSuffix(name+"/"+cell.Source, "/")
		for i, run := range cell.Runs {
			if run.Log != "" && !filepath.IsAbs(run.Log) {
				cell.Runs[i].Log = filepath.Join(folder, run.Log)
			}
		}
		r.Cells = append(r.Cells, cell)
	}
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// shortNames returns the shortest ends of the paths that tell them apart. A results.json goes by its folder.
func shortNames(paths []string) []string {
	const longest = 16
	for length := 1; length < longest; length++ {
		var names []string
		for _, path := range paths {
			whole, _ := filepath.Abs(path)
			parts := strings.Split(strings.TrimSuffix(strings.TrimSuffix(whole, "/results.json"), ".json"), "/")
			names = appendNew(names, strings.Join(parts[max(len(parts)-length, 0):], "/"))
		}
		if len(names) == len(paths) && !slices.Contains(names, "") {
			return names
		}
	}
	return paths
}
