package jvm_test

import (
	"runtime"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
)

func collected(t *testing.T) bool { return static[bool](t, "collected", "()Z") }

func watched(t *testing.T) *jvm.Object { return static[*jvm.Object](t, "watch", "()"+object) }

func TestALocalReferenceDiesWithItsFrameUnlessPromoted(t *testing.T) {
	vm := start(t)
	var local jvm.Value
	var kept *jvm.Object
	require.NoError(t, vm.Frame(func(f *jvm.Frame) (err error) {
		kept, err = f.Promote(must(f.Convert("kept", anyObject)))
		local = must(f.CallStatic(things, "watch", "()"+object))
		assert.False(t, collected(t))
		return err
	}))
	assert.True(t, collected(t))
	assert.Equal(t, "kept", kept.String())
	assert.ErrorIs(t, local.Decode(new(any)), jvm.ErrExpired)
	assert.ErrorIs(t, failure(vm.Convert(local, anyObject)), jvm.ErrExpired)
}

func TestAFrameWorksOnlyWhileItIsItsGoroutinesInnermost(t *testing.T) {
	vm := start(t)
	expired := func(f *jvm.Frame) {
		assert.ErrorIs(t, failure(f.New(anyObject, "()V")), jvm.ErrExpired)
		assert.ErrorIs(t, f.Frame(func(*jvm.Frame) error { return nil }), jvm.ErrExpired)
		assert.Zero(t, f.Raw())
	}
	var escaped *jvm.Frame
	require.NoError(t, vm.Frame(func(f *jvm.Frame) error {
		escaped = f
		local := must(f.Convert("outer", anyObject))
		var other sync.WaitGroup
		other.Go(func() {
			expired(f)
			assert.ErrorIs(t, local.Decode(new(any)), jvm.ErrExpired)
		})
		other.Wait()
		must(f.CallStatic(things, "caught", "(Ljava/lang/Runnable;)Ljava/lang/Throwable;", func() {
			expired(f)
			assert.ErrorIs(t, local.Decode(new(any)), jvm.ErrExpired)
		}))
		assert.NotZero(t, f.Raw())
		return f.Frame(func(inner *jvm.Frame) error {
			expired(f)
			assert.EqualValues(t, 5, must(inner.Call(local, "length", "()I")).Int())
			return nil
		})
	}))
	expired(escaped)
	expired(nil)
	expired(new(jvm.Frame))
}

func TestALocalReferenceMayBePassedToAnyCallInsideItsFrame(t *testing.T) {
	length := method(t, "java.lang.String", "length", "()I")
	require.NoError(t, start(t).Frame(func(f *jvm.Frame) error {
		local := must(f.Convert("four", anyObject))
		assert.Equal(t, "String four", show(t, local))
		assert.EqualValues(t, 4, must(length.Call(local)).Int())
		return nil
	}))
}

func TestAFrameHoldsManyReferencesAndSurvivesAPanic(t *testing.T) {
	assert.PanicsWithValue(t, "boom", func() {
		_ = start(t).Frame(func(f *jvm.Frame) error {
			for range 1000 {
				must(f.Convert("text", anyObject))
			}
			must(f.CallStatic(things, "watch", "()"+object))
			panic("boom")
		})
	})
	assert.True(t, collected(t))
}

func TestClosingOrDroppingAnObjectLetsJavaCollectIt(t *testing.T) {
	o := watched(t)
	assert.False(t, collected(t))
	require.NoError(t, o.Close())
	assert.True(t, collected(t))

	watched(t)
	testenv.AwaitCollecting(t, "the dropped object is collected", func() bool { return collected(t) })
}

func TestEveryUseOfAClosedObjectFails(t *testing.T) {
	hashCode, closed := method(t, anyObject, "hashCode", "()I"), create(t, anyObject, "()V")
	must(hashCode.Call(closed.Value()))
	require.NoError(t, closed.Close())
	for _, o := range []*jvm.Object{closed, new(jvm.Object)} {
		for i, err := range []error{
			failure(o.Call("hashCode", "()I")), failure(hashCode.Call(o.Value())), failure(start(t).Convert([]any{o}, anyObject)),
			o.Value().Decode(new(any)), o.Borrow(func(uintptr) error { return nil }), jvm.View(o, func([]byte) error { return nil }),
		} {
			assert.ErrorIs(t, err, jvm.ErrClosed, "use %d", i)
		}
		assert.Contains(t, o.String(), "closed")
		assert.NoError(t, o.Close())
	}
}

func TestClosingRacesWithCalls(t *testing.T) {
	length := method(t, "java.lang.String", "length", "()I")
	for range 500 {
		o := convert(t, "four", anyObject)
		var race sync.WaitGroup
		for range 2 {
			race.Go(func() {
				n, err := length.Call(o.Value())
				for ; err == nil; n, err = length.Call(o.Value()) {
					assert.EqualValues(t, 4, n.Int())
					runtime.Gosched()
				}
				assert.ErrorIs(t, err, jvm.ErrClosed)
			})
			race.Go(func() { _ = o.Close() })
		}
		race.Wait()
	}
}

func TestRawReferencesAreLentAndRetained(t *testing.T) {
	vm, o := start(t), watched(t)
	var second *jvm.Object
	require.NoError(t, o.Borrow(func(raw uintptr) (err error) {
		require.NoError(t, o.Close())
		assert.False(t, collected(t))
		second, err = vm.Retain(raw)
		return err
	}))
	assert.False(t, collected(t))
	require.NoError(t, second.Close())
	assert.True(t, collected(t))

	assert.Nil(t, must(vm.Retain(0)))
	assert.Nil(t, vm.AdoptGlobal(0))
}

func directBuffer(t *testing.T, size int) *jvm.Object {
	return must(jvm.As[*jvm.Object](start(t).CallStatic("java.nio.ByteBuffer", "allocateDirect", "(I)Ljava/nio/ByteBuffer;", size)))
}

func inNativeOrder(t *testing.T, buffer *jvm.Object) *jvm.Object {
	order := must(start(t).CallStatic("java.nio.ByteOrder", "nativeOrder", "()Ljava/nio/ByteOrder;"))
	return call[*jvm.Object](t, buffer, "order", "(Ljava/nio/ByteOrder;)Ljava/nio/ByteBuffer;", order)
}

func TestAViewSharesTheRemainingBytes(t *testing.T) {
	buffer := inNativeOrder(t, directBuffer(t, 12))
	call[any](t, buffer, "putInt", "(II)Ljava/nio/ByteBuffer;", 4, 7)
	call[any](t, buffer, "position", "(I)Ljava/nio/Buffer;", 4)
	require.NoError(t, jvm.View(buffer, func(items []int32) error {
		assert.Equal(t, []int32{7, 0}, items)
		items[1] = -9
		return nil
	}))
	assert.Equal(t, -9, call[int](t, buffer, "getInt", "(I)I", 8))
	assert.NoError(t, jvm.View(directBuffer(t, 0), func(items []byte) error { assert.Empty(t, items); return nil }))
}

func TestAViewRefusesWhatASliceCannotShow(t *testing.T) {
	for want, buffer := range map[string]*jvm.Object{
		"is null":           nil,
		"not a ByteBuffer":  convert(t, []int{1}, "[I"),
		"in Java's heap":    must(start(t).CallStatic("java.nio.ByteBuffer", "allocate", "(I)Ljava/nio/ByteBuffer;", 8)).Object(),
		"read-only":         call[*jvm.Object](t, directBuffer(t, 8), "asReadOnlyBuffer", "()Ljava/nio/ByteBuffer;"),
		"byte order":        directBuffer(t, 8),
		"not a multiple of": inNativeOrder(t, directBuffer(t, 7)),
		"not aligned":       call[*jvm.Object](t, inNativeOrder(t, directBuffer(t, 9)), "position", "(I)Ljava/nio/Buffer;", 1),
	} {
		assert.ErrorContains(t, jvm.View(buffer, func([]int32) error { return nil }), want)
	}
}
