package bridge_test

import (
	"errors"
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
	"github.com/gojpy/gojpy/py"
)

func TestJavaValuesBecomePythonsOwn(t *testing.T) {
	vm := start(t)
	for want, goValue := range map[string]any{
		"None": nil, "True": true, "-7": int32(-7), "1099511627776": 1 << 40, "0.5": 0.5, `'a\x00\U0001f600\ud800'`: "a\x00😀\xed\xa0\x80",
	} {
		converted, err := bridge.ToPython(must(vm.Convert(goValue, "java.lang.Object")))
		require.NoError(t, err)
		assert.Equal(t, want, value[string](t, "ascii", converted))
	}
}

func TestPythonValuesBecomeJavasOwn(t *testing.T) {
	start(t)
	for expression, class := range map[string]string{
		"True": "java.lang.Boolean", "1": "java.lang.Integer", "2**31": "java.lang.Long", "0.5": "java.lang.Double",
		"'a'": "java.lang.String", "[1]": "org.jpy.PyObject",
	} {
		converted, err := bridge.ToJava(must(py.Eval(expression)))
		require.NoError(t, err, expression)
		assert.Equal(t, class, className(converted), expression)
	}
	assert.Nil(t, must(bridge.ToJava(must(py.Eval("None")))))
	assert.ErrorContains(t, failure(bridge.ToJava(must(py.Eval("2**64")))), "does not fit a Java long")
}

func TestObjectsComeBackAsThemselves(t *testing.T) {
	vm := start(t)
	list := must(vm.New("java.util.ArrayList", "()V"))
	wrapper := must(bridge.ToPython(list))
	must(wrapper.CallMethod("add", "from Python"))
	must(must(bridge.ToJava(wrapper)).Call("add", "("+object+")Z", "from Go"))
	assert.Equal(t, "[from Python, from Go]", list.String())

	original := must(py.Eval("Counted()"))
	assert.True(t, value[bool](t, "lambda a, b: a is b", original, must(bridge.ToPython(must(bridge.ToJava(original))))))
}

func TestEachSideOwnsWhatItWasHanded(t *testing.T) {
	vm := start(t)
	original := must(py.Eval("Counted()"))
	handle := must(bridge.ToJava(original))
	original.Close()
	assert.Zero(t, deaths(t))
	require.NoError(t, handle.Close())
	testenv.Await(t, "the Python object is freed", func() bool { collectJava(vm); return deaths(t) == 1 })

	java := must(vm.New("java.lang.Object", "()V"))
	watch, wrapper := must(vm.New("java.lang.ref.WeakReference", "("+object+")V", java)), must(bridge.ToPython(java))
	gone := func() bool { collectJava(vm); return must(watch.Call("refersTo", "("+object+")Z", nil)).Bool() }
	require.NoError(t, java.Close())
	assert.False(t, gone())
	wrapper.Close()
	assert.True(t, gone())
}

func TestClosedObjectsAreNotHandedOver(t *testing.T) {
	vm := start(t)
	python, java := must(py.Eval("Counted()")), must(vm.New("java.lang.Object", "()V"))
	handle := must(bridge.ToJava(python))
	must(handle.Call("close", "()V"))
	python.Close()
	require.NoError(t, java.Close())

	assert.ErrorIs(t, failure(bridge.ToJava(python)), py.ErrClosed)
	assert.ErrorIs(t, failure(bridge.ToJava(nil)), py.ErrClosed)
	assert.ErrorIs(t, failure(bridge.ToPython(java)), jvm.ErrClosed)
	assert.ErrorContains(t, failure(bridge.ToPython(handle)), "closed")
}

func TestErrorsAndPanicsCrossAllThreeLanguages(t *testing.T) {
	vm := start(t)
	// Go calls Python, which calls Java, which calls Go.
	throughPython := func(task any) error {
		return failure(must(bridge.ToPython(must(vm.Implement("java.lang.Runnable", task)))).CallMethod("run"))
	}
	var nowhere *int
	assert.ErrorContains(t, throughPython(func() error { return io.EOF }), "GoException: EOF")
	assert.ErrorContains(t, throughPython(func() { *nowhere++ }), "nil pointer dereference")

	// Go calls Java, which calls Python, which calls Go.
	err := failure(must(bridge.ToJava(must(py.From(func() { panic("boom") })))).Call("call", "(Ljava/lang/String;["+object+")"+pyObject, "__call__", []any{}))
	exception, ok := errors.AsType[*jvm.Exception](err)
	require.True(t, ok, err)
	assert.Contains(t, exception.Message, "Go panic: boom")
}

func TestAnObjectOfTheOtherLanguageIsRefusedWithTheRemedy(t *testing.T) {
	start(t)
	list, repr := must(jvm.New("java.util.ArrayList")), must(py.Eval("repr"))
	assert.ErrorContains(t, failure(jvm.Call[bool](list, "add", repr)), "needs bridge.ToJava")
	assert.ErrorContains(t, failure(py.Call[string](repr, []any{list})), "needs bridge.ToPython")
}
