package py_test

import (
	"math"
	"reflect"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/gojpy/gojpy/py"
)

type point struct {
	X      int    `py:"x"`
	Label  string `py:"-"`
	Tags   []string
	hidden int
}

type celsius float64

func TestGoValuesBecomeTheirPythonCounterparts(t *testing.T) {
	start(t)
	for _, c := range []struct {
		value any
		want  string
	}{
		{nil, "None"},
		{(*int)(nil), "None"},
		{(*py.Object)(nil), "None"},
		{(func())(nil), "None"},
		{true, "True"},
		{int8(-128), "-128"},
		{int64(math.MinInt64), "-9223372036854775808"},
		{uint64(math.MaxUint64), "18446744073709551615"},
		{float32(0.5), "0.5"},
		{celsius(math.Inf(-1)), "-inf"},
		{"", "''"},
		{[]byte{0, 255}, `b'\x00\xff'`},
		{[]byte(nil), "b''"},
		{[]int(nil), "[]"},
		{[2]bool{true}, "[True, False]"},
		{[]any{1, "a", nil, []float64{2}}, "[1, 'a', None, [2.0]]"},
		{map[int]string{1: "a"}, "{1: 'a'}"},
		{new(new(7)), "7"},
		{point{X: 1, Label: "no", Tags: []string{"t"}, hidden: 2}, "{'x': 1, 'Tags': ['t']}"},
		{struct{}{}, "{}"},
		{[]*py.Object{eval(t, "range(3)")}, "[range(0, 3)]"},
	} {
		assert.Equal(t, c.want, apply[string](t, "repr", c.value), "%#v", c.value)
	}
}

func TestGoValuesWithoutACounterpartAreRefused(t *testing.T) {
	start(t)
	for _, c := range []struct {
		value      any
		kind, text string
	}{
		{make(chan int), "TypeError", "cannot convert a Go chan int"},
		{[]any{1, complex(1, 2)}, "TypeError", "complex128"},
		{time.UTC, "TypeError", "time.Location"},
		{"a\xffb", "UnicodeDecodeError", "0xff"},
		{map[string]int{"\xff": 1}, "UnicodeDecodeError", "0xff"},
		{map[[1]int]int{{1}: 1}, "TypeError", "unhashable"},
	} {
		_, err := py.From(c.value)
		raised(t, err, c.kind, c.text)
	}
}

func TestPythonValuesDecodeIntoTheWantedType(t *testing.T) {
	start(t)
	exec(t, "import array, collections, enum, fractions, types")
	for _, c := range []struct {
		expression string
		want       any
	}{
		{"True", true},
		{"True", 1},
		{"-128", int8(-128)},
		{"2**64 - 1", uint64(math.MaxUint64)},
		{"enum.IntEnum('E', 'a b').b", 2},
		{"type('I', (), {'__index__': lambda self: 7})()", uint8(7)},
		{"3", 3.0},
		{"fractions.Fraction(1, 4)", celsius(0.25)},
		{"float('inf')", float32(math.Inf(1))},
		{"'é'", "é"},
		{"b'ab'", []byte("ab")},
		{"memoryview(b'abcd')[::2]", []byte("ac")},
		{"array.array('i', [1, 2])", []byte{1, 2}},
		{"(i * i for i in range(3))", []int{0, 1, 4}},
		{"(1, 2)", [2]float64{1, 2}},
		{"None", []int(nil)},
		{"None", (*int)(nil)},
		{"5", new(5)},
		{"types.MappingProxyType({1: [2]})", map[int][]int{1: {2}}},
		{"{'x': 1, 'Tags': ('t',), 'other': 0}", point{X: 1, Tags: []string{"t"}}},
		{"collections.namedtuple('P', 'x Tags')(2, None)", point{X: 2}},
		{"[None, True, 1, 0.5, 'a', b'b', (2,), {'k': []}]", []any{
			nil, true, int64(1), 0.5, "a", []byte("b"), []any{int64(2)}, map[string]any{"k": []any{}},
		}},
	} {
		target := reflect.New(reflect.TypeOf(c.want))
		require.NoError(t, eval(t, c.expression).Decode(target.Interface()), c.expression)
		assert.Equal(t, c.want, target.Elem().Interface(), c.expression)
	}
}

func TestWhatGoCannotHoldDecodesIntoAnyAsAnObject(t *testing.T) {
	start(t)
	for _, expression := range []string{"18446744073709551616", "{1: 2}", "{3}"} {
		o, ok := value[any](t, expression).(*py.Object)
		require.True(t, ok, expression)
		assert.Equal(t, expression, o.String())
	}
}

func TestAFailedDecodeNamesTheFaultAndLeavesTheTarget(t *testing.T) {
	start(t)
	for _, c := range []struct {
		expression string
		before     any
		kind, text string
	}{
		{"128", int8(1), "OverflowError", "int8"},
		{"2**63", int64(1), "OverflowError", "int64"},
		{"-1", uint(1), "OverflowError", "uint"},
		{"2**64", uint64(1), "OverflowError", "uint64"},
		{"-2**64", uint64(1), "OverflowError", "uint64"},
		{"1e39", float32(1), "OverflowError", "float32"},
		{"10**400", 1.0, "OverflowError", "too large"},
		{"2**53 + 1", 1.0, "ValueError", "exactly"},
		{"2**24 + 1", float32(1), "ValueError", "exactly"},
		{"__import__('decimal').Decimal('0.1')", 1.0, "ValueError", "exactly"},
		{"1.0", 7, "TypeError", "cannot convert a Python 'float' to a Go int"},
		{"None", 7, "TypeError", "'NoneType'"},
		{"'1'", 7.0, "TypeError", "str"},
		{"1", true, "TypeError", "Go bool"},
		{"b'a'", "kept", "TypeError", "'bytes'"},
		{"'ab'", []string{"kept"}, "TypeError", "'str'"},
		{"[1, 'a']", []int{7}, "TypeError", "'str'"},
		{"(1 // i for i in (1, 0))", []int{7}, "ZeroDivisionError", ""},
		{"[1]", [2]int{7, 8}, "ValueError", "cannot convert 1 items"},
		{"[1]", map[int]int{7: 8}, "TypeError", "'list'"},
		{"{(1,): 2}", map[any]int{7: 8}, "TypeError", "'tuple'"},
		{"{0.1: 1, 0.1 + 1e-12: 2}", map[float32]int{7: 8}, "ValueError", "two keys"},
		{"{'x': 1}", point{X: 7}, "KeyError", "Tags"},
		{"object()", point{X: 7}, "AttributeError", "'x'"},
		{"{}", time.Unix(7, 0), "TypeError", "time.Time"},
		{"type('I', (), {'__index__': lambda self: 1 // 0})()", 7, "ZeroDivisionError", ""},
	} {
		t.Run(c.expression, func(t *testing.T) {
			target := reflect.New(reflect.TypeOf(c.before))
			target.Elem().Set(reflect.ValueOf(c.before))
			raised(t, eval(t, c.expression).Decode(target.Interface()), c.kind, c.text)
			assert.Equal(t, c.before, target.Elem().Interface())
		})
	}
	raised(t, eval(t, "1").Decode(1), "TypeError", "must be a pointer")
	raised(t, eval(t, "1").Decode(nil), "TypeError", "must be a pointer")
}

func TestValuesSurviveARoundTrip(t *testing.T) {
	type record struct {
		Flag   bool
		Small  int16
		Large  uint64
		Real   float64
		Text   string
		Scores map[int64][3]float32
	}
	start(t)
	identity := eval(t, "lambda x: x")
	rapid.Check(t, func(t *rapid.T) {
		sent := rapid.Make[record]().Draw(t, "record")
		received, err := py.Call[record](identity, sent)
		require.NoError(t, err)
		require.Equal(t, sent, received)
	})
}

func TestAwkwardTextIsUnchangedOnEveryRoute(t *testing.T) {
	start(t)
	for text, literal := range map[string]string{
		"a😀b": `'a\U0001f600b'`, "a\x00b": `'a\x00b'`, "a\xed\xa0\x80b": `'a\ud800b'`, "\ufeffa": `'\ufeffa'`,
	} {
		assert.Equal(t, literal, apply[string](t, "ascii", text), "as an argument")
		assert.Equal(t, text, value[string](t, literal), "as a result")
		assert.Equal(t, text, eval(t, literal).String())

		holder := eval(t, "Counted()")
		require.NoError(t, holder.SetAttr(text, 1))
		assert.Equal(t, 1, apply[int](t, "lambda o: getattr(o, "+literal+")", holder), "as the name of an attribute")

		assert.Equal(t, text, caught(t, py.Exec("raise ValueError("+literal+")"), "ValueError", "").Message)
	}
	assert.Equal(t, "\ufeffa😀", value[string](t, "'\ufeffa😀'"), "in source code")
	// CPython takes neither of these in source code. What follows them must not be cut off in silence.
	assert.ErrorContains(t, py.Exec("x = 1\x00 + 1"), "null bytes")
	assert.ErrorContains(t, py.Exec("x = '\xed\xa0\x80'"), "surrogates not allowed")
}

func TestAValueThatContainsItselfIsRefused(t *testing.T) {
	type node struct{ Next *node }
	type pointer *pointer
	start(t)
	slice, mapping, ring := make([]any, 2), map[string]any{}, new(node)
	var boxed any
	slice[0], slice[1], mapping["self"], ring.Next, boxed = slice, slice, mapping, ring, &boxed
	for _, v := range []any{slice, mapping, ring, boxed} {
		_, err := py.From(v)
		raised(t, err, "ValueError", "contains itself")
	}

	exec(t, "loop = []; loop += [loop, loop]; ring = {}; ring['Next'] = ring")
	raised(t, eval(t, "loop").Decode(new(any)), "ValueError", "contains itself")
	raised(t, eval(t, "ring").Decode(new(any)), "ValueError", "contains itself")
	raised(t, eval(t, "ring").Decode(new(node)), "ValueError", "contains itself")
	raised(t, eval(t, "1").Decode(new(pointer)), "ValueError", "nested more than")
}

func TestNestingIsBoundedAtTwoHundred(t *testing.T) {
	start(t)
	nest := func(depth int) (v any) {
		for range depth {
			v = []any{v}
		}
		return v
	}
	assert.Equal(t, nest(200), apply[any](t, "lambda x: x", nest(200)))
	_, err := py.From(nest(100_000))
	raised(t, err, "ValueError", "nested more than 200 deep")

	exec(t, "deep = None\nfor _ in range(10_000): deep = [deep]")
	raised(t, eval(t, "deep").Decode(new(any)), "ValueError", "nested more than 200 deep")
}

func TestConversionsLeakNoReference(t *testing.T) {
	start(t)
	exec(t, "sentinel = Counted()")
	sentinel, identity := eval(t, "sentinel"), eval(t, "lambda *args, **keywords: args")
	before := value[int](t, "sys.getrefcount(sentinel)")
	for range 10 {
		result, err := identity.Call(sentinel, map[string]any{"a": sentinel}, py.Keywords{"k": sentinel})
		require.NoError(t, err)
		require.Error(t, result.Decode(new([]int)))
		result.Close()
		_, err = identity.Call(sentinel, []any{sentinel, map[string]any{"k": []any{sentinel, make(chan int)}}})
		require.Error(t, err)
		require.Error(t, sentinel.SetItem(sentinel, make(chan int)))
	}
	assert.Equal(t, before, value[int](t, "sys.getrefcount(sentinel)"))
}
