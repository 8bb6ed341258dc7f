package leaks

// Side names a heap.
type Side int32

// The two sides, as indices.
const (
	InPython Side = iota
	InJava
)

func (s Side) String() string { return [...]string{Python, Java}[s] }

// Node is an object of either heap. Zero is none.
type Node int32

// Node returns the object at an index of this side's heap.
func (s Side) Node(index int32) Node { return Node(index<<1) | Node(s) }

// Side returns the heap that the object lies in.
func (n Node) Side() Side { return Side(n & 1) }

// Index returns its place there.
func (n Node) Index() int32 { return int32(n >> 1) }

// Object is what a walk notes of one.
type Object struct {
	Edges    int32  // the first of its edges, or 0
	Type     int32  // the walk's own number for its type
	Words    uint32 // its size, in eights of bytes
	Crossing int32  // its place among the crossings plus one, or 0
}

// Edge is a reference within a heap.
type Edge struct {
	To    int32 // 0 if it keeps nothing alive
	Label int32 // the walk's own number for the field
	Next  int32 // the next edge of the same object, or 0
}

// Snapshot is the shape of a heap. The first object and the first edge are not used.
type Snapshot struct {
	Objects []Object
	Edges   []Edge
}

// Crossing is a handle or a wrapper: the reference by which an object of one heap keeps one of the other.
type Crossing struct {
	From, To Node
	Stack    string // as Census.Add takes it
	Counted  bool   // if not, paths merely pass through it
}

// Rank orders the roots. An object is put down to the first rank that reaches it.
type Rank int

// The ranks. Paths from the last are tried only after all that cross the border from the others.
const (
	Named   Rank = iota // the program's statics and globals
	Local               // its variables
	Thread              // what a thread holds otherwise
	Runtime             // the statics and variables of the JDK
	Unknown             // references that compiled code holds
)

// Start is a root.
type Start struct {
	Node Node
	Rank Rank
	// Name is asked only if a path starts here.
	Name func() string
	// Foreign says that the root belongs to Java or Python itself, so its name does not tell where the program went wrong.
	Foreign bool
}

// Graph is both heaps.
type Graph struct {
	Heaps     [2]Snapshot
	Starts    []Start
	crossings []Crossing
}

// Object returns what is known of a node.
func (g *Graph) Object(n Node) *Object { return &g.Heaps[n.Side()].Objects[n.Index()] }

// Cross adds a crossing. An object has at most one.
func (g *Graph) Cross(c Crossing) {
	g.crossings = append(g.crossings, c)
	g.Object(c.From).Crossing = int32(len(g.crossings))
}

// Tree holds, for each object that a root reaches, the shortest of the paths that cross the border least often.
type Tree struct {
	*Graph
	order   []Node     // parents come before their children
	parents [2][]Node  // for a root, minus one less its place among the starts
	keepers [2][]int32 // the last crossing on the path, as in Object.Crossing
	onPath  [2][]bool  // it leads to a counted crossing
	done    int        // how much of the order has been expanded
}

// Search takes time linear in the graph.
func (g *Graph) Search() *Tree {
	t := &Tree{Graph: g, order: make([]Node, 0, len(g.Heaps[0].Objects)+len(g.Heaps[1].Objects))}
	for side, heap := range g.Heaps {
		size := len(heap.Objects)
		t.parents[side], t.keepers[side], t.onPath[side] = make([]Node, size), make([]int32, size), make([]bool, size)
	}
	// Threads know each other, so a path through one would tell nothing. They wait for their own rank.
	for i, start := range g.Starts {
		if start.Rank == Thread {
			*t.parent(start.Node) = Node(-1 - i)
		}
	}
	var due []int32
	for rank := Named; rank <= Unknown; rank++ {
		for i, start := range g.Starts {
			if start.Rank != rank {
				continue
			}
			if *t.parent(start.Node) == Node(-1-i) {
				*t.parent(start.Node) = 0
			}
			t.reach(start.Node, Node(-1-i), 0)
		}
		for due = t.expand(due); rank >= Runtime && len(due) > 0; due = t.expand(nil) {
			for _, number := range due {
				t.reach(g.crossings[number-1].To, g.crossings[number-1].From, number)
			}
		}
	}
	for _, c := range g.crossings {
		for n := c.From; c.Counted && n > 0 && t.Reached(n) && !t.onPath[n.Side()][n.Index()]; n = *t.parent(n) {
			t.onPath[n.Side()][n.Index()] = true
		}
	}
	return t
}

func (t *Tree) parent(n Node) *Node { return &t.parents[n.Side()][n.Index()] }

// Reached reports whether any root leads to an object.
func (t *Tree) Reached(n Node) bool { return *t.parent(n) != 0 }

func (t *Tree) reach(n, parent Node, keeper int32) {
	if n.Index() != 0 && !t.Reached(n) {
		*t.parent(n), t.keepers[n.Side()][n.Index()] = parent, keeper
		t.order = append(t.order, n)
	}
}

// expand goes breadth first as far as it can without crossing, and adds the crossings that it meets to due.
func (t *Tree) expand(due []int32) []int32 {
	for ; t.done < len(t.order); t.done++ {
		n := t.order[t.done]
		object, edges, keeper := t.Object(n), t.Heaps[n.Side()].Edges, t.keepers[n.Side()][n.Index()]
		for e := object.Edges; e != 0; e = edges[e].Next {
			t.reach(n.Side().Node(edges[e].To), n, keeper)
		}
		if object.Crossing != 0 {
			due = append(due, object.Crossing)
		}
	}
	return due
}

// OnPath reports whether Roots will ask a Namer about an object, other than for its type.
func (t *Tree) OnPath(n Node) bool { return t.onPath[n.Side()][n.Index()] }

// Kept reports whether an object lives only through a crossing, so that Roots will use its size.
func (t *Tree) Kept(n Node) bool { return t.keepers[n.Side()][n.Index()] != 0 }
