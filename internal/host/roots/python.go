package roots

import (
	"errors"
	"fmt"

	"github.com/gojpy/gojpy/internal/cycles"
	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// bytesPerObject is about what the walk and the search take for each of Python's.
const bytesPerObject = 180

type wrapper struct {
	index   int32
	ref     jni.Ref
	stack   string
	counted bool
	target  int32 // in Java's heap
}

// pythonHeap is Python's half of a search. An object's index is its node in the walk plus one.
type pythonHeap struct {
	*search
	namer    cpy.Ptr // a jpy._roots.Namer
	starts   cpy.Ptr
	tracked  cpy.Ptr // gc.get_objects()
	sample   cpy.Ptr
	walked   *cycles.Graph
	wrappers []wrapper

	kinds   map[cpy.Ptr]*kind // by type
	buffers []int32           // the kept objects that Python must be asked about
	owned   []cpy.Ptr         // until close
	unnamed bool
}

// localsOf gives jpy._roots the variables of a frame, whose names it has listed.
func localsOf(args []cpy.Ptr) cpy.Ptr {
	names, tuple := args[1].Items()
	defer tuple.Release()
	values := make([]cpy.Ptr, len(names))
	cpy.StopOthers(func() {
		for i, name := range names {
			values[i] = args[0].Local(i, name)
		}
	})
	return cpy.Tuple(values...)
}

func newPythonHeap(s *search) (*pythonHeap, error) {
	if !cpy.CanStopOthers() {
		return nil, errors.New("this free-threaded Python cannot stop its threads (use 3.14t or later)")
	}
	p := &pythonHeap{search: s, kinds: map[cpy.Ptr]*kind{}, sample: interp.Support().Attr("Sample")}
	module, gc := p.own(cpy.Import("jpy._roots")), cpy.Ptr(0)
	if module != 0 {
		gc = p.own(cpy.Import("gc"))
	}
	if p.own(p.sample); gc != 0 {
		p.namer = p.own(module.Call("Namer", cpy.Function(localsOf)))
	}
	if p.starts = p.own(p.namer.Call("starts")); p.starts != 0 {
		p.tracked = gc.Call("get_objects")
	}
	if p.tracked == 0 {
		defer p.close()
		return nil, fmt.Errorf("Python raised %s", p.own(cpy.TakeError()).TypeName())
	}
	return p, nil
}

func (p *pythonHeap) own(object cpy.Ptr) cpy.Ptr {
	p.owned = append(p.owned, object)
	return object
}

func (p *pythonHeap) close() { cpy.ReleaseAll(p.owned) }

// whileStopped runs f while no object can change or go. The list of all objects goes as it ends, since
// it may hold a tuple that another thread is still filling.
func (p *pythonHeap) whileStopped(f func()) {
	defer p.tracked.Release()
	cpy.StopOthers(func() { cpy.WithoutCollector(f) })
}

func (p *pythonHeap) object(index int32) cpy.Ptr { return cpy.Ptr(p.walked.Objects[index-1]) }

func (p *pythonHeap) node(object cpy.Ptr) leaks.Node {
	return leaks.InPython.Node(p.walked.Find(uintptr(object)) + 1)
}

// walk visits every object that can be found, and adds it to the graph.
func (p *pythonHeap) walk() error {
	inspector := cpy.NewInspector(p.border.WrapperType())
	defer inspector.Close()
	inspector.ListAll()
	p.walked = cycles.Begin(nil)
	p.walked.AddHandle(uintptr(p.starts))
	for _, h := range p.handles {
		p.walked.AddHandle(uintptr(h.object))
	}
	index, most := int32(0), p.budget/bytesPerObject
	inspect := func(address uintptr) cycles.Facts {
		if index++; int64(len(p.walked.Objects)) > most {
			return cycles.Facts{}
		}
		object := cpy.Ptr(address)
		references, isWrapper, referents := inspector.Inspect(object)
		if isWrapper {
			p.addWrapper(index, object)
		}
		if hidden := p.hiddenIn(object); hidden != 0 {
			referents = append(referents[:len(referents):len(referents)], uintptr(hidden))
		}
		return cycles.Facts{References: references, Referents: referents}
	}
	p.walked.Expand(inspect) // first, so that a walk which is cut short has seen what can be named
	p.walked.AddHandle(uintptr(p.tracked))
	p.walked.Expand(inspect)
	if int64(len(p.walked.Objects)) > most {
		if p.brief {
			return errLarge
		}
		p.unseen("There was too little memory to walk all of Python's heap.")
	}
	p.copyWalk()
	p.addStarts()
	return nil
}

func (p *pythonHeap) addWrapper(index int32, object cpy.Ptr) {
	if ref := *interop.RefOf(object); ref != 0 {
		n := p.noteOf(object)
		p.wrappers = append(p.wrappers, wrapper{index: index, ref: ref, stack: n.stack, counted: n.watch >= p.since && !p.constants[ref]})
	}
}

func (p *pythonHeap) copyWalk() {
	count, edges := int32(len(p.walked.Objects)), 1
	for n := range count {
		edges += len(p.walked.Referents(n))
	}
	heap := leaks.Snapshot{Objects: make([]leaks.Object, 1+count), Edges: make([]leaks.Edge, 1, edges)}
	for n := range count {
		object := &heap.Objects[n+1]
		for _, to := range p.walked.Referents(n) {
			heap.Edges = append(heap.Edges, leaks.Edge{To: to + 1, Next: object.Edges})
			object.Edges = int32(len(heap.Edges) - 1)
		}
		if p.walked.HeldElsewhere(n) {
			class := p.object(n + 1).Type()
			p.graph.Starts = append(p.graph.Starts, leaks.Start{Node: leaks.InPython.Node(n + 1), Rank: leaks.Unknown, Name: p.kindOf(class).held, Foreign: true})
		}
	}
	p.graph.Heaps[leaks.InPython] = heap
}

func (p *pythonHeap) addStarts() {
	starts, tuple := p.starts.Items()
	defer tuple.Release()
	for i := 0; i+3 < len(starts); i += 4 {
		name, _ := starts[i].Text()
		rank := leaks.Local
		if starts[i+1] == cpy.True {
			rank = leaks.Named
		}
		p.graph.Starts = append(p.graph.Starts, leaks.Start{
			Node: p.node(starts[i+3]), Rank: rank, Name: func() string { return name }, Foreign: starts[i+2] == cpy.True,
		})
	}
	for _, h := range p.handles {
		if h.place < 0 {
			from := p.inGo(func() string { return "a py.Object in Go" })
			p.graph.Cross(leaks.Crossing{From: from, To: p.node(h.object), Stack: h.stack, Counted: h.counted})
		}
	}
}

// inGo adds a root without edges. It stands for an object in Go's heap, which cannot be walked.
func (p *pythonHeap) inGo(name func() string) leaks.Node {
	heap := &p.graph.Heaps[leaks.InPython]
	heap.Objects = append(heap.Objects, leaks.Object{})
	node := leaks.InPython.Node(int32(len(heap.Objects) - 1))
	p.graph.Starts = append(p.graph.Starts, leaks.Start{Node: node, Rank: leaks.Local, Name: name})
	return node
}

// keep measures what the crossings retain, and takes a reference to what will be looked at once Python runs again.
func (p *pythonHeap) keep(tree *leaks.Tree) {
	for index := int32(1); int(index) <= len(p.walked.Objects); index++ {
		n, object := leaks.InPython.Node(index), p.object(index)
		if tree.OnPath(n) {
			p.own(object.Retain())
		}
		if tree.Kept(n) {
			p.measure(index, object)
		}
	}
}

func (p *pythonHeap) Type(index int32) string { return p.object(index).TypeName() }

func (p *pythonHeap) Steps(holder, parent int32, children []int32) []leaks.Step {
	above, objects := cpy.None, make([]cpy.Ptr, len(children))
	if holder != 0 && int(holder) <= len(p.walked.Objects) {
		above = p.object(holder)
	}
	for i, child := range children {
		objects[i] = p.object(child).Retain()
	}
	answer := p.namer.Call("steps", above.Retain(), p.object(parent).Retain(), cpy.Tuple(objects...))
	defer answer.Release()
	texts, tuple := answer.Items()
	defer tuple.Release()
	steps := make([]leaks.Step, len(children))
	if len(texts) != 2+len(steps) {
		if failure := p.own(cpy.TakeError()); !p.unnamed && failure != 0 {
			p.unnamed = true
			p.unseen("Some steps in Python have no name, since looking for it raised %s.", failure.TypeName())
		}
		for i := range steps {
			steps[i].Text = ".<?>"
		}
		return steps
	}
	owner, _ := texts[0].Text()
	whose, _ := texts[1].Text()
	for i, text := range texts[2:] {
		if i > 0 && text == texts[i+1] {
			steps[i] = steps[i-1]
		} else if steps[i].Text, _ = text.Text(); steps[i].Text != leaks.Item {
			steps[i].Owner, steps[i].Whose = owner, whose
		}
	}
	return steps
}
