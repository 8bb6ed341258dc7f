package jvm_test

import (
	"errors"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/jvm"
)

func raise(t *testing.T, throwable *jvm.Object) error {
	return failure(start(t).CallStatic(things, "raise", "(Ljava/lang/Throwable;)V", throwable))
}

func TestEveryPrimitiveCrossesAtItsLimits(t *testing.T) {
	const signature = "(ZBCSIJFD" + text + ")" + text
	const want = "true -128 \uffff -32768 -2147483648 -9223372036854775808 -0.5 4.9E-324 end"
	assert.Equal(t, want, static[string](t, "join", signature,
		true, -128, 0xffff, math.MinInt16, math.MinInt32, math.MinInt64, -0.5, math.SmallestNonzeroFloat64, "end"))

	joined, err := jvm.As[string](method(t, things, "join", signature).Call(
		jvm.Of(true), jvm.Of(int8(-128)), jvm.Of(uint16(0xffff)), jvm.Of(int16(math.MinInt16)), jvm.Of(int32(math.MinInt32)),
		jvm.Of(int64(math.MinInt64)), jvm.Of(float32(-0.5)), jvm.Of(math.SmallestNonzeroFloat64), convert(t, "end", anyObject).Value()))
	require.NoError(t, err)
	assert.Equal(t, want, joined)

	minusOne := convert(t, -1, anyObject)
	for name, letter := range map[string]string{"byte": "B", "short": "S", "int": "I", "long": "J", "float": "F", "double": "D"} {
		assert.Equal(t, -1.0, call[float64](t, minusOne, name+"Value", "()"+letter), name)
	}
}

func TestAWrongCallIsAnErrorAndNoCrash(t *testing.T) {
	vm, builder := start(t), create(t, "java.lang.StringBuilder", "()V")
	length := method(t, "java.lang.String", "length", "()I")
	for want, err := range map[string]error{
		"is it on Config.ClassPath?":           failure(vm.New("no.Such", "()V")),
		"names a class, with its package":      failure(vm.New("ArrayList", "()V")),
		"as in java.util.Map$Entry":            failure(vm.New("java.util.AbstractMap.SimpleEntry", "()V")),
		`"a..b" is not a class name`:           failure(vm.New("a..b", "()V")),
		`"(int)" is not a method signature`:    failure(vm.CallStatic("java.lang.Math", "abs", "(int)", 1)),
		"java.lang.NoSuchMethodError":          failure(vm.CallStatic("java.lang.String", "length", "()I")),
		"it takes 1 arguments, not 2":          failure(vm.CallStatic("java.lang.Math", "abs", "(I)I", 1, 2)),
		"argument 1: cannot convert string":    failure(vm.CallStatic("java.lang.Math", "abs", "(I)I", "1")),
		"argument 1: the number does not fit":  failure(vm.CallStatic("java.lang.Math", "abs", "(I)I", 1<<31)),
		"java.lang.InstantiationException":     failure(vm.New("java.lang.Number", "()V")),
		"an initialiser cannot be called":      failure(builder.Call("<init>", "()V")),
		"the Java object is null":              failure((*jvm.Object)(nil).Call("toString", "()"+text)),
		"String.length: the Java object is nu": failure(length.Call(jvm.Value{})),
		"must be the receiver":                 failure(length.Call()),
		"receiver: cannot convert java.lang.S": failure(length.Call(builder.Value())),
		"receiver: cannot convert int32":       failure(length.Call(jvm.Of(int32(1)))),
		"ExceptionInInitializerError":          failure(vm.New(things+"$Broken", "()V")),
	} {
		assert.ErrorContains(t, err, want)
	}
}

func TestAClassThatIsThereIsNotBlamedOnTheClassPath(t *testing.T) {
	for range 2 {
		assert.NotContains(t, failure(start(t).New(things+"$Broken", "()V")).Error(), "ClassPath")
	}
}

func TestAMethodServesAllThreeKindsOfCall(t *testing.T) {
	list, err := method(t, "java.util.ArrayList", "<init>", "(I)V").Call(jvm.Of(int64(4)))
	require.NoError(t, err)
	add, get := method(t, "java.util.List", "add", "("+object+")Z"), method(t, "java.util.List", "get", "(I)"+object)
	for _, item := range []jvm.Value{jvm.Of(1.5), {}, list} {
		added, err := add.Call(list, item)
		require.NoError(t, err)
		assert.True(t, added.Bool())
	}
	assert.Equal(t, "[1.5, null, (this Collection)]", list.String())

	for range 2 { // the second call takes the fast path
		item, err := get.Call(list, jvm.Of(int32(1)))
		require.NoError(t, err)
		assert.True(t, item.IsNull())
		thrown(t, failure(get.Call(list, jvm.Of(int32(3)))), "java.lang.IndexOutOfBoundsException", "3")
	}
	boxed, err := get.Call(list, jvm.Of(int32(0)))
	require.NoError(t, err)
	floor, err := method(t, "java.lang.Math", "floor", "(D)D").Call(boxed)
	require.NoError(t, err)
	assert.Equal(t, 1.0, floor.Float())
}

func TestACallWithExactTypesAllocatesNothing(t *testing.T) {
	charAt, abc := method(t, "java.lang.String", "charAt", "(I)C"), convert(t, "abc", anyObject)
	var letter jvm.Value
	assert.Zero(t, testing.AllocsPerRun(100, func() { letter, _ = charAt.Call(abc.Value(), jvm.Of(int32(1))) }))
	assert.EqualValues(t, 'b', letter.Int())
}

func TestAValuesAccessorsPanicForAnotherType(t *testing.T) {
	assert.PanicsWithValue(t, "jvm: Value.Int was called on a Java double", func() { jvm.Of(1.0).Int() })
	assert.Panics(t, func() { jvm.Value{}.Bool() })
	assert.Panics(t, func() { jvm.Of(true).Float() })
	assert.Panics(t, func() { jvm.Of(true).Object() })
}

func TestFieldsAreReadAndWritten(t *testing.T) {
	linked := create(t, nodeClass, "()V").Value()
	require.NoError(t, start(t).Frame(func(f *jvm.Frame) error {
		require.NoError(t, f.SetField(linked, "serial", "J", 5))
		assert.EqualValues(t, 5, must(f.Field(linked, "serial", "J")).Int())
		require.NoError(t, f.SetStaticField(things, "note", text, "hello"))
		assert.Equal(t, "hello", must(f.StaticField(things, "note", text)).String())

		assert.ErrorContains(t, f.SetStaticField(things, "CONSTANT", "I", 8), "the field is final")
		assert.ErrorContains(t, f.SetStaticField(things, "note", text, 1), "cannot convert int")
		assert.ErrorContains(t, failure(f.Field(linked, "serial", "long")), "not a type descriptor")
		assert.ErrorContains(t, failure(f.Field(jvm.Value{}, "serial", "J")), "null")
		thrown(t, failure(f.Field(linked, "serial", "I")), "java.lang.NoSuchFieldError", "serial")
		return nil
	}))
}

func TestAnExceptionHasItsClassMessageStackAndCauses(t *testing.T) {
	cause := create(t, "java.io.IOException", "()V")
	effect := create(t, "java.lang.IllegalStateException", "("+text+"Ljava/lang/Throwable;)V", "outer", cause)
	call[any](t, cause, "initCause", "(Ljava/lang/Throwable;)Ljava/lang/Throwable;", effect)

	outer := exceptionIn(t, raise(t, effect), "java.lang.IllegalStateException", "outer")
	assert.Contains(t, outer.Stack, "Caused by: java.io.IOException")
	assert.True(t, call[bool](t, effect, "equals", "("+object+")Z", outer.Object))
	assert.EqualError(t, outer.Unwrap(), "java.io.IOException")
	assert.NoError(t, errors.Unwrap(outer.Unwrap()), "the loop of causes is cut")

	thrown(t, raise(t, create(t, things+"$Mute", "()V")), things+"$Mute", "")
}
