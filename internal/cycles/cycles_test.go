package cycles

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// heaps is a model of both heaps. Python's objects are numbered, and so are Java's handles.
type heaps struct {
	edges      [][]int // object → objects
	javaReach  [][]int // wrapper → the handles that its Java object reaches
	wrapper    []bool
	pythonRoot []bool
	target     []int // handle → object
	javaRoot   []bool
}

func address(object int) uintptr { return uintptr(0x10000 + 48*object) }

func object(address uintptr) int { return int(address-0x10000) / 48 }

func (h heaps) walk(stops ...uintptr) *Graph {
	counts := make([]int64, len(h.edges))
	for o, is := range h.pythonRoot {
		if is {
			counts[o]++
		}
	}
	for _, o := range slices.Concat(h.target, slices.Concat(h.edges...)) {
		counts[o]++
	}
	var handles []uintptr
	for _, o := range h.target {
		handles = append(handles, address(o))
	}
	return Walk(handles, stops, func(at uintptr) Facts {
		facts := Facts{References: counts[object(at)], Wrapper: h.wrapper[object(at)]}
		for _, to := range h.edges[object(at)] {
			facts.Referents = append(facts.Referents, address(to))
		}
		return facts
	})
}

// reach is the oracle: it follows both heaps from the given objects and handles.
func (h heaps) reach(objects, handles []bool) {
	for changed := true; changed; {
		changed = false
		mark := func(in []bool, which ...int) {
			for _, i := range which {
				changed, in[i] = changed || !in[i], true
			}
		}
		for o := range objects {
			if objects[o] {
				mark(objects, h.edges[o]...)
				mark(handles, h.javaReach[o]...)
			}
		}
		for i := range handles {
			if handles[i] {
				mark(objects, h.target[i])
			}
		}
	}
}

// collect is what Java's collector finds with the mirror in place, and other wrappers as roots.
func (h heaps) collect(g *Graph, m Mirror) (deadHandles []int32) {
	seen := h
	seen.edges = make([][]int, len(h.edges))
	pinned := slices.Clone(h.wrapper)
	for c, n := range m.Nodes {
		o := object(g.Objects[n])
		for _, to := range m.Edges[m.Starts[c]:m.Starts[c+1]] {
			seen.edges[o] = append(seen.edges[o], object(g.Objects[m.Nodes[to]]))
		}
	}
	for _, c := range m.Wrappers {
		pinned[object(g.Objects[m.Nodes[c]])] = false
	}
	alive := slices.Clone(h.javaRoot)
	seen.reach(pinned, alive)
	for _, handle := range m.Handles {
		if !alive[handle] {
			deadHandles = append(deadHandles, handle)
		}
	}
	return deadHandles
}

func drawHeaps(t *rapid.T) heaps {
	objects, handles := rapid.IntRange(1, 14).Draw(t, "objects"), rapid.IntRange(1, 8).Draw(t, "handles")
	rarely := rapid.Map(rapid.IntRange(0, 7), func(n int) bool { return n == 7 })
	h := heaps{
		edges:      rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, objects-1), 0, 2), objects, objects).Draw(t, "edges"),
		javaReach:  rapid.SliceOfN(rapid.SliceOfN(rapid.IntRange(0, handles-1), 0, 2), objects, objects).Draw(t, "java"),
		pythonRoot: rapid.SliceOfN(rarely, objects, objects).Draw(t, "python roots"),
		target:     rapid.SliceOfN(rapid.IntRange(0, objects-1), handles, handles).Draw(t, "targets"),
		javaRoot:   rapid.SliceOfN(rarely, handles, handles).Draw(t, "java roots"),
	}
	// Python's own collector has run, so what neither a root nor a handle reaches is gone.
	existing := slices.Clone(h.pythonRoot)
	h.reach(existing, slices.Repeat([]bool{true}, handles))
	for o := range h.edges {
		if !existing[o] {
			h.edges[o], h.javaReach[o] = nil, nil
		}
		h.wrapper = append(h.wrapper, len(h.javaReach[o]) > 0)
	}
	return h
}

func TestVerdictsAgreeWithReachabilityOverBothHeaps(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := drawHeaps(t)
		objects, handles := slices.Clone(h.pythonRoot), slices.Clone(h.javaRoot)
		h.reach(objects, handles)

		g := h.walk()
		m := g.Mirror()
		deadHandles := h.collect(g, m)
		for _, handle := range m.Handles {
			require.Equal(t, !handles[handle], slices.Contains(deadHandles, handle), "handle %d", handle)
		}
		for n, dead := range g.Dead(deadHandles) {
			if o := object(g.Objects[n]); dead || h.wrapper[o] {
				require.Equal(t, !objects[o], dead, "object %d", o)
			}
		}
	})
}

// loop is handle 0 → object 0 → object 1 → wrapper 2 ⇒ handle 0.
func loop() heaps {
	return heaps{
		edges: [][]int{{1}, {2}, nil}, javaReach: [][]int{nil, nil, {0}}, wrapper: []bool{false, false, true},
		pythonRoot: make([]bool, 3), target: []int{0}, javaRoot: []bool{false},
	}
}

func TestARootLeavesNoCandidates(t *testing.T) {
	assert.Len(t, loop().walk().Mirror().Nodes, 3)
	assert.Empty(t, loop().walk(address(1)).Mirror().Handles)
	g := loop().walk()
	g.Root([]Node{1})
	assert.Empty(t, g.Mirror().Handles)
}

func TestAnObjectWithFewerReferencesThanWereReportedIsARoot(t *testing.T) {
	g := Walk([]uintptr{address(0)}, nil, func(at uintptr) Facts {
		if at == address(0) {
			return Facts{References: 1, Referents: []uintptr{address(1), address(1)}}
		}
		return Facts{References: 1, Wrapper: true}
	})
	assert.Empty(t, g.Mirror().Handles)
}

func TestPathsLeadToWrappers(t *testing.T) {
	g := loop().walk()
	dead := g.Dead([]int32{0})
	assert.Equal(t, []Node{1, 2, 2}, g.TowardWrappers(dead))
	assert.Equal(t, []Node{0, 1, 2}, g.PathTo(0, dead, 10, func(Node) bool { return true }))
	assert.Nil(t, g.PathTo(0, dead, 10, func(Node) bool { return false }))
	assert.Nil(t, g.PathTo(0, dead, 2, func(Node) bool { return true }))
}
