package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/gojpy/gojpy/internal/cli/compare/analysis"
	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/cli/compare/units"
	"github.com/gojpy/gojpy/internal/leaks"
)

// holdings is what a workload still held across the border at its exit, under the setting that left most.
type holdings struct {
	Title string
	Items []holding
	// Remarks say what is left out, and what could not be seen.
	Remarks []string
}

// holding is a root or, without Size and Path, all objects of a type that no root accounts for.
type holding struct {
	Count, Type, Heap, Size, Path string
	Sites                         []string
}

var heapNames = map[string]string{leaks.Python: "Python", leaks.Java: "Java"}

// held returns nil if nothing was.
func held(g analysis.Group, most int) *holdings {
	count := func(r analysis.Row) int64 {
		if l := r.Typical().Leaks; l != nil {
			return l.Handles + *cmp.Or(l.Wrappers, new(int64))
		}
		return 0
	}
	row := slices.MaxFunc(g.Rows, func(a, b analysis.Row) int { return cmp.Compare(count(a), count(b)) })
	if count(row) <= 0 {
		return nil
	}
	report := row.Typical().Leaks
	h := &holdings{Title: "Held at exit under " + row.Setting.String()}
	rooted := map[[2]string]int64{}
	for _, root := range report.Roots {
		rooted[[2]string{root.Held, root.Type}] += root.Count
		h.Items = append(h.Items, holding{
			units.Count(float64(root.Count)), root.Type, heapNames[root.Held], units.Bytes(float64(root.Bytes)), root.Path, analysis.SiteLines(root.Sites),
		})
	}
	var rest []results.Root
	for heap, types := range map[string][]results.LeakType{leaks.Python: report.Types, leaks.Java: report.JavaTypes} {
		for _, kind := range types {
			if n := kind.Count - rooted[[2]string{heap, kind.Type}]; n > 0 {
				rest = append(rest, results.Root{Held: heap, Type: kind.Type, Count: n, Sites: kind.Sites})
			}
		}
	}
	slices.SortFunc(rest, func(a, b results.Root) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Key(), b.Key()))
	})
	// The roots must not crowd out the many objects of a reference cycle, which has none.
	total := len(h.Items) + len(rest)
	h.Items = h.Items[:min(len(h.Items), most-min(len(rest), most/3))]
	for _, kind := range rest[:min(len(rest), most-len(h.Items))] {
		h.Items = append(h.Items, holding{Count: units.Count(float64(kind.Count)), Type: kind.Type, Heap: heapNames[kind.Held], Sites: analysis.SiteLines(kind.Sites)})
	}
	if total > len(h.Items) {
		h.Remarks = []string{fmt.Sprintf("results.json has %d more.", total-len(h.Items))}
	}
	h.Remarks = append(h.Remarks, report.Unseen...)
	return h
}

// lines gives the items as the leak report of a host does.
func (h *holdings) lines() (lines []string) {
	for _, item := range h.Items {
		if item.Path == "" {
			lines = append(lines, item.Count+" × "+item.Type)
		} else {
			lines = append(lines, item.Count+" × "+item.Type+", "+item.Size, "  "+item.Path)
		}
		for _, site := range item.Sites {
			lines = append(lines, "  "+site)
		}
	}
	return lines
}
