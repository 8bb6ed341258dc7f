package cell

import (
	"cmp"
	"slices"

	"github.com/gojpy/gojpy/internal/cli/compare/results"
	"github.com/gojpy/gojpy/internal/leaks"
)

// addLeaks adds one host's leak report to those of the others.
func addLeaks(sum *results.Leaks, more results.Leaks) *results.Leaks {
	if sum == nil {
		return &more
	}
	sum.Handles += more.Handles
	if sum.Wrappers != nil && more.Wrappers != nil {
		*sum.Wrappers += *more.Wrappers
	}
	sum.Note = cmp.Or(sum.Note, more.Note)
	sum.Unseen = slices.Compact(slices.Sorted(slices.Values(slices.Concat(sum.Unseen, more.Unseen))))
	types := func(a, b []results.LeakType) []results.LeakType {
		return merge(a, b, func(t results.LeakType) (string, int64) { return t.Type, t.Count }, func(t *results.LeakType, other results.LeakType) {
			t.Count, t.Sites = t.Count+other.Count, addSites(t.Sites, other.Sites)
		})
	}
	sum.Types, sum.JavaTypes, sum.Uncollected = types(sum.Types, more.Types), types(sum.JavaTypes, more.JavaTypes), types(sum.Uncollected, more.Uncollected)
	sum.Loops = merge(sum.Loops, more.Loops, func(l results.Loop) (string, int64) { return l.Path, l.Count },
		func(l *results.Loop, other results.Loop) { l.Count += other.Count })
	sum.Roots = merge(sum.Roots, more.Roots, func(r results.Root) (string, int64) { return r.Key(), r.Bytes }, func(r *results.Root, other results.Root) {
		r.Count, r.Bytes, r.Sites = r.Count+other.Count, r.Bytes+other.Bytes, addSites(r.Sites, other.Sites)
	})
	return sum
}

func addSites(a, b []leaks.Site) []leaks.Site {
	return merge(a, b, func(s leaks.Site) (string, int64) { return s.Site + string(s.Stack), int64(s.Count) },
		func(s *leaks.Site, other leaks.Site) { s.Count += other.Count })
}

// merge adds up the items with the same name, and puts the largest first.
func merge[T any](sum, more []T, open func(T) (name string, size int64), add func(*T, T)) []T {
	var merged []T
	places := map[string]int{}
	for _, item := range slices.Concat(sum, more) {
		name, _ := open(item)
		if place, known := places[name]; known {
			add(&merged[place], item)
		} else {
			places[name] = len(merged)
			merged = append(merged, item)
		}
	}
	slices.SortStableFunc(merged, func(a, b T) int {
		_, first := open(a)
		_, second := open(b)
		return cmp.Compare(second, first)
	})
	return merged
}
