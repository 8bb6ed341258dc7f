package growth

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/leaks"
)

const mostRoots = 10

// report is a leak report, with its roots by their keys.
type report struct {
	results.Leaks
	at    time.Duration
	roots map[string]results.Root
}

func parse(text []byte, at time.Duration) (r report, ok bool) {
	r = report{at: at, roots: map[string]results.Root{}}
	ok = json.Unmarshal(text, &r.Leaks) == nil
	for _, root := range r.Roots {
		r.roots[root.Key()] = root
	}
	return r, ok
}

// blame names the roots that grew between the leak reports of a stretch. Size is no guide: a model is large, and innocent.
func blame(g *results.Growth, host *record.Host, from time.Duration) {
	var reports []report
	for _, look := range host.Looks[:len(host.Looks)-1] {
		if r, ok := parse(look.Leaks, look.At); ok {
			reports = append(reports, r)
		}
	}
	exit, exited := parse(host.Leaks, host.Looks[len(host.Looks)-1].At)
	if exited && (len(reports) < 2 || reports[len(reports)-2].at < from) && len(reports) > 0 && holdsMore(exit, reports[len(reports)-1]) {
		reports = append(reports, exit)
	}
	if len(reports) == 1 {
		reports = slices.Insert(reports, 0, report{}) // nothing was held at the start
	}
	if len(reports) == 0 {
		return
	}
	// What rose in each of the last two intervals is surer than what rose in the last alone.
	last := reports[len(reports)-1]
	rising := risers(g, reports[max(len(reports)-3, 0):])
	if len(rising) == 0 {
		rising = risers(g, reports[len(reports)-2:])
	}
	var rate float64
	for _, r := range rising[:min(len(rising), mostRoots)] {
		if len(r.Sites) == 0 {
			r.Sites = sitesOf(r.Root, last.Leaks)
		}
		g.Roots, rate = append(g.Roots, r.Root), rate+r.rate
	}
	g.Rate, g.Unseen = max(g.Rate, int64(rate)), last.Unseen
	// A thread's variables go when it ends, whatever the program does.
	g.LetGo = exited && len(rising) > 0 && !slices.ContainsFunc(rising, func(r riser) bool {
		return onStack(r.Root) || exit.roots[r.Key()].Count*2 > r.Count || left(exit, r.Root)*2 > r.Count
	})
}

func holdsMore(now, before report) bool {
	return slices.ContainsFunc(now.Roots, func(root results.Root) bool { return root.Count > before.roots[root.Key()].Count })
}

// left counts the objects of the root's type in a report, wherever they are held.
func left(r report, root results.Root) int64 { return typeOf(root, r.Leaks).Count }

func sitesOf(root results.Root, report results.Leaks) []leaks.Site { return typeOf(root, report).Sites }

func typeOf(root results.Root, report results.Leaks) results.LeakType {
	types := report.Types
	if root.Held == leaks.Java {
		types = report.JavaTypes
	}
	if i := slices.IndexFunc(types, func(t results.LeakType) bool { return t.Type == root.Type }); i >= 0 {
		return types[i]
	}
	return results.LeakType{}
}

func onStack(root results.Root) bool {
	return strings.HasPrefix(root.Path, "local ") || strings.HasPrefix(root.Path, "thread ") || strings.Contains(root.Path, "<thread local>")
}

type riser struct {
	results.Root
	// rate is in bytes a second, and gained in objects.
	rate   float64
	gained int64
}

// risers returns the roots that grew from each report to the next, in a way that fits what the series show. The fastest come first.
func risers(g *results.Growth, reports []report) (rising []riser) {
	last, before := reports[len(reports)-1], reports[len(reports)-2]
	seconds := max(last.at-before.at, time.Millisecond).Seconds()
	for _, root := range last.Roots {
		objects, memory := g.Gained.Handles, g.Gained.Python
		if root.Held == leaks.Java {
			objects, memory = g.Gained.Wrappers+g.Gained.Owned, g.Gained.Java
		}
		more, larger := objects > 0, memory > 0
		for i, r := range reports[1:] {
			now, was := r.roots[root.Key()], reports[i].roots[root.Key()]
			more, larger = more && now.Count > was.Count, larger && now.Bytes > was.Bytes
		}
		was := before.roots[root.Key()]
		r := riser{root, float64(max(root.Bytes-was.Bytes, 0)) / seconds, root.Count - was.Count}
		// One object that swells, such as a list, counts if it explains a fair part of the memory.
		if more || larger && r.rate > float64(memory)/g.Over.Seconds()/10 {
			rising = append(rising, r)
		}
	}
	// One namespace or list swells with whatever grows behind it, and the longer path names the variable.
	all := slices.Clone(rising)
	rising = slices.DeleteFunc(rising, func(outer riser) bool {
		return outer.gained <= 0 && slices.ContainsFunc(all, func(inner riser) bool {
			return inner.gained > 0 && strings.HasPrefix(inner.Path, outer.Path) && inner.rate > outer.rate/10
		})
	})
	slices.SortStableFunc(rising, func(a, b riser) int { return cmp.Or(cmp.Compare(b.rate, a.rate), cmp.Compare(b.gained, a.gained)) })
	return rising
}
