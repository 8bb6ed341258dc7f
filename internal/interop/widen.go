package interop

// #include "warm/interop.h"
import "C"

import (
	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

var rankForm = Static{"org.jpy.Conversions", "rank", "(II)I"}

// secondTry lets jpy._calls mend the pending exception. The result is that function's, unless it gives the exception back.
func (s scope) secondTry(function string, args func() []cpy.Ptr) cpy.Ptr {
	earlier := cpy.TakeError()
	result := s.host.Call("second_try", append([]cpy.Ptr{cpy.Str(function), earlier.Retain()}, args()...)...)
	if result != earlier {
		earlier.Release()
		return result
	}
	result.Release()
	return earlier.Throw()
}

// retry is for a call that matched nothing, or whose arguments did not convert.
func (s scope) retry(number int, set *overloads, args []argument) cpy.Ptr {
	return s.secondTry("retry", func() []cpy.Ptr {
		all := []cpy.Ptr{cpy.Int(number), s.pythonType(set.Owner).Retain(), cpy.Str(set.Variants[0].Name), cpy.Bool(set.Bound || !set.HasStatic())}
		for i := range args {
			all = append(all, object(&args[i]).Retain())
		}
		return all
	})
}

// assign is toValue with a second try. field is the number of a variant, or None.
func (s scope) assign(p cpy.Ptr, target *class, field cpy.Ptr) (jni.Value, bool) {
	if value, ok := s.toValue(p, target); ok || target.Primitive() {
		return value, ok
	}
	if p = s.secondTry("settle", func() []cpy.Ptr { return []cpy.Ptr{p.Retain(), s.pythonType(target).Retain(), field.Retain()} }); p == 0 {
		return 0, false
	}
	defer p.Release()
	return s.toValue(p, target)
}

// callWidely takes the number of a set, a function that converts by the table, a planner or None, and then the arguments,
// their stand-ins and the forms of those. It gives the result in a tuple, or None if nothing matches, or a note on a tie.
func (s scope) callWidely(given []cpy.Ptr) cpy.Ptr {
	set, convert, planner, count := s.sets.all()[given[0].Classify().Bits], given[1], given[2], (len(given)-3)/3
	originals, standIns, forms := given[3:][:count], given[3+count:], given[3+2*count:]
	args := make([]argument, count)
	for i := range args {
		plain := s.inspect(standIns[i])
		plain.Form = int32(forms[i].Classify().Bits)
		if args[i] = plain; originals[i] != standIns[i] {
			args[i] = s.inspect(originals[i])
			args[i].Form, args[i].StandIn = plain.Form, &plain
			if args[i].Kind != abi.KindStr {
				args[i].Form = abi.FormJava
			}
		}
	}
	m, byTable, ok := set.ChooseWidely(s, s.rank, args)
	switch {
	case !ok || cpy.Failed():
		return 0
	case m.Variant == nil:
		return cpy.None.Retain()
	case m.Rival != nil:
		return cpy.Str("once converted, the arguments fit these equally well: " + m.Variant.String() + " and " + m.Rival.String())
	case planner != cpy.None && !s.planWidely(set, m, args, byTable, originals, planner):
		return 0
	}
	for _, i := range byTable {
		at, spread := m.First+i, m.Spread && i == len(m.Parameters)-1
		item := m.Parameters[i].Item
		holder := convert.Call("__call__", cpy.Int(m.Number), cpy.Int(i), cpy.Bool(item != nil && (!spread || item.Item != nil)), cpy.Int(at), cpy.Bool(spread))
		defer holder.Release()
		array, _ := s.unwrap(holder)
		if holder != 0 && array == 0 {
			C.interop_raise_translated()
		}
		if array == 0 || !s.EnsureLocalCapacity(localRoom+len(byTable)) && s.raise() == 0 {
			return 0
		}
		args[at].Ref, _ = s.GetElement(array, 0)
		m.Spread = m.Spread && !spread
	}
	s.Trace(abi.TraceMethods, "calling %s", m.Variant)
	result, _ := s.invoke(m, args)
	return cpy.Tuple(result)
}

func (s scope) rank(form int32, parameter *class) int {
	key := [2]int32{form, parameter.ID}
	rank, known := s.ranks.load(key)
	if known || cpy.Failed() {
		return int(int32(rank))
	}
	if s.outside(func() { rank, known = s.CallStatic(s.Env, rankForm, jni.Value(form), jni.Value(parameter.ID)) }); !known {
		return int(s.raise())
	}
	return int(int32(s.ranks.keep(key, rank)))
}
