package core

// #include <stdlib.h>
// #include "core.h"
import "C"

import (
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/python/cpy"
)

// mostPlans bounds the plans of one set, which C tries one by one.
const mostPlans = 16

func epoch() *int32 { return (*int32)(&C.core.epoch) }

func voidPlans() { atomic.AddInt32(epoch(), 1) }

// plan lets C repeat a call without Go, if the choice and the conversions depended only on the
// arguments' types and on the size of ints. It returns false if an exception is pending.
func (s scope) plan(set *overloads, m match, args []argument) bool {
	plan := C.core_plan{
		target: C.uintptr_t(m.owner.ref), method: C.uintptr_t(m.method), how: C.int32_t(m.how()),
		count: C.int32_t(len(args)), epoch: C.int32_t(atomic.LoadInt32(epoch())),
		result: C.char(m.result.letter), result_class: C.int32_t(m.result.id), may_be_proxy: C.bool(m.result.is(mayBeProxy)),
	}
	if m.spread || len(args) > len(plan.guards) || tracing(traceMethods) {
		return true
	}
	for i := range args {
		var parameter *class
		if i >= m.first {
			if parameter = m.parameters[i-m.first]; m.marks[i-m.first].Load() != 0 {
				return true
			}
		}
		if !s.guard(&plan.guards[i], &args[i], parameter, m) {
			return true
		}
	}
	if m.result.id > objectID && !m.result.is(isHandle) {
		if plan.result_type = C.pyobj(s.pythonType(m.result)); plan.result_type == 0 {
			return false
		}
	}
	s.publish(set, plan)
	return true
}

// guard reports whether C can handle such an argument. A nil parameter is the instance.
func (s scope) guard(g *C.core_guard, a *argument, parameter *class, m match) bool {
	g.kind = C.int32_t(a.value.Kind)
	switch {
	case a.particular || a.value.Kind == cpy.KindBigInt || parameter != nil && parameter.id == handleID:
		return false
	case parameter == nil && m.is(constructorMember):
		g.to = C.CORE_NEW
		return s.guardType(g, a, m.owner)
	case a.ref != 0:
		if g.to = C.CORE_REF; parameter == nil && m.is(staticMember) {
			g.to = C.CORE_SKIP
		}
		return s.guardType(g, a, a.class)
	case parameter == nil || a.value.Kind == cpy.KindObject:
		return false
	case a.value.Kind == cpy.KindNone:
		g.to = C.CORE_NULL
		return true
	case a.value.Kind == cpy.KindStr:
		g.to = C.CORE_TEXT
		return parameter.is(takesString)
	}
	letter := boxFor(a.value, parameter, a.within)
	if letter == 0 || integral(letter) && !a.within(spanOf(letter)) {
		return false
	}
	g.to, g.low, g.high = C.char(letter), C.int64_t(a.band.low), C.int64_t(a.band.high)
	if !parameter.primitive() {
		g.box, g.value_of = C.uintptr_t(boxer(letter).class), C.uintptr_t(boxer(letter).id)
	}
	return true
}

// guardType refuses a Python subclass, whose address may come to be another type's.
func (s scope) guardType(g *C.core_guard, a *argument, c *class) bool {
	g._type, g.class_id = C.pyobj(a.p.Type()), C.int32_t(c.id)
	known, _ := s.pythonTypes.Load(c)
	return known == a.p.Type()
}

func (s scope) publish(set *overloads, plan C.core_plan) {
	set.planning.Lock()
	defer set.planning.Unlock()
	head := (*unsafe.Pointer)(unsafe.Pointer(&set.body.plans))
	if plan.next = (*C.core_plan)(*head); plan.next == nil || plan.next.epoch != plan.epoch {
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
		kept := (*C.core_plan)(C.malloc(C.sizeof_core_plan))
		*kept = plan
		s.plans.add(kept)
		atomic.StorePointer(head, unsafe.Pointer(kept))
	}
}
