package jvm_test

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/gojpy/gojpy/jvm"
)

const (
	anyObject  = "java.lang.Object"
	pointClass = things + "$Point"
	nodeClass  = things + "$Node"
)

type point struct {
	X       int
	UserID  string
	Labels  []string `java:"tags"`
	Skipped int      `java:"-"`
}

type base struct{ Serial int64 }

type node struct {
	base
	Next    *node
	Weights []float64
}

func TestGoValuesBecomeTheWantedJavaType(t *testing.T) {
	for _, c := range []struct {
		value       any
		class, want string
	}{
		{nil, anyObject, "null"},
		{(*int)(nil), "java.lang.Integer", "null"},
		{true, anyObject, "Boolean true"},
		{byte(255), anyObject, "Byte -1"},
		{uint16('é'), anyObject, "Character é"},
		{int16(-2), anyObject, "Short -2"},
		{int32(3), "java.lang.Number", "Integer 3"},
		{new(4), anyObject, "Long 4"},
		{4, "java.lang.Short", "Short 4"},
		{1 << 24, "java.lang.Float", "Float 1.6777216E7"},
		{0.1, "java.lang.Float", "Float 0.1"},
		{math.Inf(1), "java.lang.Float", "Float Infinity"},
		{jvm.Of(int8(5)), "java.lang.Long", "Long 5"},
		{"a", "java.lang.CharSequence", "String a"},
		{[]byte{1, 255}, anyObject, "byte[] [1, -1]"},
		{[2]byte{1, 255}, "[I", "int[] [1, 255]"},
		{[]int{1, 2}, anyObject, "ArrayList [1, 2]"},
		{[]int(nil), "java.lang.Iterable", "ArrayList []"},
		{[]int{2, 1, 2}, "java.util.Set", "LinkedHashSet [2, 1]"},
		{[]int{1, 2}, "[D", "double[] [1.0, 2.0]"},
		{[]float64(nil), "[D", "double[] []"},
		{[][]bool{{true}, nil}, "[[Z", "boolean[][] [[true], []]"},
		{[]any{"a", nil}, "[Ljava.lang.String;", "String[] [a, null]"},
		{map[string][]int{"a": {1}}, "java.util.Map", "LinkedHashMap {a=[1]}"},
		{point{1, "u", []string{"t"}, 9}, anyObject, "LinkedHashMap {x=1, userID=u, tags=[t]}"},
		{&point{1, "u", []string{"t"}, 9}, pointClass, "Point Point[x=1, userID=u, tags=[t]]"},
	} {
		assert.Equal(t, c.want, show(t, convert(t, c.value, c.class)), "%#v as %s", c.value, c.class)
	}
}

func TestGoValuesThatDoNotFitAreRefusedWithTheirPlace(t *testing.T) {
	vm := start(t)
	for _, c := range []struct {
		value       any
		class, want string
	}{
		{128, "java.lang.Byte", "does not fit: 128 as Java byte"},
		{-1, "java.lang.Character", "does not fit"},
		{uint64(1 << 63), anyObject, "does not fit"},
		{[]uint64{1 << 63}, "[J", "at [0]: the number does not fit"},
		{1<<24 + 1, "java.lang.Float", "does not fit"},
		{math.MaxInt64, "java.lang.Double", "does not fit"},
		{1e39, "java.lang.Float", "does not fit"},
		{1.0, "java.lang.Integer", "cannot convert float64 to Java int"},
		{1, "java.lang.Boolean", "cannot convert int to Java boolean"},
		{"1", "java.lang.Integer", "cannot convert string to java.lang.Integer"},
		{[]any{1, nil}, "[I", "at [1]: cannot convert nil to Java int"},
		{map[string]any{"k": []any{1, make(chan int)}}, anyObject, `at ["k"][1]: cannot convert chan int`},
		{map[any]int{1: 1, int64(1): 2}, anyObject, "two keys"},
		{time.UTC, anyObject, "no exported fields"},
		{struct{ X int }{}, pointClass, "no field for userID"},
		{struct{ Z int }{}, nodeClass, "has no field z"},
		{struct{ Size int }{9}, "java.util.Random", "has no field size"},
		{func() {}, anyObject, "cannot convert func()"},
		{create(t, anyObject, "()V"), "java.lang.String", "cannot convert java.lang.Object to java.lang.String"},
	} {
		assert.ErrorContains(t, failure(vm.Convert(c.value, c.class)), c.want, "%#v as %s", c.value, c.class)
	}
	assert.ErrorIs(t, failure(vm.Convert([]int{1 << 31}, "[I")), jvm.ErrOverflow)
}

func TestJavaValuesDecodeIntoTheWantedGoType(t *testing.T) {
	for _, c := range []struct {
		value any
		class string
		want  any
	}{
		{-1, "java.lang.Byte", byte(255)},
		{7, "java.lang.Long", 7.0},
		{7, "java.lang.Integer", new(new(uint8(7)))},
		{nil, anyObject, []int(nil)},
		{[]int{1, 2}, "[I", [2]int64{1, 2}},
		{[]int{1, 2}, "[I", []*int{new(1), new(2)}},
		{[]int{}, "[D", []float64{}},
		{[]int{2, 1}, "java.util.Set", []int{2, 1}},
		{map[string]any{"X": 1, "userid": "u", "other": 0}, anyObject, point{X: 1, UserID: "u"}},
		{point{1, "u", []string{"t"}, 9}, pointClass, point{1, "u", []string{"t"}, 0}},
		{node{base{1}, &node{Weights: []float64{2}}, []float64{}}, nodeClass, node{base{1}, &node{Weights: []float64{2}}, []float64{}}},
		{
			[]any{nil, true, int8(1), uint16(2), int16(3), int32(4), 5, float32(6), 7.0, "s", []byte{8}, convert(t, []int{9}, "[S")},
			"[Ljava.lang.Object;",
			[]any{nil, true, int8(1), uint16(2), int16(3), int32(4), int64(5), float32(6), 7.0, "s", []byte{8}, []int16{9}},
		},
		{
			[]any{map[string]int{"a": 1}, map[any]bool{nil: true, 1: false}}, anyObject,
			[]any{map[string]any{"a": int64(1)}, map[any]any{nil: true, int64(1): false}},
		},
	} {
		target := reflect.New(reflect.TypeOf(c.want))
		require.NoError(t, convert(t, c.value, c.class).Value().Decode(target.Interface()), "%#v", c.value)
		assert.Equal(t, c.want, target.Elem().Interface())
	}
	other := static[any](t, "identity", "("+object+")"+object, create(t, "java.lang.StringBuilder", "("+text+")V", "kept"))
	require.IsType(t, new(jvm.Object), other)
	assert.Equal(t, "StringBuilder kept", show(t, other))
}

func TestAFailedDecodeNamesTheFaultAndLeavesTheTarget(t *testing.T) {
	for _, c := range []struct {
		value, before any
		want          string
	}{
		{128, int8(7), "does not fit"},
		{-1, uint(7), "does not fit"},
		{1.0, 7, "cannot convert Java double to int"},
		{nil, 7, "cannot convert null to int"},
		{"1", 7, "cannot convert java.lang.String to int"},
		{[]any{1, "a"}, []int{7}, "at [1]: cannot convert java.lang.String"},
		{[]int{1}, [2]int{7, 8}, "1 elements"},
		{map[any]int{1: 1, int32(1): 2}, map[int]int{7: 8}, "two keys"},
		{map[[1]int]int{{1}: 1}, map[any]int{7: 8}, "a key that is a container"},
		{map[string]any{"x": 1, "tags": 2}, point{X: 7}, "at .Labels:"},
		{create(t, "java.util.ArrayList", "()V"), struct{ Size int }{7}, "has no field size"},
	} {
		target := reflect.New(reflect.TypeOf(c.before))
		target.Elem().Set(reflect.ValueOf(c.before))
		assert.ErrorContains(t, convert(t, c.value, anyObject).Value().Decode(target.Interface()), c.want)
		assert.Equal(t, c.before, target.Elem().Interface())
	}
	assert.ErrorContains(t, jvm.Of(true).Decode(true), "needs a non-nil pointer")
}

func TestValuesSurviveARoundTrip(t *testing.T) {
	type record struct {
		Flag   bool
		Small  int16
		Large  int64
		Real   float64
		Text   string
		Data   []byte
		Scores map[int32][3]float32
	}
	vm := start(t)
	rapid.Check(t, func(t *rapid.T) {
		sent := rapid.Make[record]().Draw(t, "record")
		received, err := jvm.As[record](vm.CallStatic(things, "identity", "("+object+")"+object, sent))
		require.NoError(t, err)
		require.Equal(t, sent, received)
	})
}

func TestLargeContainersNeedFewLocalReferences(t *testing.T) {
	rows := make([]map[string]any, 2000)
	for i := range rows {
		rows[i] = map[string]any{"n": []any{int64(i), "text"}}
	}
	assert.Equal(t, rows, static[[]map[string]any](t, "identity", "("+object+")"+object, rows))
}

func TestAwkwardTextIsUnchanged(t *testing.T) {
	for s, length := range map[string]int{
		"": 0, "a😀b": 4, "a\x00b": 3, "a\xed\xa0\x80b": 3, "\ufeffa": 2, strings.Repeat("é😀", 1000): 3000,
	} {
		converted := convert(t, s, "java.lang.String")
		assert.Equal(t, length, call[int](t, converted, "length", "()I"))
		assert.Equal(t, s, converted.String())
		exception := create(t, "java.lang.Error", "("+text+")V", s)
		assert.Equal(t, s, exceptionIn(t, raise(t, exception), "java.lang.Error", "").Message)
	}
	assert.Equal(t, "a\ufffdb", convert(t, "a\xffb", anyObject).String())
}

func TestAValueThatContainsItselfIsRefused(t *testing.T) {
	type pointer *pointer
	vm := start(t)
	slice, mapping, ring := make([]any, 2), map[string]any{}, new(node)
	var boxed any
	slice[0], slice[1], mapping["self"], ring.Next, boxed = slice, slice, mapping, ring, &boxed
	for _, v := range []any{slice, mapping, ring, boxed} {
		assert.ErrorContains(t, failure(vm.Convert(v, anyObject)), "contains itself")
	}
	assert.ErrorContains(t, failure(vm.Convert(ring, nodeClass)), "contains itself")

	list, linked := create(t, "java.util.ArrayList", "()V"), create(t, nodeClass, "()V")
	call[bool](t, list, "add", "("+object+")Z", list)
	require.NoError(t, vm.Frame(func(f *jvm.Frame) error {
		return f.SetField(linked.Value(), "next", "Lfixtures/Things$Node;", linked)
	}))
	assert.ErrorContains(t, list.Value().Decode(new(any)), "contains itself")
	assert.ErrorContains(t, linked.Value().Decode(new(node)), "contains itself")
	assert.ErrorContains(t, list.Value().Decode(new(pointer)), "nested more than")
}

func TestNestingIsBounded(t *testing.T) {
	nest := func(depth int) (v any) {
		for range depth {
			v = []any{v}
		}
		return v
	}
	assert.Equal(t, nest(200), static[any](t, "identity", "("+object+")"+object, nest(200)))
	err := failure(start(t).Convert(nest(100_000), anyObject))
	assert.ErrorContains(t, err, "nested more than 200 deep")
	assert.Less(t, len(err.Error()), 300)

	deep := convert(t, []any{convert(t, nest(200), anyObject)}, anyObject)
	assert.ErrorContains(t, deep.Value().Decode(new(any)), "nested more than 200 deep")
}
