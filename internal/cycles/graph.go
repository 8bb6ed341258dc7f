package cycles

// Node numbers an object of a Graph.
type Node = int32

// NoNode stands for an object that is not in the graph, because it is a root.
const NoNode Node = -1

// Facts is what Python says of one object.
type Facts struct {
	References int64     // its reference count
	Unseen     bool      // it was not looked at, and so is a root
	Wrapper    bool      // it pins a Java object
	Referents  []uintptr // once for each reference that it owns; valid until the next question
}

// Graph is a snapshot, which holds only while Python is stopped.
type Graph struct {
	Objects []uintptr // by node
	Handles []Node    // the node of each handle

	adjacency
	index       *index
	wrapper     []bool
	unexplained []int64 // while it is walked, the references that are neither handles nor edges
	rooted      []bool  // something other than a handle keeps it alive
}

// adjacency lists the edges of node n at edges[starts[n]:starts[n+1]].
type adjacency struct {
	starts, edges []int32
}

func (a adjacency) from(n Node) []Node { return a.edges[a.starts[n]:a.starts[n+1]] }

// spread marks all that the marked nodes reach, without entering the barred ones, which may be nil.
func (a adjacency) spread(marked, barred []bool) {
	var stack []Node
	for n, is := range marked {
		if is {
			stack = append(stack, Node(n))
		}
	}
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for _, next := range a.from(n) {
			if !marked[next] && (barred == nil || !barred[next]) {
				marked[next] = true
				stack = append(stack, next)
			}
		}
	}
}

func (a adjacency) reversed() adjacency {
	r := adjacency{make([]int32, len(a.starts)), make([]int32, len(a.edges))}
	for _, to := range a.edges {
		r.starts[to]++
	}
	for n := 1; n < len(r.starts); n++ {
		r.starts[n] += r.starts[n-1]
	}
	for n := range Node(len(a.starts) - 1) {
		for _, to := range a.from(n) {
			r.starts[to]--
			r.edges[r.starts[to]] = n
		}
	}
	return r
}

// Walk visits all that the handles' objects reach, and stops at objects known to be roots.
func Walk(handles, roots []uintptr, inspect func(object uintptr) Facts) *Graph {
	g := Begin(roots)
	for _, object := range handles {
		g.AddHandle(object)
	}
	g.Expand(inspect)
	return g.End()
}

// Begin starts a walk that is taken step by step. Any handle or reference that it does not see makes a root.
func Begin(roots []uintptr) *Graph {
	g := &Graph{index: newIndex(), adjacency: adjacency{starts: []int32{0}}}
	for _, root := range roots {
		*g.index.place(root) = rootEntry
	}
	return g
}

// AddHandle may be called while the graph is expanded too.
func (g *Graph) AddHandle(object uintptr) { g.Handles = append(g.Handles, g.refer(object)) }

func (g *Graph) refer(object uintptr) Node {
	entry := g.index.place(object)
	if *entry == rootEntry {
		return NoNode
	}
	if *entry == 0 {
		g.Objects, g.unexplained = append(g.Objects, object), append(g.unexplained, 0)
		*entry = int32(len(g.Objects))
	}
	g.unexplained[*entry-1]--
	return *entry - 1
}

// Expand visits, breadth first, what has been found and not yet visited.
func (g *Graph) Expand(inspect func(object uintptr) Facts) {
	for n := len(g.wrapper); n < len(g.Objects); n++ {
		facts := inspect(g.Objects[n])
		g.unexplained[n] += facts.References
		g.wrapper, g.rooted = append(g.wrapper, facts.Wrapper), append(g.rooted, facts.Unseen)
		for _, referent := range facts.Referents {
			if to := g.refer(referent); to != NoNode {
				g.edges = append(g.edges, to)
			}
		}
		g.starts = append(g.starts, int32(len(g.edges)))
	}
}

// Referents returns the nodes that a visited node refers to.
func (g *Graph) Referents(n Node) []Node { return g.from(n) }

// HeldElsewhere reports, before End, whether a node has references that the walk has not seen.
func (g *Graph) HeldElsewhere(n Node) bool { return g.unexplained[n] > 0 }

// End finds the roots.
func (g *Graph) End() *Graph {
	for n, count := range g.unexplained {
		// Too few references means that some type misreports its own, so nothing about it is sure.
		g.rooted[n] = g.rooted[n] || count != 0
	}
	g.unexplained = nil
	g.spread(g.rooted, nil)
	return g
}

// Root makes roots of the nodes, and of all that they reach.
func (g *Graph) Root(nodes []Node) {
	for _, n := range nodes {
		g.rooted[n] = true
	}
	g.spread(g.rooted, nil)
}

// IsWrapper reports whether the node pins a Java object.
func (g *Graph) IsWrapper(n Node) bool { return g.wrapper[n] }

// Find returns an object's node, or NoNode.
func (g *Graph) Find(object uintptr) Node { return max(*g.index.place(object)-1, NoNode) }
