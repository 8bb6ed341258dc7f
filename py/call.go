package py

import (
	"math"
	"reflect"
	"slices"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// Keywords holds the keyword arguments of a call, as its last argument.
type Keywords map[string]any

// Call is o(args...).
func (o *Object) Call(args ...any) (*Object, error) {
	return o.derive(func(p cpy.Ptr) cpy.Ptr { return call(p, args) })
}

// CallMethod is o.name(args...).
func (o *Object) CallMethod(name string, args ...any) (*Object, error) {
	return o.derive(func(p cpy.Ptr) cpy.Ptr {
		method := p.Attr(name)
		if method == 0 {
			return 0
		}
		defer method.Release()
		return call(method, args)
	})
}

func call(function cpy.Ptr, args []any) cpy.Ptr {
	converted, ok := encodeItems(reflect.ValueOf(args), 0, argumentStep)
	if !ok {
		return 0
	}
	defer cpy.ReleaseAll(converted)
	if last := len(args) - 1; last >= 0 {
		if _, ok := args[last].(Keywords); ok {
			return function.CallWith(converted[:last], converted[last])
		}
	}
	return function.CallWith(converted, 0)
}

// Call calls function and converts the result as Decode does, without making an Object for it.
// With up to four arguments that are numbers, it all takes one crossing into C.
func Call[T any](function *Object, args ...any) (result T, err error) {
	var quick cpy.QuickArguments
	if !pack(&quick, args) {
		return decodeCall[T](function, slices.Clone(args)) // the copy lets args stay on the caller's stack
	}
	return quickCall[T](function, &quick)
}

// CallNumbers is Call for a hot loop. Go puts each number that it passes as an any on the heap;
// with up to four arguments and a number or a bool as the result, this allocates nothing.
func CallNumbers[T any, A int | int64 | float64](function *Object, args ...A) (T, error) {
	if len(args) > cpy.MostQuickArguments {
		boxed := make([]any, len(args))
		for i, arg := range args {
			boxed[i] = arg
		}
		return decodeCall[T](function, boxed)
	}
	var quick cpy.QuickArguments
	for i, arg := range args {
		packNumber(&quick, i, arg)
	}
	return quickCall[T](function, &quick)
}

func quickCall[T any](function *Object, quick *cpy.QuickArguments) (result T, err error) {
	if err := function.acquire(); err != nil {
		return result, err
	}
	run := function.cell.Run
	enter()
	value, failed, err := cpy.QuickCall(run, cpy.Ptr(function.cell.Ref), quick)
	entrance.Leave()
	function.done()
	if err != nil || unpack(value, &result) {
		return result, err
	}
	return decodeResult[T](value, failed, run)
}

func decodeCall[T any](function *Object, args []any) (result T, err error) {
	err = function.use(func(p cpy.Ptr) bool {
		made := call(p, args)
		defer made.Release()
		return made != 0 && decodeInto(made, &result)
	})
	return result, err
}

func decodeResult[T any](value cpy.Value, failed bool, run uint32) (result T, err error) {
	err = hold(run, func() error {
		p := cpy.Ptr(value.Bits)
		if value.Plain() {
			p = value.New()
		}
		if failed {
			return errorFrom(p)
		}
		defer p.Release()
		return pendingUnless(decodeInto(p, &result))
	})
	return result, err
}

func pack(to *cpy.QuickArguments, args []any) bool {
	if len(args) > cpy.MostQuickArguments {
		return false
	}
	for i, arg := range args {
		if !packNumber(to, i, arg) {
			return false
		}
	}
	return true
}

func packNumber(to *cpy.QuickArguments, index int, arg any) bool {
	switch v := arg.(type) {
	case int:
		to.Set(index, abi.KindInt, int64(v))
	case int64:
		to.Set(index, abi.KindInt, v)
	case float64:
		to.Set(index, abi.KindFloat, int64(math.Float64bits(v)))
	default:
		return false
	}
	return true
}

func unpack(value cpy.Value, target any) bool {
	switch t := target.(type) {
	case *int:
		if value.Kind == abi.KindInt {
			*t = int(value.Bits)
			return true
		}
	case *int64:
		if value.Kind == abi.KindInt {
			*t = value.Bits
			return true
		}
	case *float64:
		if value.Kind == abi.KindFloat {
			*t = value.Float()
			return true
		}
	case *bool:
		if value.Kind == abi.KindBool {
			*t = value.Bits != 0
			return true
		}
	case *any:
		return value.Kind == abi.KindNone
	}
	return false
}
