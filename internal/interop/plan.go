package interop

// #include <stdlib.h>
// #include "warm/interop.h"
import "C"

import (
	"slices"
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// mostPlans bounds the plans of one set, which C tries one by one.
const mostPlans = 16

func epoch() *int32 { return (*int32)(&C.interop.epoch) }

func voidPlans() { atomic.AddInt32(epoch(), 1) }

// plan lets C repeat a call without Go, if the choice and the conversions depended only on the
// arguments' types and on the size of ints.
func (s scope) plan(set *overloads, m rules.Match, args []argument) {
	if plan, ok := s.draft(m, args, nil); ok {
		s.publish(set, plan)
	}
}

// planWidely is plan for a call that jpy's rules have refused. given is its arguments before stand-ins took their
// places. planner gives the converter for the parameters in byTable.
func (s scope) planWidely(set *overloads, m rules.Match, args []argument, byTable []int, given []cpy.Ptr, planner cpy.Ptr) bool {
	plan, ok := s.draft(m, args, byTable)
	first := make([]argument, len(args))
	for i := 0; ok && i < len(args); i++ {
		first[i] = s.inspect(given[i])
		if c := first[i].Class; c != nil { // a number counts by its value, unless it can only be the instance
			ok = !c.Is(abi.MayBeNumber) || i == 0 && (set.Bound || !set.HasStatic())
		} else {
			plan.guards[i]._type = C.pyobj(given[i].Type())
			ok = given[i] == object(&args[i]) || args[i].Kind != abi.KindObject && scalar(given[i]).Kind == args[i].Kind
		}
	}
	if !ok || !set.FailsAlike(s, first) {
		return !cpy.Failed()
	}
	numbers := []cpy.Ptr{cpy.Int(m.Number), cpy.Int(m.First)}
	for i, a := range first {
		g := &plan.guards[i]
		g.low, g.high = max(g.low, C.int64_t(a.Band.Low)), min(g.high, C.int64_t(a.Band.High))
		if g.to == C.INTEROP_TABLE {
			numbers = append(numbers, cpy.Int(i))
		}
	}
	converter := planner.Call("__call__", numbers...)
	if converter != 0 {
		if len(byTable) > 0 {
			plan.converter = C.pyobj(converter)
		}
		s.publish(set, plan)
	}
	return converter.Discard()
}

// scalar returns the number in one of NumPy's scalars, whose type alone says how it is rated. Anything else is an object.
func scalar(p cpy.Ptr) argument {
	a := argument{Object: uintptr(p), Kind: abi.KindObject, Band: rules.SpanOf('J')}
	if v := C.interop_classify_scalar(C.pyobj(p)); v.kind != C.ABI_KIND_OBJECT && !p.IsSequence() {
		a.Kind, a.Bits = abi.Kind(v.kind), int64(v.bits)
	}
	return a
}

// draft fails if C cannot handle one of the arguments.
func (s scope) draft(m rules.Match, args []argument, byTable []int) (_ C.interop_plan, ok bool) {
	r, lasts := s.usualRoute(m.Member)
	plan := C.interop_plan{
		target: C.uintptr_t(r.target), method: C.uintptr_t(r.method), how: C.int32_t(r.how),
		count: C.int32_t(len(args)), epoch: C.int32_t(atomic.LoadInt32(epoch())),
		result: C.char(m.Result.Letter), result_class: C.int32_t(m.Result.ID),
	}
	ok = lasts && len(args) <= len(plan.guards) && !s.tracing(abi.TraceMethods)
	if last := len(m.Parameters) - 1; m.Spread { // an array of any other class would initialise it
		item := m.Parameters[last].Item
		ok = ok && (item.ID == abi.ClassObject || item.ID == abi.ClassString) && !slices.Contains(byTable, last)
		plan.spread, plan.spread_at, plan.makes = C.uintptr_t(item.Ref), C.int32_t(m.First+last), true
	}
	for at := 0; ok && at < len(args); at++ {
		g, a := &plan.guards[at], &args[at]
		i, parameter := m.Parameter(at)
		g.kind = C.int32_t(a.Kind)
		if slices.Contains(byTable, i) {
			// What goes wrong with an array is reported otherwise, and a buffer is rated by its items.
			g.to, ok = C.INTEROP_TABLE, parameter.Item == nil && a.Ref == 0 && (object(a).Type() == cpy.BytesType || !object(a).HasBuffer())
		} else {
			ok = s.guard(g, a, parameter, m)
		}
		ok = ok && !a.Particular && (parameter == nil || m.Marks[i].Load() == 0)
		g.low, g.high = C.int64_t(a.Band.Low), C.int64_t(a.Band.High)
		plan.makes = plan.makes || g.box != 0 || g.to == C.INTEROP_TEXT || g.to == C.INTEROP_BYTES || g.to == C.INTEROP_TABLE
	}
	if name := m.Seeker(args); ok && name != "" {
		var seek *jni.Routine
		if seek, ok = s.later.load(seeker(name)); ok { // once Go has made such a call
			plan.keys, plan.seek, plan.guards[1].to, plan.guards[1].box = C.uintptr_t(seek.Class), C.uintptr_t(seek.ID), 'J', 0
		}
	}
	return plan, ok
}

// guard reports whether C can handle such an argument. A nil parameter is the instance.
func (s scope) guard(g *C.interop_guard, a *argument, parameter *class, m rules.Match) bool {
	switch {
	case a.Kind == abi.KindBigInt || parameter != nil && parameter.ID == abi.ClassHandle:
		return false
	case parameter == nil && m.Is(abi.MemberConstructor):
		g.to = C.INTEROP_NEW
		return s.guardType(g, a, m.Owner)
	case a.Ref != 0:
		if g.to = C.INTEROP_REF; parameter == nil && m.Is(abi.MemberStatic) {
			g.to = C.INTEROP_SKIP
		}
		return s.guardType(g, a, a.Class)
	case parameter == nil:
		return false
	case a.Kind == abi.KindObject && parameter.Primitive():
		number := scalar(object(a))
		g._type, g.kind = C.pyobj(object(a).Type()), C.int32_t(number.Kind)
		ok := number.Kind != abi.KindObject && s.guard(g, &number, parameter, m)
		a.Band = number.Band
		return ok
	case a.Kind == abi.KindObject:
		g._type, g.to = C.pyobj(cpy.BytesType), C.INTEROP_BYTES
		return object(a).Type() == cpy.BytesType && parameter.Item != nil && parameter.Item.Letter == 'B'
	case a.Kind == abi.KindNone:
		g.to = C.INTEROP_NULL
		return true
	case a.Kind == abi.KindStr:
		g.to = C.INTEROP_TEXT
		return parameter.Is(abi.TakesString)
	}
	letter := rules.BoxFor(a.Kind, parameter, a.Within)
	fitting := rules.ExactIn(letter)
	if rules.Integral(letter) || letter == 'Z' {
		fitting = rules.SpanOf(letter)
	}
	if letter == 0 || !a.Within(fitting) {
		return false
	}
	if g.to = C.char(letter); !parameter.Primitive() {
		g.box, g.value_of = C.uintptr_t(s.boxer(letter).Class), C.uintptr_t(s.boxer(letter).ID)
	}
	return true
}

// guardType refuses a Python subclass, whose address may come to be another type's.
func (s scope) guardType(g *C.interop_guard, a *argument, c *class) bool {
	g._type, g.class_id = C.pyobj(cpy.Ptr(a.Object).Type()), C.int32_t(c.ID)
	known, _ := s.pythonTypes.load(c)
	return known == cpy.Ptr(a.Object).Type()
}

func (s scope) publish(set *overloads, plan C.interop_plan) {
	set.planning.Lock()
	defer set.planning.Unlock()
	head := (*unsafe.Pointer)(unsafe.Pointer(&set.body.plans))
	if plan.next = (*C.interop_plan)(*head); plan.next == nil || plan.next.epoch != plan.epoch {
		plan.next, set.planned = nil, 0
	}
	// C leaves some calls that pass its guards to Go, such as those with a long str.
	for old := plan.next; old != nil; old = old.next {
		if old.count == plan.count && old.guards == plan.guards && old.converter == plan.converter {
			return
		}
	}
	// A program moves on to other arguments, so a full list starts over. It does so ever more seldom, since old plans stay in memory.
	if set.planned == mostPlans {
		if set.missed++; set.missed < 4*mostPlans || set.missed&(set.missed-1) != 0 {
			return
		}
		plan.next, set.planned = nil, 0
	}
	set.planned++
	kept := (*C.interop_plan)(C.malloc(C.sizeof_interop_plan))
	*kept = plan
	cpy.Ptr(plan.converter).Retain()
	for _, g := range plan.guards[:plan.count] {
		cpy.Ptr(g._type).Retain()
	}
	s.plans.add(kept)
	atomic.StorePointer(head, unsafe.Pointer(kept))
}
