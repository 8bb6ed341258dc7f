// Package nested sends random values of random nested types through a conversion.
package nested

import (
	"math"
	"math/big"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// Check fails the test unless trip stores in target, a pointer, the value that it was sent.
// Times and durations are multiples of precision. The seeds are fixed.
func Check(t *testing.T, precision time.Duration, trip func(sent, target any) error) {
	t.Helper()
	for seed := range uint64(500) {
		g := generator{rand.New(rand.NewPCG(seed, 0)), precision}
		kind := g.kind(4)
		sent, received := g.value(kind).Interface(), reflect.New(kind)
		require.NoError(t, trip(sent, received.Interface()), "seed %d: %#v", seed, sent)
		require.Equal(t, sent, received.Elem().Interface(), "seed %d", seed)
	}
}

type generator struct {
	*rand.Rand
	precision time.Duration
}

// The first four can be keys.
var leaves = []any{"", int64(0), int8(0), false, int32(0), uint16(0), 0, 0.0, float32(0), []byte{}, time.Time{}, time.Second, new(big.Int)}

func (g generator) kind(depth int) reflect.Type {
	if depth > 0 {
		switch g.IntN(6) {
		case 0:
			return reflect.SliceOf(g.kind(depth - 1))
		case 1:
			return reflect.ArrayOf(2, g.kind(depth-1))
		case 2:
			return reflect.MapOf(reflect.TypeOf(leaves[g.IntN(4)]), g.kind(depth-1))
		case 3, 4:
			return reflect.StructOf([]reflect.StructField{
				{Name: "First", Type: g.kind(depth - 1)}, {Name: "Second", Type: g.kind(depth - 1)},
				{Name: "Maybe", Type: reflect.PointerTo(reflect.TypeOf(leaves[g.IntN(4)]))},
			})
		}
	}
	return reflect.TypeOf(leaves[g.IntN(len(leaves))])
}

func (g generator) integer() int64 {
	return []int64{math.MinInt64, math.MaxInt64, int64(g.Uint64()), int64(g.Uint64()) >> g.IntN(64)}[g.IntN(4)]
}

func (g generator) value(kind reflect.Type) reflect.Value {
	v := reflect.New(kind).Elem()
	switch v.Interface().(type) {
	case time.Time:
		zone := time.UTC
		if offset := g.IntN(3) * (g.IntN(60_000) - 30_000); offset != 0 {
			zone = time.FixedZone("", offset)
		}
		return reflect.ValueOf(time.Unix(g.Int64N(3e11)-6e10, g.Int64N(1e9)).Truncate(g.precision).In(zone))
	case time.Duration:
		return reflect.ValueOf(time.Duration(g.integer()).Truncate(g.precision))
	case *big.Int:
		return reflect.ValueOf(new(big.Int).Lsh(big.NewInt(g.integer()|1), g.UintN(200)))
	}
	switch kind.Kind() {
	case reflect.Bool:
		v.SetBool(g.IntN(2) == 0)
	case reflect.String:
		for range g.IntN(4) {
			v.SetString(v.String() + []string{"a", "\x00", "é", "😀", "\ufeff"}[g.IntN(5)])
		}
	case reflect.Float32, reflect.Float64:
		v.SetFloat(math.Ldexp(g.NormFloat64(), g.IntN(200)-100))
	case reflect.Pointer:
		if g.IntN(2) == 0 {
			v.Set(reflect.New(kind.Elem()))
			v.Elem().Set(g.value(kind.Elem()))
		}
	case reflect.Slice, reflect.Array:
		if length := g.IntN(4); kind.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(kind, length, length))
		}
		for i := range v.Len() {
			v.Index(i).Set(g.value(kind.Elem()))
		}
	case reflect.Map:
		v.Set(reflect.MakeMap(kind))
		for range g.IntN(4) {
			v.SetMapIndex(g.value(kind.Key()), g.value(kind.Elem()))
		}
	case reflect.Struct:
		for _, field := range v.Fields() {
			field.Set(g.value(field.Type()))
		}
	default:
		return reflect.ValueOf(g.integer()).Convert(kind)
	}
	return v
}
