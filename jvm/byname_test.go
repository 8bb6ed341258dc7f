package jvm_test

import (
	"context"
	"io"
	"iter"
	"math/big"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/testenv/nested"
	"github.com/gojpy/gojpy/jvm"
)

const named = "fixtures.Named"

type order struct {
	Name  string
	Sizes []int
	TTL   time.Duration
}

func TestTheArgumentsChooseTheOverload(t *testing.T) {
	start(t)
	for _, c := range []struct {
		name string
		args []any
		want string
	}{
		{"wide", []any{int8(1)}, "int"},
		{"wide", []any{uint16(1)}, "int"},
		{"wide", []any{jvm.Of(int32(1))}, "int"},
		{"wide", []any{1}, "long"},
		{"wide", []any{float32(1)}, "double"},
		{"wide", []any{true}, "Object"},
		{"wide", []any{time.Second}, "Object"},
		{"wide", []any{convert(t, 1, "java.lang.Integer")}, "Object"},
		{"wide", []any{"a"}, "CharSequence"},
		{"wide", []any{must(jvm.New("java.lang.StringBuilder"))}, "CharSequence"},
		{"wide", nil, "Object...0"},
		{"wide", []any{1, "a"}, "Object...2"},
		{"wide", []any{[]int{1, 2, 3}}, "Object...3"},
		{"wide", []any{[]byte{1}}, "Object"},
		{"wide(int)", []any{1}, "int"},
		{"wide(java.lang.Object...)", []any{1}, "Object...1"},
		{"boxed", []any{1}, "Integer"},
		{"boxed", []any{int32(1)}, "Integer"},
		{"boxed", []any{int64(1)}, "Number"},
		{"boxed", []any{big.NewInt(1)}, "Number"},
		{"boxed", []any{1, 2}, "int..."},
		{"boxed", []any{[]int{1}}, "int..."},
		{"narrow", []any{int8(1)}, "byte"},
		{"narrow", []any{convert(t, 1, "java.lang.Short")}, "short"},
		{"narrow", []any{0.5}, "float"},
		{"many", []any{[]int{1}}, "Collection"},
		{"many", []any{[]byte{1}}, "byte[]"},
		{"many", []any{map[int]int{}}, "Map"},
		{"many", []any{&order{}}, "Order"},
		{"many", []any{point{}}, "Map"},
		{"task", []any{func() {}}, "Runnable"},
		{"task", []any{func() (int, error) { return 0, nil }}, "Callable"},
		{"when", []any{time.Now()}, "Instant"},
		{"tie(java.io.Serializable)", []any{"a"}, "Serializable"},
	} {
		got, err := jvm.Call[string](named, c.name, c.args...)
		assert.NoError(t, err)
		assert.Equal(t, c.want, got, "%s%v", c.name, c.args)
	}
}

func TestCallsByNameReachWhatJavaSourceDoes(t *testing.T) {
	start(t)
	list := must(jvm.New("java.util.ArrayList", []int{7, 1, 9}))
	assert.Equal(t, 7, must(jvm.Call[int](list, "remove", 0)), "by index")
	assert.True(t, must(jvm.Call[bool](list, "remove", int64(1))), "by value")
	hidden := must(jvm.Call[*jvm.Object]("java.util.List", "of", "a", "b"))
	assert.Equal(t, 2, must(jvm.Call[int](must(jvm.Call[*jvm.Object](hidden, "stream")), "count")))
	assert.Equal(t, 3, must(jvm.Call[int](must(jvm.New("java.lang.StringBuilder", "abc")), "length")))
	assert.Equal(t, "Object", must(jvm.Call[string](must(jvm.New(named+"$Shown")), "inherited", 1)))
	assert.Equal(t, "[1, 2]", must(jvm.Call[string]("java.util.Arrays", "toString", []int16{1, 2})))
	assert.Equal(t, "a 1", must(jvm.Call[string]("java.lang.String", "format", "%s %d", "a", 1)))
	assert.Equal(t, "a,b", must(jvm.Call[string]("java.lang.String", "join", ",", []string{"a", "b"})))
	assert.Equal(t, "3.00", must(jvm.Call[*jvm.Object](must(jvm.New("java.math.BigDecimal", 3)), "setScale", 2, "UP")).String())
	assert.Equal(t, 6, must(jvm.Call[int](named, "total", map[string][]order{"a": {{Sizes: []int{1, 2}}, {Sizes: []int{3}}}})))
	assert.Nil(t, must(jvm.Call[*string]("java.util.Optional", "empty")))
	assert.Equal(t, "a", must(jvm.Call[string]("java.util.Optional", "of", "a")))

	o := must(jvm.New(named))
	require.NoError(t, jvm.Set(o, "count", 4))
	assert.Equal(t, 4, must(jvm.Get[int](o, "count")))
	require.NoError(t, jvm.Set(named, "shared", []int{5}))
	assert.Equal(t, []any{int32(5)}, must(jvm.Get[any](o, "shared")))
	assert.Equal(t, "MONDAY", must(jvm.Get[string]("java.time.DayOfWeek", "MONDAY")))
}

func TestAWrongCallByNameSaysWhatWouldBeRight(t *testing.T) {
	start(t)
	closed := must(jvm.New(named))
	closed.Close()
	for want, err := range map[string]error{
		`no public method "wied"; it has boxed, equals`:                                   failure(jvm.Call[any](named, "wied")),
		"no overload takes (string); there are:\n\tnarrow(byte), static\n\tnarrow(float)": failure(jvm.Call[any](named, "narrow", "a")),
		"ambiguous; use one of these as the name:\n\ttie(java.io.Serializable)":           failure(jvm.Call[any](named, "tie", "a")),
		"(nil) is ambiguous":                          failure(jvm.Call[any](named, "wide", nil)),
		"no overload has those parameters":            failure(jvm.Call[any](named, "wide(char)", 1)),
		"no static overload takes ()":                 failure(jvm.Call[any]("java.lang.String", "length")),
		"no overload takes (int)":                     failure(jvm.Call[any](convert(t, "a", anyObject), "compareTo", 1)),
		"no overload takes (time.Duration)":           failure(jvm.Call[any]("java.lang.Math", "abs", time.Second)),
		"no overload takes (map[string][]string)":     failure(jvm.Call[any](named, "total", map[string][]string{})),
		`["a"][0].Sizes[1]: the number does not fit`:  failure(jvm.Call[any](named, "total", map[string][]order{"a": {{Sizes: []int{1, 1 << 40}}}})),
		"argument 1: the number does not fit":         failure(jvm.New("java.util.ArrayList", 1<<40)),
		"result: the number does not fit":             failure(jvm.Call[int8]("java.lang.Math", "abs", 300)),
		"returns void, which cannot become a Go int":  failure(jvm.Call[int]("java.lang.Thread", "yield")),
		"no public constructor":                       failure(jvm.New("java.lang.Math")),
		"ClassPath":                                   failure(jvm.New("no.Such")),
		"is null":                                     failure(jvm.Call[any]((*jvm.Object)(nil), "toString")),
		"is closed":                                   failure(jvm.Call[any](closed, "toString")),
		`no public field "cnt"; it has count, shared`: failure(jvm.Get[int](named, "cnt")),
		"not static":                                  failure(jvm.Get[int](named, "count")),
		"final":                                       jvm.Set(things, "CONSTANT", 1),
	} {
		assert.ErrorContains(t, err, want)
	}
}

func TestBindStructChecksEverythingAtOnce(t *testing.T) {
	start(t)
	var wrong struct {
		Length   func(*jvm.Object) (int, error)
		Lenght   func(*jvm.Object) (int, error)
		CharAt   func(*jvm.Object, string) (int, error)
		IsEmpty  func(*jvm.Object) (string, error)
		Trim     func(*jvm.Object) string
		Split    func(*jvm.Object, string) ([]int, error)
		ValueOf  func([]chan int) (string, error)
		GetBytes func(*jvm.Object, *jvm.Object) ([]byte, error)
		Number   int
	}
	err := jvm.BindStruct("java.lang.String", &wrong)
	for _, field := range []string{"Lenght", "CharAt", "IsEmpty", "Trim", "Split", "ValueOf", "GetBytes", "Number"} {
		assert.ErrorContains(t, err, "field "+field+": ")
	}
	assert.NotContains(t, err.Error(), "field Length")
	assert.Nil(t, wrong.Length)
	assert.ErrorContains(t, jvm.BindStruct(named, wrong), "pointer to a struct")
}

func TestBoundFunctionsCallJava(t *testing.T) {
	start(t)
	var text struct {
		New    func([]byte, string) (*jvm.Object, error)
		CharAt func(*jvm.Object, int) (rune, error)
		Format func(context.Context, string, ...any) (string, error)
		Join   func(string, string, string) (string, error)
		Other  int `java:"-"`
	}
	require.NoError(t, jvm.BindStruct("java.lang.String", &text))
	o := must(text.New([]byte("é!"), "UTF-8"))
	assert.Equal(t, '!', must(text.CharAt(o, 1)))
	assert.Equal(t, "1 a", must(text.Format(t.Context(), "%d %s", 1, "a")))
	assert.Equal(t, "a-b", must(text.Join("-", "a", "b")))
	assert.ErrorIs(t, failure(text.CharAt(o, 1<<32)), jvm.ErrOverflow)
	assert.ErrorContains(t, failure(text.CharAt(nil, 0)), "null")
	assert.ErrorContains(t, failure(text.CharAt(must(jvm.New(named)), 0)), "receiver")
	thrown(t, failure(text.CharAt(o, 2)), "java.lang.StringIndexOutOfBoundsException", "")

	var bound struct {
		Length func() (int, error)
	}
	require.NoError(t, jvm.BindStruct(o, &bound))
	assert.Equal(t, 2, must(bound.Length()))
	o.Close()
	assert.ErrorIs(t, failure(bound.Length()), jvm.ErrClosed)
}

func TestRandomNestedValuesComeBackUnchanged(t *testing.T) {
	start(t)
	nested.Check(t, time.Nanosecond, func(sent, target any) error {
		o, err := jvm.Call[*jvm.Object](things, "identity", sent)
		if err != nil {
			return err
		}
		defer o.Close()
		return o.Value().Decode(target)
	})
}

func TestTimesAndBigIntsAreJavasOwn(t *testing.T) {
	vm := start(t)
	noon := time.Date(2020, 1, 2, 12, 0, 0, 5e6, time.FixedZone("", -3600))
	huge := new(big.Int).Lsh(big.NewInt(-1), 70)
	assert.Equal(t, "OffsetDateTime 2020-01-02T12:00:00.005-01:00", show(t, noon))
	assert.Equal(t, "LinkedHashMap {time=2020-01-02T12:00:00.005-01:00}", show(t, struct{ time.Time }{noon}))
	assert.Equal(t, "Duration PT1M30S", must(jvm.Call[string](things, "show", 90*time.Second)))
	assert.Equal(t, "BigInteger -1180591620717411303424", show(t, huge))
	assert.Equal(t, "BigDecimal 7", show(t, convert(t, 7, "java.math.BigDecimal")))
	assert.Equal(t, "Long 7", show(t, convert(t, time.Duration(7), "java.lang.Long")))
	for _, class := range []string{"java.time.ZonedDateTime", "java.time.Instant", "java.sql.Timestamp", "java.util.Date"} {
		assert.True(t, noon.Equal(must(jvm.As[time.Time](convert(t, noon, class).Value(), nil))), class)
	}
	assert.Equal(t, "0", must(jvm.Get[*big.Int]("java.math.BigInteger", "ZERO")).String())
	assert.Equal(t, 10, must(jvm.Get[int]("java.math.BigInteger", "TEN")))
	assert.Equal(t, "5", must(jvm.Call[*big.Int]("java.lang.Math", "abs", big.NewInt(-5))).String())

	assert.ErrorContains(t, failure(vm.Convert(noon.Add(1), "java.util.Date")), "lose digits")
	assert.ErrorContains(t, failure(jvm.Call[time.Time](things, "identity", must(jvm.Call[any]("java.time.LocalDate", "now")))), "needs an instant")
	assert.ErrorIs(t, failure(jvm.Call[any]("java.lang.Math", "abs", huge)), jvm.ErrOverflow)
	assert.ErrorIs(t, failure(jvm.Call[int](things, "identity", huge)), jvm.ErrOverflow)
	assert.ErrorIs(t, failure(jvm.Call[time.Duration]("java.time.Duration", "ofDays", 1_000_000)), jvm.ErrOverflow)
}

func TestIteratorsCrossLazily(t *testing.T) {
	start(t)
	var stopped atomic.Int32
	endless := func(yield func(int) bool) {
		defer stopped.Add(1)
		for n := 1; yield(n); {
			n++
		}
	}
	assert.Equal(t, 3, must(jvm.Call[int](named, "firstTwo", endless)))
	assert.EqualValues(t, 1, stopped.Load())
	assert.Equal(t, 1, must(jvm.Call[int](named, "first", endless)))
	testenv.AwaitCollecting(t, "the dropped iterator is stopped", func() bool {
		must(jvm.Call[any]("java.lang.System", "gc"))
		return stopped.Load() == 2
	})
	two := slices.Values([]int{1, 2})
	assert.Equal(t, []int{1, 2, 1, 2}, must(jvm.Call[[]int](named, "twice", two)))
	assert.Equal(t, 2, must(jvm.Call[int]("java.util.Collections", "max", two)))
	thrown(t, failure(jvm.Call[any](named, "first", slices.Values([]int{}))), "java.util.NoSuchElementException", "")
	assert.ErrorIs(t, failure(jvm.Call[any](named, "first", iter.Seq2[int, error](func(yield func(int, error) bool) { yield(0, io.EOF) }))), io.EOF)

	stream := must(jvm.Call[*jvm.Object]("java.util.stream.IntStream", "range", 0, 1<<30))
	stream = must(jvm.Call[*jvm.Object](stream, "onClose", func() { stopped.Add(1) }))
	for n, err := range jvm.Items[int](stream) {
		if require.NoError(t, err); n == 2 {
			break
		}
	}
	assert.EqualValues(t, 3, stopped.Load())
	for want, source := range map[string]any{"at [1]: cannot convert": []any{1, "a", 3}, "no Iterable": 1, "null": nil} {
		var last error
		for _, last = range jvm.Items[int](convert(t, source, anyObject)) {
		}
		assert.ErrorContains(t, last, want)
	}
}

func interrupted() bool { return must(jvm.Call[bool]("java.lang.Thread", "interrupted")) }

func TestAContextInterruptsJavaAndNoLaterCall(t *testing.T) {
	vm := start(t)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	ctx, cancel := context.WithCancel(t.Context())
	_, err := jvm.CallContext[any](ctx, named, "sleepAfter", cancel)
	assert.ErrorIs(t, err, context.Canceled)
	thrown(t, err, "java.lang.InterruptedException", "")
	assert.ErrorIs(t, vm.FrameContext(ctx, func(*jvm.Frame) error { return io.EOF }), context.Canceled)

	for i := range 300 {
		ctx, cancel := context.WithCancel(t.Context())
		require.NoError(t, vm.FrameContext(ctx, func(*jvm.Frame) error {
			if cancel(); i%2 == 0 {
				return failure(jvm.Call[any](named, "spinAfter", func() {}))
			}
			return nil
		}))
		require.False(t, interrupted())
	}
}

func TestAnInnerContextLeavesTheOuterOnesInterrupt(t *testing.T) {
	vm := start(t)
	outer, cancel := context.WithCancel(t.Context())
	defer cancel()
	inner, cancelInner := context.WithCancel(t.Context())
	defer cancelInner()
	err := vm.FrameContext(outer, func(*jvm.Frame) error {
		require.NoError(t, vm.FrameContext(inner, func(*jvm.Frame) error {
			must(jvm.Call[any](named, "spinAfter", cancelInner))
			require.True(t, interrupted())
			return failure(jvm.Call[any](named, "spinAfter", cancel))
		}))
		assert.True(t, interrupted())
		return nil
	})
	assert.NoError(t, err)
}

func TestABurstOfCallsWaitsInGoUnlessTheyWaitForEachOther(t *testing.T) {
	testenv.InChild(t, func() {
		start(t)
		burst := func(goroutines int, f func()) {
			var group sync.WaitGroup
			for range goroutines {
				group.Go(f)
			}
			group.Wait()
		}
		base := must(jvm.New("java.math.BigInteger", "3"))
		work := func() { must(jvm.Call[*jvm.Object](base, "pow", 5000)).Close() }
		work()
		var begun atomic.Int64
		burst(2000, func() {
			if begun.Add(1) == 300 { // those who wait for a collection do not wait for each other
				must(jvm.Call[any]("java.lang.System", "gc"))
			}
			work()
		})
		t.Log(testenv.OSThreads(t), "threads")
		assert.Less(t, testenv.OSThreads(t), 500+4*runtime.NumCPU())

		barrier := must(jvm.New("java.util.concurrent.CyclicBarrier", 150))
		burst(150, func() { must(jvm.Call[int](barrier, "await")) })
	})
}

func BenchmarkCall(b *testing.B) {
	vm := must(jvm.Start(jvm.Config{}))
	var math struct {
		Hypot func(x, y float64) (float64, error)
	}
	check(jvm.BindStruct("java.lang.Math", &math))
	hypot := must(vm.Method("java.lang.Math", "hypot", "(DD)D"))
	for name, call := range map[string]func(){
		"Call":       func() { must(jvm.Call[float64]("java.lang.Math", "hypot", 3.0, 4.0)) },
		"BindStruct": func() { must(math.Hypot(3, 4)) },
		"Method":     func() { must(hypot.Call(jvm.Of(3.0), jvm.Of(4.0))) },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				call()
			}
		})
	}
}
