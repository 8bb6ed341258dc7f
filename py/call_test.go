package py_test

import (
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"weak"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/py"
)

func TestAttributesItemsAndMethods(t *testing.T) {
	start(t)
	path, err := py.Import("os.path")
	require.NoError(t, err)
	joined, err := path.CallMethod("join", "a", "b")
	require.NoError(t, err)
	assert.Equal(t, "a/b", joined.String())

	dict := eval(t, "{}")
	require.NoError(t, dict.SetItem(1, "one"))
	item, err := dict.Item(1)
	require.NoError(t, err)
	assert.Equal(t, "one", item.String())

	_, err = dict.Item(2)
	raised(t, err, "KeyError", "2")
	_, err = dict.Attr("missing")
	raised(t, err, "AttributeError", "missing")
	_, err = dict.CallMethod("missing")
	raised(t, err, "AttributeError", "missing")
	raised(t, dict.SetAttr("x", 1), "AttributeError", "'x'")
	_, err = dict.Call()
	raised(t, err, "TypeError", "not callable")
	_, err = py.Import("no_such_module")
	raised(t, err, "ModuleNotFoundError", "no_such_module")
}

func TestKeywordsCountOnlyAsTheLastArgument(t *testing.T) {
	start(t)
	const show = "lambda *args, **keywords: repr((args, keywords))"
	assert.Equal(t, "((1,), {'a': 2})", apply[string](t, show, 1, py.Keywords{"a": 2}))
	assert.Equal(t, "(({'a': 2}, 1), {})", apply[string](t, show, py.Keywords{"a": 2}, 1))
	assert.Equal(t, "((), {})", apply[string](t, show, py.Keywords(nil)))
}

func TestCallNumbersTakesAnyCountAndAllocatesNothingForAFew(t *testing.T) {
	start(t)
	show := eval(t, "lambda *numbers: repr(numbers)")
	check := func(want string) func(string, error) {
		return func(got string, err error) {
			require.NoError(t, err)
			assert.Equal(t, want, got)
		}
	}
	check("()")(py.CallNumbers[string, int](show))
	check("(0.5, -1.0)")(py.CallNumbers[string](show, 0.5, -1))
	check("(-9223372036854775808,)")(py.CallNumbers[string](show, int64(math.MinInt64)))
	check("(1, 2, 3, 4, 5)")(py.CallNumbers[string](show, 1, 2, 3, 4, 5))

	divide, n := eval(t, "lambda a, b: a // b"), 1000
	// The mean is rounded down, and so many runs leave out what the worker allocates meanwhile.
	assert.Zero(t, testing.AllocsPerRun(20_000, func() {
		n++
		if quotient, err := py.CallNumbers[int](divide, 1000*n, n); err != nil || quotient != 1000 {
			t.Error(quotient, err)
		}
	}))
	_, err := py.CallNumbers[int](divide, 1, 0)
	raised(t, err, "ZeroDivisionError", "by zero")
	divide.Close()
	_, err = py.CallNumbers[int](divide, 1, 1)
	require.ErrorIs(t, err, py.ErrClosed)
}

func TestCallsWithNumbersGiveWhatOtherCallsGive(t *testing.T) {
	start(t)
	const sum = "lambda *numbers: sum(numbers)"
	assert.Equal(t, 0, apply[int](t, sum))
	assert.Equal(t, 10, apply[int](t, sum, 1, 2, 3, int64(4)))
	assert.Equal(t, 15, apply[int](t, sum, 1, 2, 3, 4, 5))
	assert.Equal(t, 1.5, apply[float64](t, sum, 1, 0.5))
	assert.Equal(t, 3.0, apply[float64](t, sum, 1, 2))
	assert.Equal(t, uint64(1<<63), apply[uint64](t, sum, math.MaxInt64, 1))
	assert.Equal(t, "7", apply[string](t, "str", 7))
	assert.True(t, apply[bool](t, "bool", 7))
	assert.False(t, apply[bool](t, "bool", 0))
	assert.Nil(t, apply[any](t, "lambda: None"))
	assert.Equal(t, int64(7), apply[any](t, "abs", -7))
	assert.Equal(t, "(1, 0.5, -3, 4.0)", apply[string](t, "lambda *args: repr(args)", 1, 0.5, int64(-3), 4.0))
	assert.Equal(t, "7", apply[*py.Object](t, "abs", -7).String())

	_, err := py.Call[int](eval(t, sum), math.MaxInt64, 1)
	raised(t, err, "OverflowError", "int")
	_, err = py.Call[int](eval(t, sum), 0.5)
	raised(t, err, "TypeError", "'float'")
	_, err = py.Call[int](eval(t, "divmod"), 1, 0)
	raised(t, err, "ZeroDivisionError", "")

	_, err = py.Call[int](eval(t, "Counted"), 1)
	raised(t, err, "TypeError", "'Counted'")
	assert.Equal(t, 1, deaths(t), "a result that was not wanted is released")
}

func TestAnErrorHasTheTypeMessageTracebackAndChain(t *testing.T) {
	start(t)
	err := py.Exec(`
import json
def parse():
    try:
        json.loads("{")
    except ValueError as error:
        raise LookupError("no settings") from error
try:
    parse()
finally:
    1 / 0`)
	outer := caught(t, err, "ZeroDivisionError", "division by zero")
	assert.EqualError(t, err, "ZeroDivisionError: division by zero")
	middle := caught(t, outer.Unwrap(), "LookupError", "no settings")
	assert.Contains(t, middle.Traceback, "line 7, in parse")
	inner := caught(t, middle.Unwrap(), "json.decoder.JSONDecodeError", "line 1")
	assert.Equal(t, 1, apply[int](t, "lambda error: error.pos", inner.Value))
}

func TestAwkwardExceptionsStillArrive(t *testing.T) {
	start(t)
	assert.EqualError(t, py.Exec("raise StopIteration"), "StopIteration")
	raised(t, py.Exec("sys.exit(3)"), "SystemExit", "3")
	raised(t, py.Exec("def f(:"), "SyntaxError", "")
	raised(t, py.Exec("def f(): f()\nf()"), "RecursionError", "")
	raised(t, py.Exec("bytearray(1 << 60)"), "MemoryError", "")
	raised(t, py.Exec("class Mute(Exception):\n def __str__(self): 1 / 0\nraise Mute"), "Mute", "str() failed")

	looping := caught(t, py.Exec("a, b = KeyError(1), OSError(2); a.__cause__, b.__cause__ = b, a; raise a"), "KeyError", "1")
	assert.NoError(t, caught(t, looping.Unwrap(), "OSError", "2").Unwrap())
	assert.Contains(t, eval(t, "type('S', (), {'__str__': lambda self: 1 / 0})()").String(), "ZeroDivisionError")
}

func TestPythonCallsGoFunctionsOfAnyShape(t *testing.T) {
	start(t)
	const call = "lambda f, *args: repr(f(*args))"
	assert.Equal(t, "None", apply[string](t, call, func() {}))
	assert.Equal(t, "None", apply[string](t, call, func() error { return nil }))
	assert.Equal(t, "'abab'", apply[string](t, call, strings.Repeat, "ab", 2))
	assert.Equal(t, "('a', 'b', True)", apply[string](t, call, strings.Cut, "a=b", "="))
	assert.Equal(t, "'1 x'", apply[string](t, call, fmt.Sprintf, "%d %s", 1, "x"))
	assert.Equal(t, "'plain'", apply[string](t, call, fmt.Sprintf, "plain"))
	assert.Equal(t, "{3}", apply[string](t, call, func(o *py.Object) (*py.Object, error) { return o, nil }, eval(t, "{3}")))

	for source, want := range map[string]string{
		"lambda f: f('a')":          "takes 2 arguments, but 1 were given",
		"lambda f: f('a', 'b')":     "cannot convert a Python 'str' to a Go int",
		"lambda f: f('a', count=2)": "no keyword arguments",
	} {
		_, err := eval(t, source).Call(strings.Repeat)
		raised(t, err, "TypeError", want)
	}
	_, err := eval(t, call).Call(func() chan int { return nil })
	raised(t, err, "TypeError", "chan int")
}

func TestAGoErrorComesBackThroughPython(t *testing.T) {
	start(t)
	exec(t, "def wrap(f):\n try: f()\n except RuntimeError as error: raise OSError('wrapped') from error")
	failing := func() error { return fmt.Errorf("reading: %w", io.EOF) }

	_, err := eval(t, "lambda f: f()").Call(failing)
	raised(t, err, "RuntimeError", "reading: EOF")
	assert.ErrorIs(t, err, io.EOF)

	_, err = eval(t, "wrap").Call(failing)
	raised(t, err, "OSError", "wrapped")
	assert.ErrorIs(t, err, io.EOF)

	_, err = eval(t, "lambda f: f()").Call(func() error { return errors.Join(io.EOF, errors.New("bad \xff byte")) })
	raised(t, err, "RuntimeError", "bad \ufffd byte")
	assert.ErrorIs(t, err, io.EOF)
}

func TestAPythonExceptionComesBackThroughGoAsItself(t *testing.T) {
	start(t)
	exec(t, "original = KeyError(1)\ndef catch(f):\n try: f()\n except KeyError as error: return error is original")
	assert.True(t, apply[bool](t, "catch", func() error { return py.Exec("raise original") }))
}

func TestAPanicInACallbackBecomesAnException(t *testing.T) {
	start(t)
	call := eval(t, "lambda f: f()")
	var nowhere *point
	for want, callback := range map[string]func(){
		"Go panic: boom":          func() { panic("boom") },
		"Go panic: bad \ufffd":    func() { panic("bad \xff") },
		"nil pointer dereference": func() { nowhere.X++ },
		"Go panic: held":          func() { _ = py.Hold(func(*py.GIL) error { panic("held") }) },
	} {
		_, err := call.Call(callback)
		raised(t, err, "RuntimeError", want)
	}
	assert.Equal(t, 2, onAnotherGoroutine(t, "1 + 1"))
}

func onAnotherGoroutine(t *testing.T, expression string) int {
	result := make(chan int)
	go func() {
		n, err := decoded[int](expression)
		assert.NoError(t, err)
		result <- n
	}()
	return <-result
}

func TestACallbackMayWaitForAnotherGoroutinesCall(t *testing.T) {
	start(t)
	assert.Equal(t, 6, apply[int](t, "lambda f: f()", func() int { return onAnotherGoroutine(t, "2 * 3") }))
}

func TestCallsAlternateBetweenTheLanguages(t *testing.T) {
	start(t)
	step := eval(t, "lambda down, n, bottom: down(n - 1, bottom) + 1 if n else 1 // bottom")
	var down func(n, bottom int) (int, error)
	down = func(n, bottom int) (int, error) { return py.Call[int](step, down, n, bottom) }

	depth, err := down(50, 1)
	require.NoError(t, err)
	assert.Equal(t, 51, depth)
	_, err = down(50, 0)
	raised(t, err, "ZeroDivisionError", "")
	exec(t, "sys.setrecursionlimit(150)")
	defer exec(t, "sys.setrecursionlimit(1000)")
	_, err = down(-1, 1)
	raised(t, err, "RecursionError", "")
	assert.Equal(t, 2, onAnotherGoroutine(t, "1 + 1"))
}

func TestAGoFunctionLivesAsLongAsPythonHoldsIt(t *testing.T) {
	start(t)
	captured := &point{X: 5}
	watch := weak.Make(captured)
	apply[any](t, "lambda f: globals().update(kept=f)", func() int { return captured.X })

	assert.Equal(t, 5, value[int](t, "kept()"))
	exec(t, "del kept")
	testenv.AwaitCollecting(t, "the closure is collected", func() bool { return watch.Value() == nil })
}
