package py

import (
	"bytes"
	"math"
	"reflect"
	"strconv"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

func decodeInto(p cpy.Ptr, target any) bool {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return cpy.Raise(cpy.TypeError, "the target of Decode must be a pointer that is not nil, not %T", target) != 0
	}
	decoded := reflect.New(pointer.Type().Elem()).Elem()
	if p == 0 || !decode(p, decoded, 0) {
		return false
	}
	pointer.Elem().Set(decoded)
	return true
}

func mismatch(p cpy.Ptr, to reflect.Value) bool {
	return cpy.Raise(cpy.TypeError, "cannot convert a Python '%s' to a Go %s", p.TypeName(), to.Type()) != 0
}

func overflow(to reflect.Value) bool {
	return cpy.Raise(cpy.OverflowError, "the number does not fit a Go %s", to.Type()) != 0
}

// decode stores p in to, which must be zero.
func decode(p cpy.Ptr, to reflect.Value, depth int) bool {
	value := p.Classify()
	switch kind := to.Kind(); {
	case depth > deepest:
		return tooDeep() != 0
	case to.Type() == objectType:
		to.Set(reflect.ValueOf(adopt(p.Retain(), cpy.Run())))
	case p == cpy.None && (kind == reflect.Pointer || kind == reflect.Slice || kind == reflect.Map || kind == reflect.Interface):
		// It stays nil.
	case (kind == reflect.Interface || kind == reflect.Bool) && value.Kind == abi.KindObject && isNumPyScalar(p):
		return decodeScalar(p, to, depth)
	case kind == reflect.Interface && to.NumMethod() == 0:
		natural := reflect.New(naturalType(p, value)).Elem()
		defer to.Set(natural)
		return decode(p, natural, depth)
	case kind == reflect.Pointer:
		to.Set(reflect.New(to.Type().Elem()))
		return decode(p, to.Elem(), depth+1)
	case kind == reflect.Bool && value.Kind == abi.KindBool:
		to.SetBool(value.Bits != 0)
	case to.Type() == durationType && value.Kind == abi.KindObject && !has(p, "__index__"):
		return decodeDuration(p, to)
	case to.Type() == timeType:
		return decodeTime(p, to)
	case to.Type() == bigIntType:
		return decodeBigInt(p, to)
	case to.CanInt(), to.CanUint():
		return decodeInteger(p, value, to)
	case to.CanFloat():
		x, ok := p.AsFloat()
		if ok && !math.IsInf(x, 0) && to.OverflowFloat(x) {
			return overflow(to)
		}
		to.SetFloat(x)
		return ok && (value.Kind == abi.KindFloat || isExactly(p, to))
	case kind == reflect.String && value.Kind == abi.KindStr:
		text, ok := p.Text()
		to.SetString(text)
		return ok
	case value.Kind != abi.KindObject:
		return mismatch(p, to)
	case kind == reflect.Slice, kind == reflect.Array:
		return decodeItems(p, to, depth+1)
	case kind == reflect.Map && isMapping(p):
		return decodeMap(p, to, depth+1)
	case kind == reflect.Struct && hasFields(to):
		return decodeStruct(p, to, depth+1)
	default:
		return mismatch(p, to)
	}
	return true
}

func naturalType(p cpy.Ptr, value cpy.Value) reflect.Type {
	switch {
	case value.Kind == abi.KindBool:
		return reflect.TypeFor[bool]()
	case value.Kind == abi.KindInt:
		return reflect.TypeFor[int64]()
	case value.Kind == abi.KindFloat:
		return reflect.TypeFor[float64]()
	case value.Kind == abi.KindStr:
		return reflect.TypeFor[string]()
	case p.Is(cpy.BytesType):
		return reflect.TypeFor[[]byte]()
	case p.Is(cpy.ListType), p.Is(cpy.TupleType):
		return reflect.TypeFor[[]any]()
	case p.Is(cpy.DictType) && hasTextKeys(p):
		return reflect.TypeFor[map[string]any]()
	}
	return objectType
}

func hasTextKeys(dict cpy.Ptr) bool {
	keys, tuple := dict.Items()
	defer tuple.Release()
	cpy.ClearError() // a subclass that cannot be iterated fails again when it is decoded
	for _, key := range keys {
		if key.Classify().Kind != abi.KindStr {
			return false
		}
	}
	return true
}

func isMapping(p cpy.Ptr) bool { return p.Is(cpy.DictType) || has(p, "keys") }

func has(p cpy.Ptr, attribute string) bool {
	defer cpy.ClearError()
	return p.Attr(attribute).Discard()
}

func decodeInteger(p cpy.Ptr, value cpy.Value, to reflect.Value) bool {
	if value.Kind != abi.KindInt && value.Kind != abi.KindBigInt && value.Kind != abi.KindBool {
		if !has(p, "__index__") { // NumPy's integers are no ints
			return mismatch(p, to)
		}
		operator := cpy.Import("operator")
		defer operator.Release()
		return decodeOwned(operator.Call("index", p.Retain()), to, 0)
	}
	if to.CanInt() {
		if value.Kind == abi.KindBigInt || to.OverflowInt(value.Bits) {
			return overflow(to)
		}
		to.SetInt(value.Bits)
		return true
	}
	n, fits := uint64(value.Bits), value.Bits >= 0
	if value.Kind == abi.KindBigInt {
		digits, _ := p.Call("__format__", cpy.Str("x")).TakeText()
		var err error
		n, err = strconv.ParseUint(digits, 16, 64)
		fits = err == nil
	}
	if !fits || to.OverflowUint(n) {
		return overflow(to)
	}
	to.SetUint(n)
	return true
}

func isExactly(p cpy.Ptr, to reflect.Value) bool {
	exact := interp.Support().Call("is_exactly", p.Retain(), cpy.Float(to.Float()))
	return exact.Discard() && (exact == cpy.True ||
		cpy.Raise(cpy.ValueError, "a Go %s cannot hold the number exactly (pass it through float() to round it)", to.Type()) != 0)
}

func decodeItems(p cpy.Ptr, to reflect.Value, depth int) bool {
	if to.Kind() == reflect.Slice && to.Type().Elem().Kind() == reflect.Uint8 && p.HasBuffer() {
		if buffer, ok := p.Buffer(false); ok {
			defer buffer.Release()
			if buffer.ItemSize == 1 {
				to.SetBytes(bytes.Clone(unsafe.Slice((*byte)(buffer.Data), buffer.Size)))
				return true
			}
		}
		cpy.ClearError() // not one run of bytes, so go item by item
	}
	items, tuple := p.Items()
	if tuple == 0 {
		return false
	}
	defer tuple.Release()
	if to.Kind() == reflect.Slice {
		to.Set(reflect.MakeSlice(to.Type(), len(items), len(items)))
	} else if to.Len() != len(items) {
		return cpy.Raise(cpy.ValueError, "cannot convert %d items to a Go %s", len(items), to.Type()) != 0
	}
	for i, item := range items {
		if !decode(item, to.Index(i), depth) {
			return at(indexStep(i))
		}
	}
	return true
}

func decodeMap(p cpy.Ptr, to reflect.Value, depth int) bool {
	view := p.Call("keys")
	defer view.Release()
	keys, tuple := view.Items()
	defer tuple.Release()
	to.Set(reflect.MakeMapWithSize(to.Type(), len(keys)))
	for _, key := range keys {
		goKey, goValue := reflect.New(to.Type().Key()).Elem(), reflect.New(to.Type().Elem()).Elem()
		if !decode(key, goKey, depth) {
			return at("[key]")
		}
		if !decodeOwned(p.Item(key), goValue, depth) {
			return at(keyStep(goKey))
		}
		if !goKey.Comparable() {
			return mismatch(key, goKey)
		}
		if to.MapIndex(goKey).IsValid() {
			return cpy.Raise(cpy.ValueError, "two keys become the same in a Go %s", to.Type()) != 0
		}
		to.SetMapIndex(goKey, goValue)
	}
	return tuple != 0
}

func decodeStruct(p cpy.Ptr, to reflect.Value, depth int) bool {
	get := p.Get
	if isMapping(p) {
		get = p.Item
	}
	for name, field := range fields(to) {
		key := cpy.Str(name.String())
		found := get(key)
		if key.Release(); found == 0 {
			return false
		}
		if !decodeOwned(found, field, depth) {
			return at(fieldStep(name))
		}
	}
	return true
}

func decodeOwned(p cpy.Ptr, to reflect.Value, depth int) bool {
	defer p.Release()
	return p != 0 && decode(p, to, depth)
}
