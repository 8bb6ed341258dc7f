package cyclepass

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup"
	"github.com/gojpy/gojpy/internal/cycles"
	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

const (
	sliceTime   = 2 * time.Millisecond // from which a slice takes no further handle
	firstBudget = 512                  // the references looked at for one handle, the first time
	lastBudget  = 1 << 17              // and once it has been tried again and again
	// A listing of the heap hands out objects without a barrier, so no slice runs for this long after one begins.
	listingRest = 100 * time.Millisecond
)

func lasting(name, signature string) interop.Static {
	return interop.Static{Class: "org.jpy.Mirrors", Name: name, Signature: signature}
}

var (
	roundBegin   = lasting("begin", "(IZ)[J")
	roundEnd     = lasting("end", "()V")
	sliceClaim   = lasting("claim", "(I)I")
	sliceHang    = lasting("hang", "([I[I[I[I[I[I[J["+jni.ObjectType+")V")
	sliceDismiss = lasting("dismiss", "([I)V")
	undoAll      = lasting("undoAll", "()V")
)

// plainTypes are the compiled types whose instances only counted references lead to. An extension may
// find its own through a borrowed pointer, and CPython finds weak references so.
var plainTypes = strings.Fields(`object dict list tuple set frozenset function cell method builtin_function_or_method method-wrapper
	functools.partial collections.deque collections.OrderedDict collections.defaultdict types.SimpleNamespace traceback frame`)

// tour is one round of slices, over the handles that were there when it began.
type tour struct {
	*Collector
	run      uint32
	pointers []uintptr // by handle
	// The handles of one object form a chain from first, through next. Both count from one.
	first map[uintptr]int32
	next  []int32
	at    int
	found cleanup.Mirrored
}

// Mirror gives lasting mirrors to the handles that are due, or to all. The caller does not hold the GIL. Each slice
// is passed to stop, which runs it with the GIL and returns false to end the round.
func (c *Collector) Mirror(all bool, stop func(slice func()) bool) cleanup.Mirrored {
	t := &tour{Collector: c, run: cpy.Run()}
	if !cpy.CanStopOthers() || !c.touring.TryLock() {
		return t.found
	}
	defer c.touring.Unlock()
	_ = c.border.InJava(func(env jni.Env) bool { // without a JVM, or room in it, there are no mirrors
		pointers, ok := c.border.CallStatic(env, roundBegin, jni.Value(t.run), jni.Bool(all))
		if !ok {
			return false
		}
		t.pointers = jni.TakeArray[uintptr](env, 'J', pointers.Ref())
		t.first, t.next = make(map[uintptr]int32, len(t.pointers)), make([]int32, len(t.pointers))
		for i, pointer := range t.pointers {
			t.next[i], t.first[pointer] = t.first[pointer], int32(i+1)
		}
		var err error
		for t.at < len(t.pointers) && err == nil && stop(func() { err = c.exclusively(0, t.slice) }) {
		}
		_, ok = c.border.CallStatic(env, roundEnd)
		return ok
	})
	if t.found.Marked > 0 {
		c.passes.Add(1)
	}
	return t.found
}

func (t *tour) slice(s scope) (err error) {
	if cpy.Run() != t.run {
		return cpy.ErrStale
	}
	if t.watchedRun != t.run {
		// It stays out of programs that never get this far, since any audit hook slows id() and the like.
		if cpy.BeforeListings(t.beforeListing); cpy.Failed() {
			cpy.ClearError()
			return errors.New("an audit hook forbids ours")
		}
		t.watchedRun = t.run
	}
	sample := interp.Support().Attr("Sample")
	defer sample.Release()
	cpy.StopOthers(func() {
		if until := t.restUntil.Load(); until != nil && time.Now().Before(*until) {
			err = errors.New("the heap is being listed")
			return
		}
		w := &slicer{round: round{scope: s}, tour: t, sample: sample, kinds: map[cpy.Ptr]kind{}}
		err = w.run()
	})
	return err
}

func (c *Collector) beforeListing() {
	// A slice that waits to stop this thread does so only once the listing begins.
	_ = c.undoMirrors() // the wrappers then make themselves strong as they are used
	c.restUntil.Store(new(time.Now().Add(listingRest)))
}

// undoMirrors needs the GIL.
func (c *Collector) undoMirrors() error {
	if c.border.WeakWrappers() == 0 {
		return nil
	}
	return c.border.InJava(func(env jni.Env) bool {
		c.border.TightenAll(env) // even those whose handles have ended
		_, ok := c.border.CallStatic(env, undoAll)
		return ok
	})
}

// kind says how a slice treats the instances of a type.
type kind int

const (
	plain   kind = iota + 1
	foreign      // it is walked, to learn whether an eager pass would help, but it is a root
	opaque       // a class or a module, which leads to the whole program
)

// slicer is one slice: a small, complete look at what some handles reach. Python is stopped throughout.
type slicer struct {
	round
	tour      *tour
	inspector cpy.Inspector
	sample    cpy.Ptr
	kinds     map[cpy.Ptr]kind
	claimed   []int32   // the tour's number for each handle of the graph
	roots     []uintptr // the objects that Python can get at without a handle
	err       error
}

func (w *slicer) run() error {
	w.inspector, w.graph = cpy.NewInspector(w.border.WrapperType()), cycles.Begin(nil)
	defer w.inspector.Close()
	for t, began := w.tour, time.Now(); t.at < len(t.pointers) && w.err == nil && time.Since(began) < sliceTime; t.at++ {
		if looks := w.claim(t.pointers[t.at]); looks >= 0 {
			budget := min(firstBudget<<(2*looks), lastBudget)
			w.inspector.Limit(budget)
			// A mirror of the first part would keep the handle from getting a longer look.
			if w.graph.Expand(w.inspect); w.inspector.Left() < 0 && budget < lastBudget {
				w.roots = append(w.roots, t.pointers[t.at])
			}
		}
	}
	w.graph.Expand(w.inspect)
	m := w.graph.End().Mirror()
	hopeful := len(m.Handles)
	if hopeful > 0 && len(w.roots) > 0 {
		nodes := make([]cycles.Node, len(w.roots))
		for i, root := range w.roots {
			nodes[i] = w.graph.Find(root)
		}
		w.graph.Root(nodes)
		m = w.graph.Mirror()
	}
	if w.err == nil && len(m.Handles) > 0 {
		w.err = w.hang(m)
	}
	if w.err == nil {
		w.tour.found.Marked, w.tour.found.Blocked = w.tour.found.Marked+len(m.Handles), w.tour.found.Blocked+hopeful-len(m.Handles)
	}
	// If this fails too, the barrier unmarks them.
	if claimed := jni.NewArrayOf(w.Env, 'I', w.claimed); claimed != 0 {
		_, err := w.ask(sliceDismiss, jni.Value(claimed))
		return errors.Join(w.err, err)
	}
	return w.TakeError()
}

// claim takes the handles of an object into the slice, and returns how often they were looked at before, or -1.
// A handle that is claimed is open, so its pointer is good for as long as Python is stopped.
func (w *slicer) claim(object uintptr) (looks int) {
	t := w.tour
	looks = -1
	for n := t.first[object]; n > 0 && w.err == nil; n = t.next[n-1] {
		var answer jni.Value
		if answer, w.err = w.ask(sliceClaim, jni.Value(n-1)); w.err == nil && int32(answer) >= 0 {
			looks, w.claimed = max(looks, int(int32(answer))), append(w.claimed, n-1)
			w.graph.AddHandle(object)
		}
	}
	delete(t.first, object)
	return looks
}

func (w *slicer) inspect(object uintptr) cycles.Facts {
	p := cpy.Ptr(object)
	kind := w.kindOf(p)
	if kind == opaque || w.inspector.Left() < 0 {
		return cycles.Facts{Unseen: true}
	}
	w.claim(object)
	references, wrapper, referents := w.inspector.Inspect(p)
	if kind == foreign || w.inspector.Watched() || wrapper && interop.HasCopies(p) {
		w.roots = append(w.roots, object)
	}
	return cycles.Facts{References: references, Wrapper: wrapper && *interop.RefOf(p) != 0, Referents: referents}
}

func (w *slicer) kindOf(p cpy.Ptr) kind {
	known := w.kinds[p.Type()]
	if known != 0 {
		return known
	}
	switch base := p.Type().CompiledBase(w.sample); {
	case p.Is(cpy.TypeType) || p.Is(cpy.ModuleType):
		known = opaque
	case p.Is(w.border.WrapperType()) || base.IsBuiltInException() || slices.Contains(plainTypes, base.Name()):
		known = plain
	default:
		known = foreign
	}
	w.kinds[p.Type()] = known
	return known
}

// hang builds the mirror in Java, and only then lets go of the wrappers' objects.
func (w *slicer) hang(m cycles.Mirror) error {
	for i, handle := range m.Handles {
		m.Handles[i] = w.claimed[handle]
	}
	wrappers := w.wrappersOf(m)
	args := w.arrays(m.Starts, m.Edges, m.Wrappers, m.Handles, m.Targets, m.Groups())
	if args == nil {
		return w.TakeError()
	}
	addresses := jni.NewArrayOf(w.Env, 'J', wrappers)
	if addresses == 0 {
		return w.TakeError()
	}
	box := w.box(wrappers)
	if box == 0 {
		return w.TakeError()
	}
	if _, err := w.ask(sliceHang, append(args, jni.Value(addresses), jni.Value(box))...); err != nil {
		return err
	}
	for _, wrapper := range wrappers {
		w.border.Loosen(w.Env, wrapper)
	}
	return nil
}
