package cycles

import "slices"

// TowardWrappers gives, for each dead node, the next on a shortest way to a dead wrapper. A
// wrapper gets itself, and a node with no such way NoNode.
func (g *Graph) TowardWrappers(dead []bool) []Node {
	next := slices.Repeat([]Node{NoNode}, len(g.Objects))
	var queue []Node
	for n := range Node(len(next)) {
		if dead[n] && g.wrapper[n] {
			next[n], queue = n, append(queue, n)
		}
	}
	back := g.reversed()
	for ; len(queue) > 0; queue = queue[1:] {
		for _, n := range back.from(queue[0]) {
			if dead[n] && next[n] == NoNode {
				next[n], queue = queue[0], append(queue, n)
			}
		}
	}
	return next
}

// PathTo returns a shortest path of dead nodes from start to a wrapper that accept takes, or nil.
// It looks at no more than limit nodes.
func (g *Graph) PathTo(start Node, dead []bool, limit int, accept func(wrapper Node) bool) []Node {
	before := map[Node]Node{start: NoNode}
	for queue := []Node{start}; len(queue) > 0 && limit > 0; queue, limit = queue[1:], limit-1 {
		n := queue[0]
		if g.wrapper[n] && accept(n) {
			var path []Node
			for ; n != NoNode; n = before[n] {
				path = append(path, n)
			}
			slices.Reverse(path)
			return path
		}
		for _, to := range g.from(n) {
			if _, seen := before[to]; dead[to] && !seen {
				before[to], queue = n, append(queue, to)
			}
		}
	}
	return nil
}
