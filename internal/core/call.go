package core

// #include "core.h"
import "C"

import (
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// overloads is a JOverloadedMethod: the constructors of a type, or its methods of one name.
type overloads struct {
	owner      *class
	variants   []*variant
	inherited  *overloads
	constructs bool
	bound      bool // the first argument is the instance on which it was looked up
	body       *C.core_method

	planning sync.Mutex
	planned  int // in the epoch of the newest plan
}

func (set *overloads) hasStatic() bool {
	return set != nil && (set.inherited.hasStatic() || slices.ContainsFunc(set.variants, func(v *variant) bool { return v.is(staticMember) }))
}

// makeOverloads takes a name, a type, its JMethods, the base's set of that name or None, and the variants.
func (s scope) makeOverloads(args []cpy.Ptr) cpy.Ptr {
	var variants []*variant
	for _, number := range args[4:] {
		variants = append(variants, s.variant(number))
	}
	var inherited *overloads
	if args[3].Is(cpy.Ptr(C.core.overloads_type)) && !variants[0].is(constructorMember) {
		inherited = s.sets.all()[cpy.Body[C.core_method](args[3]).index]
	}
	build := func(bound bool) (cpy.Ptr, *overloads) {
		set := &overloads{owner: s.classOfType(args[1]), variants: variants, inherited: inherited, constructs: variants[0].is(constructorMember), bound: bound}
		p := cpy.Ptr(C.core_new_method(C.uintptr_t(s.sets.add(set)), C.bool(!set.hasStatic() && !set.constructs)))
		if p != 0 {
			set.body = cpy.Body[C.core_method](p)
			set.body.repr = C.pyobj(cpy.Str(fmt.Sprintf("jpy.JOverloadedMethod(class='%s', name='%s', methodCount=%d)",
				set.owner.name, variants[0].name, len(variants))))
			set.body.name, set.body.owner, set.body.methods = C.pyobj(args[0].Retain()), C.pyobj(args[1].Retain()), C.pyobj(args[2].Retain())
		}
		return p, set
	}
	p, set := build(false)
	if p != 0 && set.hasStatic() {
		twin, _ := build(true)
		if twin == 0 {
			return 0
		}
		set.body.twin = C.pyobj(twin)
	}
	return p.Retain()
}

// coreCall is a call from Python that no plan covers.
//
//export coreCall
func coreCall(index C.uintptr_t, values *C.pyobj, count C.ssize_t, keywords C.bool) C.pyobj {
	defer cpy.Recover()
	return C.pyobj(withJava(func(s scope) cpy.Ptr {
		set := s.sets.all()[index]
		if keywords {
			return cpy.Raise(cpy.TypeError, "%s takes no keyword arguments, since Java has none", set.variants[0])
		}
		args := make([]argument, count)
		for i, p := range unsafe.Slice((*cpy.Ptr)(unsafe.Pointer(values)), count) {
			args[i] = s.inspect(p)
		}
		if set.constructs && !s.canConstruct(set, args) {
			return 0
		}
		m := s.choose(set, args)
		if m.variant == nil {
			return 0
		}
		trace(traceMethods, "calling %s", m.variant)
		if !s.plan(set, m, args) {
			return 0
		}
		return s.invoke(m, args)
	}))
}

func (s scope) canConstruct(set *overloads, args []argument) bool {
	switch {
	case len(args) == 0 || !args[0].p.Is(s.jtype) || args[0].ref != 0:
		cpy.Raise(cpy.TypeError, "__jinit__ needs an instance that has not been constructed (call the type instead)")
	case s.classOfType(args[0].p.Type()) != set.owner:
		cpy.Raise(cpy.RuntimeError, "no constructor found (missing JType attribute '__jinit__')")
	default:
		return true
	}
	return false
}

// passage is a call's arguments on their way to Java.
type passage struct {
	values  []jni.Value
	handles []int // the parameters whose values are still new Python references
	buffers []lentBuffer
}

// lentBuffer is a buffer whose copy in Java is to be copied back.
type lentBuffer struct {
	cpy.Buffer
	array  jni.Ref
	letter byte
}

func (s scope) invoke(m match, args []argument) cpy.Ptr {
	pass := passage{values: make([]jni.Value, len(m.parameters))}
	defer pass.release()
	if len(pass.values) > localRoom/2 && !s.EnsureLocalCapacity(len(pass.values)+localRoom) {
		return s.raise()
	}
	for i := range pass.values {
		if !s.pass(&pass, m, i, args[m.first+i:]) {
			return annotate(fmt.Sprintf("in argument %d of %s", i+1, m.variant))
		}
	}
	target := m.owner.ref
	if m.how() == jni.Virtual {
		target = args[0].ref
	}
	var (
		result jni.Value
		threw  bool
	)
	outside(func() {
		// As in jpy, handles are made without the GIL, which is why the init strategy can block here.
		for ; len(pass.handles) > 0; pass.handles = pass.handles[1:] {
			value := &pass.values[pass.handles[0]]
			handle, ok := java.newHandle.call(s.Env, *value, jni.Value(s.number))
			if threw = !ok; threw {
				return
			}
			*value = handle
		}
		result, threw = s.Call(m.how(), m.result.letter, target, m.method, pass.values...)
	})
	if threw {
		s.raise()
	}
	for _, b := range pass.buffers {
		s.GetRegion(b.letter, b.array, 0, b.Size/sizeOf(b.letter), b.Data)
	}
	switch {
	case threw:
		return 0
	case m.is(constructorMember):
		if C.core_adopt(C.uintptr_t(s.Env), C.uintptr_t(result), C.pyobj(args[0].p), C.int(m.owner.id)) == 0 {
			return 0
		}
		return cpy.None.Retain()
	}
	for i := range m.marks {
		if m.marks[i].Load()&returnParameter != 0 && !m.spread && !m.result.primitive() && !m.parameters[i].primitive() {
			if a := args[m.first+i]; (a.ref != 0 || a.p.HasBuffer()) && s.IsSameObject(result.Ref(), pass.values[i].Ref()) {
				return a.p.Retain()
			}
		}
	}
	return s.fromValue(result, m.result)
}

func (p *passage) release() {
	for _, i := range p.handles {
		cpy.Ptr(p.values[i]).Release()
	}
	for _, b := range p.buffers {
		b.Release()
	}
}

// pass converts the first of args for parameter i, or all of them if they are its varargs.
func (s scope) pass(to *passage, m match, i int, args []argument) (ok bool) {
	var ref jni.Ref
	switch parameter := m.parameters[i]; {
	case m.spread && i == len(m.parameters)-1:
		items := make([]cpy.Ptr, len(args))
		for j, a := range args {
			items[j] = a.p
		}
		ref, ok = s.arrayOf(items, parameter.item)
	case parameter.id == handleID:
		to.handles = append(to.handles, i)
		ref, ok = jni.Ref(args[0].p.Retain().Share()), true
	case args[0].ref != 0:
		ref, ok = args[0].ref, true
	case parameter.item != nil && parameter.item.primitive() && args[0].p.HasBuffer():
		ref, ok = s.passBuffer(to, args[0].p, parameter.item, m.marks[i].Load())
	default:
		to.values[i], ok = s.toValue(args[0].p, parameter)
		return ok
	}
	to.values[i] = jni.Value(ref)
	return ok
}

func (s scope) passBuffer(to *passage, p cpy.Ptr, item *class, marks int32) (jni.Ref, bool) {
	mutable := marks&mutableParameter != 0
	buffer, ok := p.Buffer(mutable)
	if !ok {
		return 0, false
	}
	array, ok := s.copyBuffer(buffer, item, marks&outputParameter == 0)
	if ok && mutable {
		to.buffers = append(to.buffers, lentBuffer{buffer, array, item.letter})
	} else {
		buffer.Release()
	}
	return array, ok
}
