package jni

// #include <stdlib.h>
// #include "glue.h"
import "C"

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"
)

// Walk is one look at Java's heap, on one thread. It numbers the objects from 1, the classes first.
type Walk struct {
	env Env
	c   *C.gojni_walk
	// Signatures has each class's descriptor, by its number.
	Signatures []string
}

// HeapObject is an object that a Walk has met. Small arrays of primitives, and boxes, only add to the size of what refers to them.
type HeapObject struct {
	Edges, Class int32
	Words        uint32
	Spare        int32
}

// HeapEdge is one of an object's references, weak ones too. Field is an index for Walk.Fields, or -1 in an array.
type HeapEdge struct{ To, Field, Next int32 }

// HeapRoot is a reference that no instance holds.
type HeapRoot struct {
	Object int32
	Kind   RootKind
	// Class and Index give a static field.
	Class, Index int32
	// Depth, Location, Method and Index give a local variable.
	Depth, Location int32
	Method          Method
}

// RootKind is a jvmtiHeapReferenceKind.
type RootKind int32

// The kinds that can be named.
const (
	StaticRoot RootKind = C.JVMTI_HEAP_REFERENCE_STATIC_FIELD
	GlobalRoot RootKind = C.JVMTI_HEAP_REFERENCE_JNI_GLOBAL
	LocalRoot  RootKind = C.JVMTI_HEAP_REFERENCE_STACK_LOCAL
	ThreadRoot RootKind = C.JVMTI_HEAP_REFERENCE_THREAD
)

var boxes = strings.Fields("Ljava/lang/Integer; Ljava/lang/Long; Ljava/lang/Double; Ljava/lang/Float;")

// BeginWalk starts a walk that may take so many bytes. The caller must End it.
func (e Env) BeginWalk(budget int64) (*Walk, error) {
	w := &Walk{env: e, c: (*C.gojni_walk)(C.calloc(1, C.sizeof_gojni_walk))}
	w.c.budget = C.int64_t(budget)
	if code := C.gojni_begin_walk(w.c, C.uintptr_t(e)); code != 0 {
		w.End()
		return nil, fmt.Errorf("the JVM cannot tag its classes: error %d", code)
	}
	w.Signatures = make([]string, w.c.class_count+1)
	leaves := unsafe.Slice((*bool)(w.c.leaves), len(w.Signatures))
	for class := int32(1); int(class) < len(leaves); class++ {
		if w.ask(C.GOTI_GetClassSignature, uintptr(w.Class(class)), w.out(0), 0, 0) {
			w.Signatures[class] = w.takeText(0)
		}
		leaves[class] = len(w.Signatures[class]) == len("[B") || slices.Contains(boxes, w.Signatures[class])
	}
	return w, nil
}

// End frees the walk, and what Follow returned.
func (w *Walk) End() {
	if w.c.tool != 0 {
		w.ask(C.GOTI_DisposeEnvironment, 0, 0, 0, 0)
	}
	C.gojni_end_walk(w.c, C.uintptr_t(w.env))
}

// Number returns the number of an object, or 0 if there is no room for it. It is for use before Follow.
func (w *Walk) Number(object Ref) int32 { return int32(C.gojni_number(w.c, C.uintptr_t(object))) }

// Follow is FollowReferences, which stops the JVM. The caller may change the lists, whose first places are not used.
func (w *Walk) Follow() (objects []HeapObject, edges []HeapEdge, roots []HeapRoot, err error) {
	if code := C.gojni_follow(w.c); code != 0 {
		return nil, nil, nil, fmt.Errorf("the JVM cannot walk its heap: JVMTI error %d", code)
	}
	return items[HeapObject](w.c.objects), items[HeapEdge](w.c.edges), items[HeapRoot](w.c.roots), nil
}

// Ints reads an int field, given as for HeapEdge, in all instances of a class. It stops the JVM again, and is for use after Follow.
// The result is by the objects' numbers, with zero for what could not be read.
func (w *Walk) Ints(class int32, field int) []int32 {
	values := make([]int32, w.c.objects.count)
	C.gojni_ints(w.c, C.uintptr_t(w.Class(class)), C.int32_t(field), (*C.int32_t)(unsafe.SliceData(values)))
	return values
}

func items[T any](list C.gojni_list) []T { return unsafe.Slice((*T)(list.items), list.count) }

// Whole reports whether the budget was enough.
func (w *Walk) Whole() bool { return w.c.budget >= 0 }

// Class returns a reference that lasts as long as the walk.
func (w *Walk) Class(class int32) Ref {
	return Ref(unsafe.Slice(w.c.classes, len(w.Signatures))[class])
}

// takeClass deletes a local reference, and returns the number of its class, or 0.
func (w *Walk) takeClass(class Ref) int32 {
	if class == 0 {
		return 0
	}
	defer w.env.DeleteLocalRef(class)
	if !w.ask(C.GOTI_GetTag, uintptr(class), w.out(0), 0, 0) || int(w.c.out[0]) >= len(w.Signatures) {
		return 0
	}
	return int32(w.c.out[0])
}

// HeapField is a field, and the class that declares it.
type HeapField struct {
	Name  string
	Class int32
}

// Fields lists a class's fields as JVMTI counts them: those of its interfaces, of its superclasses, and its own.
// Unlike reflection, it loads no class.
func (w *Walk) Fields(class int32) (fields []HeapField) {
	var line, interfaces []int32
	for ; class != 0; class = w.takeClass(w.env.GetSuperclass(w.Class(class))) {
		line = slices.Insert(line, 0, class)
	}
	for due := slices.Clone(line); len(due) > 0; due = due[1:] {
		for _, each := range w.interfaces(due[0]) {
			if each != 0 && !slices.Contains(interfaces, each) {
				interfaces, due = append(interfaces, each), append(due, each)
			}
		}
	}
	for _, owner := range slices.Concat(interfaces, line) {
		for _, id := range w.list(C.GOTI_GetClassFields, owner) {
			fields = append(fields, HeapField{w.fieldName(owner, id), owner})
		}
	}
	return fields
}

func (w *Walk) interfaces(class int32) (numbers []int32) {
	if !w.env.PushLocalFrame(256) {
		w.env.DeleteLocalRef(w.env.TakeException())
		return nil
	}
	defer w.env.PopLocalFrame(0)
	for _, each := range w.list(C.GOTI_GetImplementedInterfaces, class) {
		numbers = append(numbers, w.takeClass(Ref(each)))
	}
	return numbers
}

func (w *Walk) fieldName(class int32, field uintptr) string {
	if C.gojni_field_name(w.c, C.uintptr_t(w.Class(class)), C.uintptr_t(field)) != 0 {
		return "?"
	}
	return w.takeText(0)
}

// MethodClass returns the class that declares a method, or 0.
func (w *Walk) MethodClass(method Method) int32 {
	if !w.ask(C.GOTI_GetMethodDeclaringClass, uintptr(method), w.out(0), 0, 0) {
		return 0
	}
	return w.takeClass(Ref(w.c.out[0]))
}

// MethodName returns a method's name and descriptor.
func (w *Walk) MethodName(method Method) (name, descriptor string) {
	if !w.ask(C.GOTI_GetMethodName, uintptr(method), w.out(0), w.out(1), 0) {
		return "?", ""
	}
	return w.takeText(0), w.takeText(1)
}

func (w *Walk) ask(index C.int, a, b, c, d uintptr) bool {
	return succeeded(uintptr(C.gojni_op(w.c.tool, index, C.uintptr_t(a), C.uintptr_t(b), C.uintptr_t(c), C.uintptr_t(d))))
}

func (w *Walk) out(i int) uintptr { return uintptr(unsafe.Pointer(&w.c.out[i])) }

func (w *Walk) takeText(i int) string {
	defer w.ask(C.GOTI_Deallocate, uintptr(w.c.out[i]), 0, 0, 0)
	return C.GoString(at[*C.char](unsafe.Pointer(&w.c.out[i]), 0))
}

// list calls a function that gives a count and an array of words.
func (w *Walk) list(index C.int, class int32) []uintptr {
	if !w.ask(index, uintptr(w.Class(class)), w.out(0), w.out(1), 0) {
		return nil
	}
	defer w.ask(C.GOTI_Deallocate, uintptr(w.c.out[1]), 0, 0, 0)
	return slices.Clone(unsafe.Slice(at[*uintptr](unsafe.Pointer(&w.c.out[1]), 0), at[int32](unsafe.Pointer(&w.c.out[0]), 0)))
}
