package results

import (
	"cmp"
	"slices"
	"time"

	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/leaks"
)

// Leaks is the bridge's leak report at exit.
type Leaks struct {
	Handles int64      `json:"handles"`
	Types   []LeakType `json:"types,omitempty"`
	Loops   []Loop     `json:"loops,omitempty"`
	// Uncollected counts the handles before the report ran the collectors, and so includes dropped ones.
	Uncollected []LeakType `json:"uncollected,omitempty"`
	// Note says why loops could not be searched for.
	Note string `json:"note,omitempty"`

	// Wrappers is absent from the files of earlier releases.
	Wrappers  *int64     `json:"wrappers,omitempty"`
	JavaTypes []LeakType `json:"java_types,omitempty"`
	// Roots has the most bytes first.
	Roots  []Root   `json:"roots,omitempty"`
	Unseen []string `json:"unseen,omitempty"`
}

// LeakType counts the live handles, or the wrappers, of one type.
type LeakType struct {
	Type  string       `json:"type"`
	Count int64        `json:"count"`
	Sites []leaks.Site `json:"sites,omitempty"`
}

// Root counts the objects of one type that one shape of path keeps alive.
type Root struct {
	// Held names the heap in which they live: leaks.Python or leaks.Java.
	Held  string       `json:"held"`
	Type  string       `json:"type"`
	Count int64        `json:"count"`
	Bytes int64        `json:"bytes"`
	Path  string       `json:"path"`
	Sites []leaks.Site `json:"sites,omitempty"`
}

// Key is the same for a root in any two reports.
func (r Root) Key() string { return r.Held + "\x00" + r.Type + "\x00" + r.Path }

// Growth says whether a cell's program was still growing at its end. It comes from a further run,
// in which the hosts freed all garbage again and again, and measured what was left.
type Growth struct {
	// Unknown says why that could not be told. All but Looks is then empty.
	Unknown string `json:"unknown,omitempty"`
	// Gained is what grew steadily in the last stretch of the run, which lasted Over. What levelled off is zero.
	Gained record.Kept   `json:"gained,omitzero"`
	Over   time.Duration `json:"over_ns,omitempty"`
	// Rate is in bytes a second.
	Rate int64 `json:"bytes_per_second"`
	// Roots are those that grew, the fastest first.
	Roots  []Root   `json:"roots,omitempty"`
	Unseen []string `json:"unseen,omitempty"`
	// LetGo says that the program itself had emptied those roots by its exit.
	LetGo bool `json:"let_go,omitempty"`
	// Looks is the series of the host that grew most, thinned out.
	Looks []record.Look `json:"looks,omitempty"`
}

// Grew reports whether anything was still growing.
func (g *Growth) Grew() bool { return g != nil && g.Gained != record.Kept{} }

// Leaks reports whether the growth makes the cell a leak.
func (g *Growth) Leaks() bool { return g.Grew() && !g.LetGo }

// StillGrowing starts the reason of a run that is a leak for its growth alone.
const StillGrowing = "still growing at its end"

// Loop counts the reference loops of one shape.
type Loop struct {
	Path  string `json:"path"`
	Count int64  `json:"count"`
}

// InLoops returns the number of loops of all shapes.
func (l *Leaks) InLoops() (count int64) {
	if l != nil {
		for _, loop := range l.Loops {
			count += loop.Count
		}
	}
	return count
}

// Dropped returns the handles that were dead at exit, but that no collection had found. The most come first.
func (l *Leaks) Dropped() (dropped []LeakType) {
	if l == nil {
		return nil
	}
	for _, kind := range l.Uncollected {
		if i := slices.IndexFunc(l.Types, func(t LeakType) bool { return t.Type == kind.Type }); i >= 0 {
			kind.Count -= l.Types[i].Count
		}
		if kind.Count > 0 {
			dropped = append(dropped, kind)
		}
	}
	slices.SortStableFunc(dropped, func(a, b LeakType) int { return cmp.Compare(b.Count, a.Count) })
	return dropped
}
