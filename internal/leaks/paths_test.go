package leaks

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// model builds a Graph, and names its parts. Every object takes 800 bytes.
type model struct {
	Graph
	types  [2][]string
	fields map[[2]Node]string
}

func newModel() *model {
	m := &model{fields: map[[2]Node]string{}}
	for side := range m.Heaps {
		m.Heaps[side].Edges = []Edge{{}}
		m.add(Side(side), "")
	}
	return m
}

func (m *model) add(side Side, typeName string) Node {
	m.Heaps[side].Objects, m.types[side] = append(m.Heaps[side].Objects, Object{Words: 100}), append(m.types[side], typeName)
	return side.Node(int32(len(m.types[side]) - 1))
}

func (m *model) root(rank Rank, name string, n Node) Node {
	m.Starts = append(m.Starts, Start{Node: n, Rank: rank, Name: func() string { return name }})
	return n
}

func (m *model) link(from Node, field string, to Node) Node {
	heap := &m.Heaps[from.Side()]
	heap.Edges = append(heap.Edges, Edge{To: to.Index(), Next: m.Object(from).Edges})
	m.Object(from).Edges, m.fields[[2]Node{from, to}] = int32(len(heap.Edges)-1), field
	return to
}

// hold gives an object a field with a handle or wrapper for a new one across the border.
func (m *model) hold(from Node, field, typeName string) Node {
	to := m.add(1-from.Side(), typeName)
	m.Cross(Crossing{From: m.link(from, field, m.add(from.Side(), "holder")), To: to, Counted: true})
	return to
}

type modelSide struct {
	*model
	Side
}

func (m modelSide) Type(object int32) string { return m.types[m.Side][object] }

func (m modelSide) Steps(_, parent int32, children []int32) (steps []Step) {
	for _, child := range children {
		step := Step{Text: m.fields[[2]Node{m.Node(parent), m.Node(child)}]}
		if step.Text[0] == '.' {
			step.Owner = m.Type(parent)
		}
		steps = append(steps, step)
	}
	return steps
}

func (m *model) roots() []Root {
	return m.Search().Roots([2]Namer{modelSide{m, InPython}, modelSide{m, InJava}})
}

func TestSharedObjectsCountOnceAndWhatTheProgramHoldsAnywayNotAtAll(t *testing.T) {
	m := newModel()
	carts, shared := m.root(Named, "static OPEN", m.add(InJava, "Map")), m.add(InPython, "buffer")
	module := m.root(Named, "global m", m.add(InPython, "dict"))
	for range 3 {
		frame := m.hold(m.link(m.link(carts, Item, m.add(InJava, "Entry")), Item, m.add(InJava, "Cart")), ".frame", "numpy.ndarray")
		m.link(frame, ".base", shared)
		m.link(frame, ".module", module)
	}
	assert.Equal(t, []Root{{
		Held: Python, Type: "numpy.ndarray", Count: 3, Bytes: 4*800 + 3*crossingSize, Path: "static OPEN[…].frame ⇒ ndarray",
	}}, m.roots())
}

func TestAPathAcrossTheBorderBeatsAnUnknownRootAndNoneLeadsThroughAThread(t *testing.T) {
	m := newModel()
	thread := m.root(Thread, "thread Worker", m.add(InJava, "Worker"))
	m.link(m.root(Named, "static POOL", m.add(InJava, "Pool")), ".thread", thread)
	m.hold(m.root(Unknown, "compiled code", m.hold(thread, ".job", "Job")), ".out", "Stream")
	roots := m.roots()
	require.Len(t, roots, 2)
	assert.Equal(t, []string{"thread Worker.job ⇒ Job", "thread Worker.job ⇒ Job.out ⇒ Stream"}, []string{roots[0].Path, roots[1].Path})
}

func TestLongChainsMakeFewShortPaths(t *testing.T) {
	for name, next := range map[string]func(m *model, n Node, i int) Node{
		"linked":      func(m *model, n Node, _ int) Node { return m.link(n, ".next", m.add(n.Side(), "Link")) },
		"alternating": func(m *model, n Node, _ int) Node { return m.hold(n, ".peer", "Link") },
		"all unlike":  func(m *model, n Node, i int) Node { return m.link(n, fmt.Sprint(".f", i), m.add(n.Side(), "Link")) },
	} {
		m := newModel()
		n := m.root(Named, "static HEAD", m.add(InJava, "Link"))
		for i := range 20_000 {
			m.hold(n, ".value", "Value")
			n = next(m, n, i)
		}
		roots, values := m.roots(), 0
		assert.LessOrEqual(t, len(roots), 2*mostSteps, name)
		for _, root := range roots {
			if assert.Less(t, len(root.Path), 200, name); root.Type == "Value" {
				values += root.Count
			}
		}
		assert.Equal(t, 20_000, values, name)
	}
}

func TestEveryCrossingThatARootReachesIsInExactlyOneGroup(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, next := newModel(), map[Node][]Node{}
		var nodes, due []Node
		for range 30 {
			nodes = append(nodes, m.add(Side(rapid.IntRange(0, 1).Draw(t, "side")), rapid.SampledFrom([]string{"A", "B"}).Draw(t, "type")))
		}
		node := rapid.SampledFrom(nodes)
		for range rapid.IntRange(0, 70).Draw(t, "edges") {
			switch from, to := node.Draw(t, "from"), node.Draw(t, "to"); {
			case from.Side() == to.Side():
				next[from] = append(next[from], m.link(from, rapid.SampledFrom([]string{".a", ".b", Item}).Draw(t, "field"), to))
			case m.Object(from).Crossing == 0:
				m.Cross(Crossing{From: from, To: to, Counted: true})
				next[from] = append(next[from], to)
			}
		}
		for range 3 {
			due = append(due, m.root(Rank(rapid.IntRange(0, int(Unknown)).Draw(t, "rank")), "root", node.Draw(t, "root")))
		}
		want, got := 0, 0
		for seen := map[Node]bool{}; len(due) > 0; due = due[1:] {
			if n := due[0]; !seen[n] {
				seen[n], due, want = true, append(due, next[n]...), want+min(1, int(m.Object(n).Crossing))
			}
		}
		for _, root := range m.roots() {
			got += root.Count
		}
		assert.Equal(t, want, got)
	})
}

func TestOnlyARootThatHadFewerIsGrowing(t *testing.T) {
	var history History
	history.Compare([]Root{{Path: "a", Count: 1}, {Path: "b", Count: 2}})
	roots := []Root{{Path: "a", Count: 2}, {Path: "b", Count: 2}, {Path: "c", Count: 9}}
	history.Compare(roots)
	assert.Equal(t, []bool{true, false, false}, []bool{roots[0].Growing, roots[1].Growing, roots[2].Growing})
}

func TestPrintableEscapesOnlyWhatIsNotText(t *testing.T) {
	assert.Equal(t, `größe "猫" \x1b[2J\r\n\u009b\u202e\xff\x7f`, Printable("größe \"猫\" \x1b[2J\r\n\u009b\u202e\xff\x7f"))
}
