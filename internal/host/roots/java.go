package roots

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/leaks"
)

// threadLocalValue is the label of an edge that has been moved from a thread's table to the ThreadLocal.
const threadLocalValue = -2

// javaHeap is Java's half of a search. An object's index is its number in the walk.
type javaHeap struct {
	*search
	walked  *jni.Walk // nil if Java has no part in it
	heap    *leaks.Snapshot
	owners  []int32 // the PyObject or buffer of each handle, by its place
	classes []*class
	methods map[jni.Method]int32 // to their classes
}

// class is what is known of one.
type class struct {
	name   string
	fields []jni.HeapField
}

func (j *javaHeap) close() {
	if j.walked != nil {
		j.walked.End()
	}
}

// walk stops the JVM, adds its heap to the graph, and joins that to Python's.
func (j *javaHeap) walk(python *pythonHeap) (err error) {
	j.heap = &j.graph.Heaps[leaks.InJava]
	if j.OwnedSince(j.since) == 0 && !slices.ContainsFunc(j.handles, func(h handle) bool { return h.place >= 0 }) &&
		!slices.ContainsFunc(python.wrappers, func(w wrapper) bool { return w.counted }) {
		return nil
	}
	if j.env == 0 {
		return jni.ErrNotRunning
	}
	if j.walked, err = j.env.BeginWalk(j.budget); err != nil {
		return err
	}
	j.classes, j.methods = make([]*class, len(j.walked.Signatures)), map[jni.Method]int32{}
	pins := map[int32]int{}
	for i, w := range python.wrappers {
		python.wrappers[i].target = j.walked.Number(w.ref)
	}
	j.addOwned(python)
	for _, w := range python.wrappers {
		pins[w.target]++
	}
	handles := j.part(0)
	j.owners = make([]int32, j.env.ArrayLength(handles))
	for i := range j.owners {
		element, _ := j.env.GetElement(handles, i)
		j.owners[i] = j.walked.Number(element)
		j.env.DeleteLocalRef(element)
	}
	objects, edges, roots, err := j.walked.Follow()
	if err != nil {
		return err
	}
	if !j.walked.Whole() {
		if j.brief {
			return errLarge
		}
		j.unseen("There was too little memory to walk all of Java's heap.")
	}
	// Both pairs of types have one layout, and a copy would double the memory.
	j.heap.Objects = unsafe.Slice((*leaks.Object)(unsafe.Pointer(unsafe.SliceData(objects))), len(objects))
	j.heap.Edges = unsafe.Slice((*leaks.Edge)(unsafe.Pointer(unsafe.SliceData(edges))), len(edges))

	for i, handle := range j.owners {
		j.owners[i] = j.edge(handle, "referent").To
	}
	j.cutWeakEdges()
	j.addStarts(roots[1:], pins)
	for _, h := range j.handles {
		if h.place >= 0 && j.owners[h.place] != 0 {
			j.graph.Cross(leaks.Crossing{From: leaks.InJava.Node(j.owners[h.place]), To: python.node(h.object), Stack: h.stack, Counted: h.counted})
		}
	}
	for _, w := range python.wrappers {
		if w.target != 0 {
			j.graph.Cross(leaks.Crossing{From: leaks.InPython.Node(w.index), To: leaks.InJava.Node(w.target), Stack: w.stack, Counted: w.counted})
		}
	}
	return nil
}

// measureBuffers adds the memory outside the heap to each direct buffer that owns some, and that a crossing keeps.
func (j *javaHeap) measureBuffers(tree *leaks.Tree) {
	if j.walked == nil {
		return
	}
	class := int32(slices.Index(j.walked.Signatures, "Ljava/nio/DirectByteBuffer;"))
	var capacities []int32
	for index, object := range j.heap.Objects {
		if object.Type != class || !tree.Kept(leaks.InJava.Node(int32(index))) || j.edge(int32(index), "cleaner").To == 0 {
			continue
		}
		if capacities == nil {
			capacities = j.walked.Ints(class, slices.IndexFunc(j.class(class).fields, func(f jni.HeapField) bool { return f.Name == "capacity" }))
		}
		j.heap.Objects[index].Words += uint32(capacities[index] / 8)
	}
}

func (j *javaHeap) class(number int32) *class {
	if j.classes[number] == nil {
		j.classes[number] = &class{className(j.walked.Signatures[number]), j.walked.Fields(number)}
	}
	return j.classes[number]
}

func (j *javaHeap) field(class, index int32) jni.HeapField {
	if fields := j.class(class).fields; index >= 0 && int(index) < len(fields) {
		return fields[index]
	}
	return jni.HeapField{Name: "<?>"}
}

// edge returns an object's edge for a field, or a spare one that leads nowhere.
func (j *javaHeap) edge(index int32, name string) *leaks.Edge {
	object := j.heap.Objects[index]
	for e := object.Edges; e != 0; e = j.heap.Edges[e].Next {
		if j.field(object.Type, j.heap.Edges[e].Label).Name == name {
			return &j.heap.Edges[e]
		}
	}
	return &j.heap.Edges[0]
}

// cutWeakEdges leaves a Reference nothing of its own fields but a soft referent, which keeps a handle until Java is short of
// memory. It also hangs the values of a ThreadLocal on that, since its field is what a reader knows it by.
func (j *javaHeap) cutWeakEdges() {
	number := func(name string) int32 {
		return int32(max(0, slices.Index(j.walked.Signatures, "Ljava/lang/"+name+";")))
	}
	reference, soft, entry := number("ref/Reference"), number("ref/SoftReference"), number("ThreadLocal$ThreadLocalMap$Entry")
	extends := func(base int32) []bool {
		is := make([]bool, len(j.classes))
		for class := int32(1); base != 0 && int(class) < len(is); class++ {
			is[class] = j.env.IsAssignableFrom(j.walked.Class(class), j.walked.Class(base))
		}
		return is
	}
	isReference, isSoft := extends(reference), extends(soft)
	for index := range j.heap.Objects {
		object := &j.heap.Objects[index]
		if !isReference[object.Type] {
			continue
		}
		key := j.edge(int32(index), "referent").To
		for link := &object.Edges; *link != 0; {
			at := *link
			edge := &j.heap.Edges[at]
			switch field := j.field(object.Type, edge.Label); {
			case object.Type == entry && field.Name == "value" && key != 0:
				*link, edge.Label = edge.Next, threadLocalValue
				edge.Next, j.heap.Objects[key].Edges = j.heap.Objects[key].Edges, at
			case field.Class == reference && (field.Name != "referent" || !isSoft[object.Type]):
				*link = edge.Next
			default:
				link = &edge.Next
			}
		}
	}
}

// addStarts takes the global references of wrappers, which pins counts, for no roots.
func (j *javaHeap) addStarts(roots []jni.HeapRoot, pins map[int32]int) {
	// A variable that is handed down the stack is best known by its outermost name.
	slices.SortStableFunc(roots, func(a, b jni.HeapRoot) int { return cmp.Compare(b.Depth, a.Depth) })
	unknown := func() string { return "<the JVM, or compiled code>" }
	for i := range roots {
		root := &roots[i]
		start := leaks.Start{Node: leaks.InJava.Node(root.Object), Rank: leaks.Unknown, Name: unknown}
		switch root.Kind {
		case jni.StaticRoot:
			start.Rank = j.rank(root.Class, leaks.Named)
			start.Name = func() string {
				return "static " + j.class(root.Class).name + "." + j.field(root.Class, root.Index).Name
			}
		case jni.LocalRoot:
			if _, known := j.methods[root.Method]; !known {
				j.methods[root.Method] = j.walked.MethodClass(root.Method)
			}
			start.Rank, start.Name = j.rank(j.methods[root.Method], leaks.Local), func() string { return j.local(root) }
		case jni.ThreadRoot:
			start.Rank, start.Name = leaks.Thread, func() string { return "thread " + j.Type(root.Object) }
		case jni.GlobalRoot:
			if pins[root.Object] > 0 {
				pins[root.Object]--
				continue
			}
			start.Name = func() string { return "<a jvm.Object in Go, or another JNI reference>" }
		}
		start.Foreign = start.Rank >= leaks.Runtime || start.Rank == leaks.Thread && ofTheJDK(j.Type(root.Object))
		j.graph.Starts = append(j.graph.Starts, start)
	}
}

func (j *javaHeap) rank(class int32, programs leaks.Rank) leaks.Rank {
	if ofTheJDK(className(j.walked.Signatures[class])) {
		return leaks.Runtime
	}
	return programs
}
