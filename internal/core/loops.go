package core

import (
	"strings"

	"github.com/gojpy/gojpy/internal/cycles"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

const (
	mostShapes  = 20
	longestPath = 10
	mostTraces  = 16      // wrappers tried for one shape
	mostVisited = 100_000 // Python objects searched for one shape
)

// loops groups the dead handles by the types on their way to a wrapper, and follows one of each
// group through Java. A group that leads to no dead handle only hangs off a loop, and is left out.
func (r *round) loops() []LeakLoop {
	toward := r.graph.TowardWrappers(r.dead)
	counts, samples := map[string]int{}, map[string]cycles.Node{}
	for _, handle := range r.deadHandles {
		start := r.graph.Handles[handle]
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
	loops := []LeakLoop{}
	for _, path := range largestFirst(found) {
		loops = append(loops, LeakLoop{path, found[path]})
	}
	return loops
}

func (r *round) follow(start cycles.Node) string {
	var end cpy.Ptr
	tries := 0
	path := r.graph.PathTo(start, r.dead, mostVisited, func(wrapper cycles.Node) bool {
		if tries++; tries <= mostTraces {
			ref, _ := r.unwrap(r.object(wrapper))
			pointer, _ := r.ask(&passTrace, jni.Value(ref), jni.Value(r.object(start))) // a failure finds nothing
			end = cpy.Ptr(pointer)
		}
		return end != 0
	})
	if path == nil {
		return ""
	}
	return r.describe(path) + " ⇒ " + end.TypeName()
}

// describe names the types on a path. An instance reads the same whether or not its dict exists yet.
func (r *round) describe(path []cycles.Node) string {
	var steps []string
	for i := 0; i < len(path); i++ {
		p := r.object(path[i])
		step := p.TypeName()
		if i+1 < len(path) && p.HasInstanceDict() && r.object(path[i+1]) != p.Type() {
			if step += ".__dict__"; r.object(path[i+1]).Type() == cpy.DictType {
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
