package core

// #include "core.h"
import "C"

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/gojpy/gojpy/internal/cycles"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

const cyclePassClass = "org.jpy.CyclePass"

var (
	passBegin  = later{class: cyclePassClass, name: "begin", signature: "(I)[J"}
	passMirror = later{class: cyclePassClass, name: "mirror", signature: "([I[I[I[I[I[" + objectType + ")V"}
	passLoosen = later{class: cyclePassClass, name: "loosen", signature: "()V"}
	passJudge  = later{class: cyclePassClass, name: "judge", signature: "([" + objectType + ")[I"}
	passTrace  = later{class: cyclePassClass, name: "trace", signature: "(" + objectType + "J)J"}
	passClose  = later{class: cyclePassClass, name: "closeDead", signature: "()[J"}
	passEnd    = later{class: cyclePassClass, name: "end", signature: "()V"}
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
	collections int
}

func (r *round) ask(l *later, args ...jni.Value) (jni.Value, error) {
	value, ok := l.call(r.Env, args...)
	if !ok {
		return 0, fmt.Errorf("the JVM could not take part: %w", takeError(r.Env))
	}
	return value, nil
}

// pointers copies a Java long[], and deletes the reference.
func (s scope) pointers(array jni.Ref) []uintptr {
	defer s.DeleteLocalRef(array)
	pointers := make([]uintptr, s.ArrayLength(array))
	s.GetRegion('J', array, 0, len(pointers), unsafe.Pointer(unsafe.SliceData(pointers)))
	return pointers
}

func (r *round) object(n cycles.Node) cpy.Ptr { return cpy.Ptr(r.graph.Objects[n]) }

// walk reads Python's half.
func (r *round) walk(roots []cpy.Ptr) error {
	handles, err := r.ask(&passBegin, jni.Value(r.number))
	if err != nil {
		return err
	}
	inspector := cpy.NewInspector(r.jtype)
	defer inspector.Close()
	stops := unsafe.Slice((*uintptr)(unsafe.Pointer(unsafe.SliceData(roots))), len(roots))
	r.graph = cycles.Walk(r.pointers(handles.Ref()), stops, func(object uintptr) cycles.Facts {
		references, wrapper, referents := inspector.Inspect(cpy.Ptr(object))
		wrapper = wrapper && cpy.Body[C.core_wrapper](cpy.Ptr(object)).ref != 0
		return cycles.Facts{References: references, Wrapper: wrapper, Referents: referents}
	})
	return nil
}

// guardianWorks is set once a trial without candidates has kept its box. Only a pass's owner uses it.
var guardianWorks bool

// judge lets Java's collector find the dead handles.
func (r *round) judge(m cycles.Mirror) error {
	if !guardianWorks {
		if _, err := r.collect(cycles.Mirror{Starts: []int32{0}}); err != nil {
			return err
		}
		guardianWorks = true
	}
	var err error
	if r.deadHandles, err = r.collect(m); err == nil {
		r.dead = r.graph.Dead(r.deadHandles)
	}
	return err
}

// collect runs a collection in which the candidates' wrappers pin nothing, and their mirror does.
func (r *round) collect(m cycles.Mirror) (deadHandles []int32, err error) {
	wrappers := make([]*C.core_wrapper, len(m.Wrappers))
	for i, candidate := range m.Wrappers {
		wrappers[i] = cpy.Body[C.core_wrapper](r.object(m.Nodes[candidate]))
	}
	weak, err := r.buildMirror(m, wrappers)
	if err != nil {
		return nil, err
	}
	defer r.DeleteWeakGlobalRef(weak)
	for _, wrapper := range wrappers {
		r.DeleteGlobalRef(jni.Ref(wrapper.ref))
		wrapper.ref = 0
	}
	if _, err = r.ask(&passLoosen); err == nil && C.core_force_collection() == 0 {
		r.collections++
	}
	box := r.NewLocalRef(weak)
	if box == 0 {
		return nil, errNoFinalisation
	}
	defer r.DeleteLocalRef(box)
	for i, wrapper := range wrappers {
		wrapper.ref = C.core_global_item(C.uintptr_t(r.Env), C.uintptr_t(box), C.int(i))
	}
	verdict, failure := r.ask(&passJudge, jni.Value(box))
	switch err = errors.Join(err, failure); {
	case err != nil:
		return nil, err
	case verdict == 0:
		return nil, errNoCollection
	}
	return r.ints(verdict.Ref()), nil
}

// buildMirror returns a weak reference to the box, which only the guardian then holds.
func (r *round) buildMirror(m cycles.Mirror, wrappers []*C.core_wrapper) (jni.Ref, error) {
	full := func() (jni.Ref, error) {
		return 0, fmt.Errorf("the Java heap has no room for the mirror: %w", takeError(r.Env))
	}
	if !r.PushLocalFrame(localRoom) {
		return full()
	}
	defer r.PopLocalFrame(0)
	var args []jni.Value
	for _, numbers := range [][]int32{m.Starts, m.Edges, m.Wrappers, m.Handles, m.Targets} {
		array := r.NewArray('I', len(numbers))
		if array == 0 {
			return full()
		}
		r.SetRegion('I', array, 0, len(numbers), unsafe.Pointer(unsafe.SliceData(numbers)))
		args = append(args, jni.Value(array))
	}
	object := loadClass(r.Env, objectID)
	if object == nil {
		return full()
	}
	box := r.NewObjectArray(object.ref, len(wrappers)+1)
	if box == 0 {
		return full()
	}
	for i, wrapper := range wrappers {
		r.SetElement(box, i, jni.Ref(wrapper.ref))
	}
	weak := r.NewWeakGlobalRef(box)
	if weak == 0 {
		return full()
	}
	_, err := r.ask(&passMirror, append(args, jni.Value(box))...)
	if err != nil {
		r.DeleteWeakGlobalRef(weak)
	}
	return weak, err
}

// peek takes a Field and an array, and replaces each object by the value of that field.
func (r request) peek() {
	reflected, _ := r.env.GetElement(r.argument, 0)
	objects, _ := r.env.GetElement(r.argument, 1)
	if field := r.env.FromReflectedField(reflected); field != 0 {
		C.core_peek(C.uintptr_t(r.env), C.uintptr_t(objects), C.uintptr_t(field))
	}
}
