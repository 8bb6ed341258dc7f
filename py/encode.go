package py

import (
	"cmp"
	"fmt"
	"iter"
	"math/big"
	"reflect"
	"time"

	"github.com/gojpy/gojpy/internal/platform/pull"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// deepest bounds nesting, which is also how a value that contains itself is caught.
const deepest = 200

var (
	objectType = reflect.TypeFor[*Object]()
	errorType  = reflect.TypeFor[error]()
)

func tooDeep() cpy.Ptr {
	return cpy.Raise(cpy.ValueError, "the value contains itself, or is nested more than %d deep", deepest)
}

// encode converts a Go value. Like all conversion here, it follows the conventions of package cpy.
func encode(value any) cpy.Ptr { return encodeValue(reflect.ValueOf(value), 0) }

func encodeAll(values []any) ([]cpy.Ptr, bool) {
	return encodeItems(reflect.ValueOf(values), 0, indexStep)
}

func encodeValue(v reflect.Value, depth int) cpy.Ptr {
	switch kind := v.Kind(); {
	case depth > deepest:
		return tooDeep()
	case !v.IsValid(), (kind == reflect.Pointer || kind == reflect.Func) && v.IsNil():
		return cpy.None.Retain()
	case v.Type() == objectType:
		o, _ := reflect.TypeAssert[*Object](v)
		p, err := o.retain()
		if err != nil {
			return raise(err)
		}
		return p
	case v.Type() == durationType && runWithTimedeltas.Load() == cpy.Run():
		return encodeDuration(time.Duration(v.Int()))
	case v.CanInt():
		return cpy.Int(v.Int())
	case v.CanUint():
		return cpy.Uint(v.Uint())
	case v.CanFloat():
		return cpy.Float(v.Float())
	case kind == reflect.Bool:
		return cpy.Bool(v.Bool())
	case kind == reflect.String:
		return cpy.Str(v.String())
	case kind == reflect.Interface:
		return encodeValue(v.Elem(), depth)
	case kind == reflect.Pointer:
		return encodeValue(v.Elem(), depth+1)
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		return cpy.Bytes(v.Bytes())
	case kind == reflect.Slice, kind == reflect.Array:
		if items, ok := encodeItems(v, depth+1, indexStep); ok {
			return cpy.List(items...)
		}
		return 0
	case kind == reflect.Map:
		return encodePairs(v.Seq2(), depth+1, keyStep)
	case v.Type() == timeType:
		t, _ := reflect.TypeAssert[time.Time](v)
		return encodeTime(t)
	case v.Type() == bigIntType:
		n, _ := reflect.TypeAssert[big.Int](v)
		return encodeBigInt(&n)
	case kind == reflect.Struct && (v.NumField() == 0 || hasFields(v)):
		return encodePairs(fields(v), depth+1, fieldStep)
	case pull.Item(v.Type()) != nil:
		return encodeIterator(v)
	case kind == reflect.Func:
		return expose(v)
	case v.Type().String() == "jvm.Object": // this package may not import that one
		return cpy.Raise(cpy.TypeError, "a Java object needs bridge.ToPython first")
	}
	return cpy.Raise(cpy.TypeError, "cannot convert a Go %s to Python", v.Type())
}

func encodeItems(v reflect.Value, depth int, step func(int) string) ([]cpy.Ptr, bool) {
	items := make([]cpy.Ptr, v.Len())
	for i := range items {
		if items[i] = encodeValue(v.Index(i), depth); items[i] == 0 {
			cpy.ReleaseAll(items)
			return nil, at(step(i))
		}
	}
	return items, true
}

func encodePairs(pairs iter.Seq2[reflect.Value, reflect.Value], depth int, step func(reflect.Value) string) cpy.Ptr {
	dict := cpy.Dict()
	for key, value := range pairs {
		var convertedValue cpy.Ptr
		convertedKey := encodeValue(key, depth)
		if convertedKey != 0 {
			convertedValue = encodeValue(value, depth)
		}
		if !dict.SetItem(convertedKey, convertedValue) {
			dict.Release()
			at(step(key))
			return 0
		}
	}
	return dict
}

// fields yields the Python name and the value of each exported field that is not tagged "-".
func fields(v reflect.Value) iter.Seq2[reflect.Value, reflect.Value] {
	return func(yield func(name, value reflect.Value) bool) {
		for field, value := range v.Fields() {
			name := cmp.Or(field.Tag.Get("py"), field.Name)
			if field.IsExported() && name != "-" && !yield(reflect.ValueOf(name), value) {
				return
			}
		}
	}
}

// hasFields is false for an opaque struct such as sync.Mutex, which would lose all of its content.
func hasFields(v reflect.Value) bool {
	for range fields(v) {
		return true
	}
	return false
}

// expose makes a Go function callable from Python.
func expose(function reflect.Value) cpy.Ptr {
	signature := function.Type()
	return cpy.Function(func(args []cpy.Ptr) cpy.Ptr {
		in, ok := decodeArguments(signature, args)
		if !ok {
			return 0
		}
		var out []reflect.Value
		cpy.WithoutGIL(func() { out = function.Call(in) })
		if last := len(out) - 1; last >= 0 && signature.Out(last) == errorType {
			if err, failed := reflect.TypeAssert[error](out[last]); failed {
				return raise(err)
			}
			out = out[:last]
		}
		return encodeResults(out)
	})
}

func decodeArguments(signature reflect.Type, args []cpy.Ptr) ([]reflect.Value, bool) {
	fixed, wanted := signature.NumIn(), fmt.Sprint(signature.NumIn())
	if signature.IsVariadic() {
		fixed--
		wanted = fmt.Sprint("at least ", fixed)
	}
	if len(args) < fixed || len(args) > fixed && !signature.IsVariadic() {
		cpy.Raise(cpy.TypeError, "the Go %s takes %s arguments, but %d were given", signature, wanted, len(args))
		return nil, false
	}
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		parameter := signature.In(min(i, signature.NumIn()-1))
		if i >= fixed {
			parameter = parameter.Elem()
		}
		if in[i] = reflect.New(parameter).Elem(); !decode(arg, in[i], 0) {
			return nil, at(argumentStep(i))
		}
	}
	return in, true
}

// encodeResults gives None, the one result, or a tuple.
func encodeResults(out []reflect.Value) cpy.Ptr {
	values := make([]any, len(out))
	for i, value := range out {
		values[i] = value.Interface()
	}
	items, ok := encodeAll(values)
	switch {
	case !ok:
		return 0
	case len(items) == 0:
		return cpy.None.Retain()
	case len(items) == 1:
		return items[0]
	}
	return cpy.Tuple(items...)
}
