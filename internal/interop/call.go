package interop

// #include "warm/interop.h"
import "C"

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// overloads is a JOverloadedMethod.
type overloads struct {
	rules.Overloads
	body *C.interop_method

	planning sync.Mutex
	planned  int // in the list that C tries
	missed   int // calls that found it full
}

// makeOverloads takes a name, a type, its JMethods, the base's set of that name or None, and the variants.
func (s scope) makeOverloads(args []cpy.Ptr) cpy.Ptr {
	var variants []*variant
	for _, number := range args[4:] {
		variants = append(variants, s.variant(number))
	}
	var inherited *rules.Overloads
	if args[3].Is(cpy.Ptr(C.interop.overloads_type)) {
		inherited = &s.sets.all()[cpy.Body[C.interop_method](args[3]).index].Overloads
		if variants[0].Is(abi.MemberConstructor) && inherited.Owner != variants[0].Owner {
			inherited = nil
		}
	}
	build := func(bound bool) (cpy.Ptr, *overloads) {
		set := &overloads{Overloads: rules.Overloads{Owner: s.classOfType(args[1]), Variants: variants, Inherited: inherited, Bound: bound}}
		p := cpy.Ptr(C.interop_new_method(C.uintptr_t(s.sets.add(set)), C.bool(!set.HasStatic() && !set.Constructs())))
		if p != 0 {
			set.body = cpy.Body[C.interop_method](p)
			set.body.repr = C.pyobj(cpy.Str(fmt.Sprintf("jpy.JOverloadedMethod(class='%s', name='%s', methodCount=%d)",
				set.Owner.Name, variants[0].Name, len(variants))))
			set.body.name, set.body.owner, set.body.methods = C.pyobj(args[0].Retain()), C.pyobj(args[1].Retain()), C.pyobj(args[2].Retain())
		}
		return p, set
	}
	p, set := build(false)
	if p != 0 && set.HasStatic() {
		twin, _ := build(true)
		if twin == 0 {
			return 0
		}
		set.body.twin = C.pyobj(twin)
	}
	return p.Retain()
}

// interopCall is a call from Python that no plan covers.
//
//export interopCall
func interopCall(index C.uintptr_t, values *C.pyobj, count C.ssize_t, keywords C.bool) C.pyobj {
	defer cpy.Recover()
	return C.pyobj(active.withJava(func(s scope) cpy.Ptr {
		set := s.sets.all()[index]
		if keywords {
			return cpy.Raise(cpy.TypeError, "%s takes no keyword arguments, since Java has none", set.Variants[0])
		}
		args := make([]argument, count)
		for i, p := range unsafe.Slice((*cpy.Ptr)(unsafe.Pointer(values)), count) {
			args[i] = s.inspect(p)
		}
		if set.Constructs() && !s.canConstruct(set, args) {
			return 0
		}
		if m, ok := s.choose(set, args); ok {
			s.Trace(abi.TraceMethods, "calling %s", m.Variant)
			for i, a := range args[m.First:min(len(args), m.First+len(m.Parameters))] {
				if a.Ref == 0 && set.HasDeeper(m, i) && !s.host.Call("warn_if_flattened", object(&a).Retain(), cpy.Str(m.Variant.String())).Discard() {
					return 0
				}
			}
			s.plan(set, m, args)
			if result, final := s.invoke(m, args); final {
				return result
			}
		}
		return s.retry(int(index), set, args)
	}))
}

func (s scope) canConstruct(set *overloads, args []argument) bool {
	var derived *class
	if len(args) > 0 {
		derived = s.derivedClass(&args[0])
	}
	switch {
	case len(args) == 0 || derived == nil && !cpy.Ptr(args[0].Object).Is(s.jtype) || args[0].Ref != 0:
		cpy.Raise(cpy.TypeError, "__jinit__ needs an instance that has not been constructed (call the type instead)")
	case derived != nil && derived.Base != set.Owner, derived == nil && s.classOfType(cpy.Ptr(args[0].Object).Type()) != set.Owner:
		cpy.Raise(cpy.RuntimeError, "no constructor found (missing JType attribute '__jinit__')")
		annotate(cpy.Ptr(args[0].Object).TypeName() + " has no public constructor: use a subtype, or a static method that makes one")
	default:
		return true
	}
	return false
}

// passage is a call's arguments on their way to Java.
type passage struct {
	values  []jni.Value
	handles []int // the parameters whose values are still new Python references
	buffers []loan
}

// invoke is not final if the arguments did not convert, and may yet do so by the table.
func (s scope) invoke(m rules.Match, args []argument) (_ cpy.Ptr, final bool) {
	pass := passage{values: make([]jni.Value, len(m.Parameters))}
	defer pass.release()
	if len(pass.values) > localRoom/2 && !s.EnsureLocalCapacity(len(pass.values)+localRoom) {
		return s.raise(), false
	}
	for i := range pass.values {
		if !s.pass(&pass, m, i, args[m.First+i:]) {
			// jpy would copy a buffer's bits for this overload, so no other may take the call.
			item := m.Parameters[i].Item
			final = item != nil && item.Primitive() && !m.Spread && object(&args[m.First+i]).HasBuffer()
			return annotate(fmt.Sprintf("in argument %d of %s", i+1, m.Variant)), final
		}
	}
	return s.send(m, args, &pass), true
}

func seeker(name string) Static {
	return Static{"org.jpy.Keys", name, "(" + jni.ObjectType + "J)" + jni.ObjectType}
}

func (s scope) send(m rules.Match, args []argument, pass *passage) cpy.Ptr {
	r, ok := s.route(m, args)
	if !ok {
		return 0
	}
	letter := m.Result.Letter
	if m.Is(abi.MemberConstructor) {
		letter = 'V'
	}
	var (
		result jni.Value
		threw  bool
	)
	s.outside(func() {
		// As in jpy, handles are made without the GIL, which is why the init strategy can block here.
		for ; len(pass.handles) > 0; pass.handles = pass.handles[1:] {
			value := &pass.values[pass.handles[0]]
			handle, ok := s.java.newHandle.Call(s.Env, *value, jni.Value(s.number))
			if threw = !ok; threw {
				return
			}
			*value = handle
		}
		values := pass.values
		if name := m.Seeker(args); name != "" {
			if values[0], ok = s.CallStatic(s.Env, seeker(name), jni.Value(args[0].Ref), jni.Value(args[1].Bits)); !ok {
				threw = true
				return
			}
		}
		if r.how == jni.Static && !m.Is(abi.MemberStatic) { // a relay
			values = append([]jni.Value{jni.Value(args[0].Ref)}, values...)
		}
		result, threw = s.Call(r.how, letter, r.target, r.method, values...)
	})
	if threw {
		s.raise()
	}
	for _, lent := range pass.buffers {
		threw = !s.settle(lent, threw) || threw
	}
	switch {
	case threw:
		return 0
	case m.Is(abi.MemberConstructor):
		if r.how == jni.Constructor && C.interop_adopt(C.uintptr_t(s.Env), C.uintptr_t(result), C.pyobj(cpy.Ptr(args[0].Object)), C.int(m.Owner.ID)) == 0 {
			return 0
		}
		return cpy.None.Retain()
	}
	for i := range m.Marks {
		if m.Marks[i].Load()&abi.MarkReturn != 0 && !m.Spread && !m.Result.Primitive() && !m.Parameters[i].Primitive() {
			if a := args[m.First+i]; (a.Ref != 0 || cpy.Ptr(a.Object).HasBuffer()) && s.IsSameObject(result.Ref(), pass.values[i].Ref()) {
				return cpy.Ptr(a.Object).Retain()
			}
		}
	}
	return s.fromValue(result, m.Result)
}

func (p *passage) release() {
	for _, i := range p.handles {
		cpy.Ptr(p.values[i]).Release()
	}
	for _, b := range p.buffers {
		b.end()
	}
}

// pass converts the first of args for parameter i, or all of them if they are its varargs.
func (s scope) pass(to *passage, m rules.Match, i int, args []argument) (ok bool) {
	var ref jni.Ref
	switch parameter := m.Parameters[i]; {
	case m.Spread && i == len(m.Parameters)-1:
		items := make([]cpy.Ptr, len(args))
		for j, a := range args {
			items[j] = cpy.Ptr(a.Object).Retain()
		}
		ref, ok = s.arrayOf(cpy.Tuple(items...), parameter.Item)
	case parameter.ID == abi.ClassHandle:
		to.handles = append(to.handles, i)
		ref, ok = jni.Ref(cpy.Ptr(args[0].Object).Retain().Share()), true
	case args[0].Ref != 0:
		ref, ok = args[0].Ref, true
	case parameter.Item != nil && parameter.Item.Primitive() && cpy.Ptr(args[0].Object).HasBuffer():
		ref, ok = s.passBuffer(to, cpy.Ptr(args[0].Object), parameter.Item, m.Marks[i].Load())
	default:
		to.values[i], ok = s.toValue(cpy.Ptr(args[0].Object), parameter)
		return ok
	}
	to.values[i] = jni.Value(ref)
	return ok
}
