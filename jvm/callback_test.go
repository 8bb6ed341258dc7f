package jvm_test

import (
	"fmt"
	"io"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
)

const (
	natives        = "fixtures.Natives"
	shapeInterface = things + "$Shape"
	applySignature = "(Ljava/util/function/IntUnaryOperator;I)I"
	goException    = "org.gojpy.jvm.GoException"
)

type square struct{ side float64 }

func (s *square) Area() float64    { return s.side * s.side }
func (s *square) Scale(factor int) { s.side *= float64(factor) }
func (s *square) String() string   { return fmt.Sprint("square of ", s.side) }

func apply(t *testing.T, function any, argument int) (int, error) {
	return jvm.As[int](start(t).CallStatic(things, "apply", applySignature, function, argument))
}

func onJavaThread[T any](t *testing.T, task func() T) T {
	return static[T](t, "onNewThread", "(Ljava/util/concurrent/Callable;)"+object, task)
}

func TestAFunctionServesAFunctionalInterface(t *testing.T) {
	assert.Equal(t, 42, must(apply(t, func(n int) int { return 2 * n }, 21)))
	assert.Equal(t, []string{"a"}, onJavaThread(t, func() []string { return []string{"a"} }))

	words := convert(t, []string{"ccc", "a", "bb"}, anyObject)
	byLength := must(start(t).Implement("java.util.Comparator", func(a, b string) int { return len(a) - len(b) }))
	call[any](t, words, "sort", "(Ljava/util/Comparator;)V", call[any](t, byLength, "reversed", "()Ljava/util/Comparator;"))
	assert.Equal(t, "[ccc, bb, a]", words.String())
}

func TestAValueWithMethodsServesAnInterface(t *testing.T) {
	shape := must(start(t).Implement(shapeInterface, &square{2}))
	call[any](t, shape, "scale", "(I)V", 3)
	assert.Equal(t, "area 36.0", call[string](t, shape, "describe", "()"+text))
	assert.Equal(t, "square of 6", shape.String())
	assert.True(t, call[bool](t, shape, "equals", "("+object+")Z", shape))
	assert.False(t, call[bool](t, shape, "equals", "("+object+")Z", nil))
	assert.Equal(t, call[int](t, shape, "hashCode", "()I"), call[int](t, shape, "hashCode", "()I"))
	thrown(t, failure(shape.Call("fail", "()V")), "java.io.IOException", "from a default method")
}

func TestAValueOfTheWrongShapeIsRefusedAtOnce(t *testing.T) {
	vm := start(t)
	for want, err := range map[string]error{
		"the value is nil":            failure(vm.Implement("java.lang.Runnable", nil)),
		"is not an interface":         failure(vm.Implement("java.lang.Thread", func() {})),
		"has no method Run":           failure(vm.Implement("java.lang.Runnable", &square{})),
		"not a functional interface":  failure(vm.Implement(shapeInterface, func() {})),
		"passes 0 arguments":          failure(vm.Implement("java.lang.Runnable", func(int) {})),
		"returns void":                failure(vm.Implement("java.lang.Runnable", func() int { return 0 })),
		"must be a Go function":       vm.Bind(natives, "act", "()V", 7),
		"not declared native":         vm.Bind(things, "collected", "()Z", func() bool { return true }),
		"passes 2 arguments":          vm.Bind(natives, "add", "(I)I", func(int) int { return 0 }),
		"result: the number does not": failure(apply(t, func(int) int { return 1 << 31 }, 0)),
		"argument 1: cannot convert":  failure(apply(t, func(string) int { return 0 }, 0)),
	} {
		assert.ErrorContains(t, err, want)
	}
}

func TestNativeMethodsGetEveryArgument(t *testing.T) {
	const words, mixed = "(ZBCSIJ" + text + "[IBSIJCZ" + text + "I)" + text, "(FDFDFDFDIIIIFIDJ)D"
	vm := start(t)
	require.NoError(t, vm.Bind(natives, "add", "(I)I", func(self struct{ Base int }, amount int) int { return self.Base + amount }))
	require.NoError(t, vm.Bind(natives, "half", "(F)F", func(x float32) float32 { return x / 2 }))
	require.NoError(t, vm.Bind(natives, "words", words, func(all ...any) string { return fmt.Sprint(all) }))
	var received []float64
	require.NoError(t, vm.Bind(natives, "mixed", mixed, func(all ...float64) float64 { received = all; return -0.25 }))

	assert.Equal(t, 99, call[int](t, create(t, natives, "()V"), "add", "(I)I", -1))
	assert.Equal(t, 1.25, must(vm.CallStatic(natives, "half", "(F)F", 2.5)).Float())
	args := []any{true, -2, 65535, -4, -5, -6 << 40, "g", []int{8}, -9, -10, -11, -12 << 40, 13, false, nil, -16}
	assert.Equal(t, fmt.Sprint(args), must(jvm.As[string](vm.CallStatic(natives, "words", words, args...))))
	args = []any{1.5, 2.5, 3.5, 4.5, 5.5, 6.5, 7.5, 8.5, -9, -10, -11, -12, 13.5, -14, 15.5, -16}
	assert.Equal(t, -0.25, must(vm.CallStatic(natives, "mixed", mixed, args...)).Float())
	assert.Equal(t, fmt.Sprint(args), fmt.Sprint(received))
}

func TestAGoErrorComesBackThroughJava(t *testing.T) {
	vm := start(t)
	require.NoError(t, vm.Bind(natives, "act", "()V", func() error { return fmt.Errorf("reading: %w", io.EOF) }))
	err := failure(vm.CallStatic(natives, "act", "()V"))
	thrown(t, err, goException, "reading: EOF")
	assert.ErrorIs(t, err, io.EOF)

	err = failure(vm.CallStatic(things, "onNewThread", "(Ljava/util/concurrent/Callable;)"+object, func() (any, error) { return nil, io.EOF }))
	thrown(t, err, "java.util.concurrent.ExecutionException", "EOF")
	assert.ErrorIs(t, err, io.EOF)
}

func TestAJavaExceptionComesBackThroughGo(t *testing.T) {
	const signature = "(Ljava/lang/Runnable;)Ljava/lang/Throwable;"
	original := create(t, "java.lang.ArithmeticException", "()V")
	caught := static[*jvm.Object](t, "caught", signature, func() error { return raise(t, original) })
	assert.True(t, call[bool](t, original, "equals", "("+object+")Z", caught), "as itself: %s", caught)

	caught = static[*jvm.Object](t, "caught", signature, func() error { return fmt.Errorf("more: %w", raise(t, original)) })
	assert.Contains(t, caught.String(), "more: ")
	assert.True(t, call[bool](t, original, "equals", "("+object+")Z", call[any](t, caught, "getCause", "()Ljava/lang/Throwable;")))
}

func TestAPanicInACallbackBecomesAnException(t *testing.T) {
	var nowhere *square
	thrown(t, failure(apply(t, func(int) int { panic("boom") }, 0)), goException, "Go panic: boom")
	thrown(t, failure(apply(t, func(int) int { return int(nowhere.side) }, 0)), goException, "nil pointer dereference")
	assert.ErrorIs(t, failure(apply(t, func(int) int { panic(io.EOF) }, 0)), io.EOF)
	thrown(t, failure(apply(t, func(int) (int, error) { return 0, (*jvm.Exception)(nil) }, 0)), goException, "Go panic")
}

func TestCallsAlternateBetweenTheLanguages(t *testing.T) {
	var down func(int) (int, error)
	down = func(n int) (int, error) {
		if n == 0 {
			return 0, nil
		}
		depth, err := apply(t, down, n-1)
		return depth + 1, err
	}
	assert.Equal(t, 50, must(down(50)))
	assert.Contains(t, onJavaThread(t, func() string { return failure(down(-1)).Error() }), "java.lang.StackOverflowError")
}

func TestAGoValueLivesAsLongAsJavaHoldsIt(t *testing.T) {
	value := &square{3}
	watch := weak.Make(value)
	list := convert(t, []any{must(start(t).Implement(shapeInterface, value))}, anyObject)
	gone := func() bool { collected(t); return watch.Value() == nil }
	assert.False(t, gone())
	assert.Equal(t, "[square of 3]", list.String())
	testenv.AwaitCollecting(t, "the Go value is collected", gone)
}
