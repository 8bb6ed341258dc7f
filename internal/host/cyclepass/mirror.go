package cyclepass

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/gojpy/gojpy/internal/cycles"
	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

func step(name, signature string) interop.Static {
	return interop.Static{Class: "org.jpy.CyclePass", Name: name, Signature: signature}
}

var (
	passBegin  = step("begin", "(I)[J")
	passMirror = step("mirror", "([I[I[I[I[I["+jni.ObjectType+"Z)V")
	passLoosen = step("loosen", "()V")
	passJudge  = step("judge", "(["+jni.ObjectType+")[I")
	passTrace  = step("trace", "("+jni.ObjectType+"J)J")
	passClose  = step("closeDead", "()[J")
	passEnd    = step("end", "()V")
)

var (
	errNoFinalisation = errors.New("the JVM runs no finalizers, which a pass needs (remove --finalization=disabled)")
	errNoCollection   = errors.New("the JVM's collector ignored the request to collect")
)

// round is one look at both heaps. Python is stopped throughout, so Java's exceptions become Go errors.
type round struct {
	scope
	graph       *cycles.Graph
	deadHandles []int32
	dead        []bool // by node
	forced      int    // collections
}

func (r *round) ask(method interop.Static, args ...jni.Value) (jni.Value, error) {
	value, ok := r.border.CallStatic(r.Env, method, args...)
	if !ok {
		return 0, fmt.Errorf("the JVM could not take part: %w", r.TakeError())
	}
	return value, nil
}

func (r *round) object(n cycles.Node) cpy.Ptr { return cpy.Ptr(r.graph.Objects[n]) }

// walk reads Python's half.
func (r *round) walk(roots []cpy.Ptr) error {
	handles, err := r.ask(passBegin, jni.Value(cpy.Run()))
	if err != nil {
		return err
	}
	inspector := cpy.NewInspector(r.border.WrapperType())
	defer inspector.Close()
	stops := unsafe.Slice((*uintptr)(unsafe.Pointer(unsafe.SliceData(roots))), len(roots))
	r.graph = cycles.Walk(jni.TakeArray[uintptr](r.Env, 'J', handles.Ref()), stops, func(object uintptr) cycles.Facts {
		references, wrapper, referents := inspector.Inspect(cpy.Ptr(object))
		wrapper = wrapper && *interop.RefOf(cpy.Ptr(object)) != 0
		return cycles.Facts{References: references, Wrapper: wrapper, Referents: referents}
	})
	return nil
}

// judge lets Java's collector find the dead handles.
func (r *round) judge(m cycles.Mirror) error {
	if !r.guardianWorks {
		if _, err := r.collect(cycles.Mirror{Starts: []int32{0}}); err != nil {
			return err
		}
		r.guardianWorks = true
	}
	var err error
	if r.deadHandles, err = r.collect(m); err == nil {
		r.dead = r.graph.Dead(r.deadHandles)
	}
	return err
}

// collect runs a collection in which the candidates' wrappers pin nothing, and their mirror does.
func (r *round) collect(m cycles.Mirror) (deadHandles []int32, err error) {
	wrappers := r.wrappersOf(m)
	weak, err := r.buildMirror(m, wrappers)
	if err != nil {
		return nil, err
	}
	defer r.DeleteWeakGlobalRef(weak)
	for _, wrapper := range wrappers {
		r.DeleteGlobalRef(*interop.RefOf(wrapper))
		*interop.RefOf(wrapper) = 0
	}
	if _, err = r.ask(passLoosen); err == nil && r.ForceCollection() {
		r.forced++
	}
	box := r.NewLocalRef(weak)
	if box == 0 {
		return nil, errNoFinalisation
	}
	defer r.DeleteLocalRef(box)
	for i, wrapper := range wrappers {
		*interop.RefOf(wrapper) = r.GlobalElement(box, i)
	}
	verdict, failure := r.ask(passJudge, jni.Value(box))
	switch err = errors.Join(err, failure); {
	case err != nil:
		return nil, err
	case verdict == 0:
		return nil, errNoCollection
	}
	return jni.TakeArray[int32](r.Env, 'I', verdict.Ref()), nil
}

// buildMirror returns a weak reference to the box, which only the guardian then holds.
func (r *round) buildMirror(m cycles.Mirror, wrappers []cpy.Ptr) (jni.Ref, error) {
	full := func() (jni.Ref, error) {
		return 0, fmt.Errorf("the Java heap has no room for the mirror: %w", r.TakeError())
	}
	if !r.PushLocalFrame(16) {
		return full()
	}
	defer r.PopLocalFrame(0)
	args := r.arrays(m.Starts, m.Edges, m.Wrappers, m.Handles, m.Targets)
	if args == nil {
		return full()
	}
	box := r.box(wrappers)
	if box == 0 {
		return full()
	}
	weak := r.NewWeakGlobalRef(box)
	if weak == 0 {
		return full()
	}
	_, err := r.ask(passMirror, append(args, jni.Value(box), jni.Bool(!r.java.Concurrent()))...)
	if err != nil {
		r.DeleteWeakGlobalRef(weak)
	}
	return weak, err
}

func (r *round) wrappersOf(m cycles.Mirror) []cpy.Ptr {
	wrappers := make([]cpy.Ptr, len(m.Wrappers))
	for i, candidate := range m.Wrappers {
		wrappers[i] = r.object(m.Nodes[candidate])
	}
	return wrappers
}

// arrays makes an int[] of each. If it fails, a Java exception is pending.
func (r *round) arrays(lists ...[]int32) (arrays []jni.Value) {
	for _, numbers := range lists {
		array := jni.NewArrayOf(r.Env, 'I', numbers)
		if array == 0 {
			return nil
		}
		arrays = append(arrays, jni.Value(array))
	}
	return arrays
}

// box makes an Object[] of the wrappers' objects, and one free place. If it fails, a Java exception is pending.
func (r *round) box(wrappers []cpy.Ptr) (box jni.Ref) {
	if object := r.FindClass("java/lang/Object"); object != 0 {
		box = r.NewObjectArray(object, len(wrappers)+1)
	}
	for i := 0; box != 0 && i < len(wrappers); i++ {
		r.SetElement(box, i, *interop.RefOf(wrappers[i]))
	}
	return box
}

// The rest makes a round the leaks.Heap.

func (r *round) TypeName(n cycles.Node) string { return r.object(n).TypeName() }

func (r *round) Attribute(instance, next cycles.Node) (through, isDict bool) {
	through = r.object(instance).HasInstanceDict() && r.object(next) != r.object(instance).Type()
	return through, through && r.object(next).Type() == cpy.DictType
}

func (r *round) Trace(wrapper, start cycles.Node) string {
	end, _ := r.ask(passTrace, jni.Value(*interop.RefOf(r.object(wrapper))), jni.Value(r.object(start))) // a failure finds nothing
	if end == 0 {
		return ""
	}
	return cpy.Ptr(end).TypeName()
}
