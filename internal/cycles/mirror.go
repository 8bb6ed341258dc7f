package cycles

// Mirror is the part of a Graph that Java's collector must see: the candidates, which are the
// objects that are not rooted and reach a wrapper that is not. They are numbered afresh.
type Mirror struct {
	Nodes         []Node  // the graph's node for each candidate
	Starts, Edges []int32 // candidate c refers to Edges[Starts[c]:Starts[c+1]]
	Wrappers      []int32 // the candidates that are wrappers
	Handles       []int32 // the handles that point to a candidate
	Targets       []int32 // for each of those, its candidate
}

// Mirror returns a mirror without handles if there is no candidate.
func (g *Graph) Mirror() Mirror {
	candidate := make([]bool, len(g.Objects))
	found := false
	for n := range candidate {
		candidate[n] = g.wrapper[n] && !g.rooted[n]
		found = found || candidate[n]
	}
	m := Mirror{Starts: []int32{0}}
	if !found {
		return m
	}
	g.reversed().spread(candidate, g.rooted)
	number := make([]int32, len(candidate))
	for n, is := range candidate {
		if is {
			number[n] = int32(len(m.Nodes))
			m.Nodes = append(m.Nodes, Node(n))
		}
	}
	for c, n := range m.Nodes {
		for _, to := range g.from(n) {
			if candidate[to] {
				m.Edges = append(m.Edges, number[to])
			}
		}
		m.Starts = append(m.Starts, int32(len(m.Edges)))
		if g.wrapper[n] {
			m.Wrappers = append(m.Wrappers, int32(c))
		}
	}
	for h, n := range g.Handles {
		if n != NoNode && candidate[n] {
			m.Handles, m.Targets = append(m.Handles, int32(h)), append(m.Targets, number[n])
		}
	}
	return m
}

// Groups numbers the parts of the mirror that no edge joins, and returns the number of each candidate's.
func (m Mirror) Groups() []int32 {
	leaders := make([]int32, len(m.Nodes))
	for c := range leaders {
		leaders[c] = int32(c)
	}
	leader := func(c int32) int32 {
		for ; leaders[c] != c; c = leaders[c] {
			leaders[c] = leaders[leaders[c]]
		}
		return c
	}
	for c := range int32(len(m.Nodes)) {
		for _, to := range m.Edges[m.Starts[c]:m.Starts[c+1]] {
			a, b := leader(c), leader(to)
			leaders[max(a, b)] = min(a, b)
		}
	}
	of, count := make([]int32, len(leaders)), int32(0)
	for c := range int32(len(of)) {
		if first := leader(c); first == c {
			of[c], count = count, count+1
		} else {
			of[c] = of[first]
		}
	}
	return of
}

// Dead tells for each node whether neither a root nor a surviving handle reaches it.
func (g *Graph) Dead(deadHandles []int32) []bool {
	gone := make([]bool, len(g.Handles))
	for _, h := range deadHandles {
		gone[h] = true
	}
	marked := make([]bool, len(g.Objects))
	for h, n := range g.Handles {
		if n != NoNode && !gone[h] {
			marked[n] = true
		}
	}
	g.spread(marked, g.rooted)
	for n := range marked {
		marked[n] = !marked[n] && !g.rooted[n]
	}
	return marked
}
