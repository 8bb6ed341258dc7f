package leaks

import (
	"strings"

	"github.com/gojpy/gojpy/internal/cycles"
)

const (
	mostShapes  = 20
	longestPath = 10
	mostTraces  = 16      // wrappers tried for one shape
	mostVisited = 100_000 // Python objects searched for one shape
)

// Heap answers questions about the nodes of a graph.
type Heap interface {
	TypeName(n cycles.Node) string
	// Attribute reports whether an instance refers to next through its dict, and whether next is that dict.
	Attribute(instance, next cycles.Node) (through, isDict bool)
	// Trace looks for a dead handle that Java reaches from a wrapper, start's if it can, and names its object's type.
	Trace(wrapper, start cycles.Node) string
}

// Verdict is a graph that Java's collector has judged.
type Verdict struct {
	Heap
	Graph       *cycles.Graph
	DeadHandles []int32
	Dead        []bool // by node
}

// Loops groups the dead handles by the types on their way to a wrapper, and follows one of each
// group through Java. A group that leads to no dead handle only hangs off a loop, and is left out.
func (r Verdict) Loops() []Loop {
	toward := r.Graph.TowardWrappers(r.Dead)
	counts, samples := map[string]int{}, map[string]cycles.Node{}
	for _, handle := range r.DeadHandles {
		start := r.Graph.Handles[handle]
		if toward[start] == cycles.NoNode {
			continue
		}
		path := []cycles.Node{start}
		for n := start; toward[n] != n && len(path) < longestPath; n = toward[n] {
			path = append(path, toward[n])
		}
		shape := r.describe(path)
		counts[shape]++
		samples[shape] = start
	}

	shapes, found := largestFirst(counts), map[string]int{}
	for _, shape := range shapes[:min(len(shapes), mostShapes)] {
		if path := r.follow(samples[shape]); path != "" {
			found[path] += counts[shape]
		}
	}
	loops := []Loop{}
	for _, path := range largestFirst(found) {
		loops = append(loops, Loop{Printable(path), found[path]})
	}
	return loops
}

func (r Verdict) follow(start cycles.Node) string {
	end, tries := "", 0
	path := r.Graph.PathTo(start, r.Dead, mostVisited, func(wrapper cycles.Node) bool {
		if tries++; tries <= mostTraces {
			end = r.Trace(wrapper, start)
		}
		return end != ""
	})
	if path == nil {
		return ""
	}
	return r.describe(path) + " ⇒ " + end
}

// describe names the types on a path. An instance reads the same whether or not its dict exists yet.
func (r Verdict) describe(path []cycles.Node) string {
	var steps []string
	for i := 0; i < len(path); i++ {
		step := r.TypeName(path[i])
		if i+1 < len(path) {
			through, isDict := r.Attribute(path[i], path[i+1])
			if through {
				step += ".__dict__"
			}
			if isDict {
				i++
			}
		}
		steps = append(steps, step)
	}
	if len(steps) > longestPath {
		steps = append(steps[:longestPath-2], "…", steps[len(steps)-1])
	}
	return strings.Join(steps, " → ")
}
