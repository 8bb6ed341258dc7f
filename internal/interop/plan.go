package interop

// #include <stdlib.h>
// #include "warm/interop.h"
import "C"

import (
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/interop/rules"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// mostPlans bounds the plans of one set, which C tries one by one.
const mostPlans = 16

func epoch() *int32 { return (*int32)(&C.interop.epoch) }

func voidPlans() { atomic.AddInt32(epoch(), 1) }

// plan lets C repeat a call without Go, if the choice and the conversions depended only on the
// arguments' types and on the size of ints.
func (s scope) plan(set *overloads, m rules.Match, args []argument) {
	r, lasts := s.usualRoute(m.Member)
	plan := C.interop_plan{
		target: C.uintptr_t(r.target), method: C.uintptr_t(r.method), how: C.int32_t(r.how),
		count: C.int32_t(len(args)), epoch: C.int32_t(atomic.LoadInt32(epoch())),
		result: C.char(m.Result.Letter), result_class: C.int32_t(m.Result.ID),
	}
	if !lasts || m.Spread || len(args) > len(plan.guards) || s.tracing(abi.TraceMethods) {
		return
	}
	for i := range args {
		var parameter *class
		if i >= m.First {
			if parameter = m.Parameters[i-m.First]; m.Marks[i-m.First].Load() != 0 {
				return
			}
		}
		if !s.guard(&plan.guards[i], &args[i], parameter, m) {
			return
		}
	}
	s.publish(set, plan)
}

// guard reports whether C can handle such an argument. A nil parameter is the instance.
func (s scope) guard(g *C.interop_guard, a *argument, parameter *class, m rules.Match) bool {
	g.kind = C.int32_t(a.Kind)
	switch {
	case a.Particular || a.Kind == abi.KindBigInt || parameter != nil && parameter.ID == abi.ClassHandle:
		return false
	case parameter == nil && m.Is(abi.MemberConstructor):
		g.to = C.INTEROP_NEW
		return s.guardType(g, a, m.Owner)
	case a.Ref != 0:
		if g.to = C.INTEROP_REF; parameter == nil && m.Is(abi.MemberStatic) {
			g.to = C.INTEROP_SKIP
		}
		return s.guardType(g, a, a.Class)
	case parameter == nil || a.Kind == abi.KindObject:
		return false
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
	g.to, g.low, g.high = C.char(letter), C.int64_t(a.Band.Low), C.int64_t(a.Band.High)
	if !parameter.Primitive() {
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
		if old.count == plan.count && old.guards == plan.guards {
			return
		}
	}
	if set.planned < mostPlans {
		set.planned++
		kept := (*C.interop_plan)(C.malloc(C.sizeof_interop_plan))
		*kept = plan
		s.plans.add(kept)
		atomic.StorePointer(head, unsafe.Pointer(kept))
	}
}
