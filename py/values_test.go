package py_test

import (
	"encoding/json"
	"io"
	"iter"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/testenv/nested"
	"github.com/gojpy/gojpy/py"
)

func TestRandomNestedValuesComeBackUnchanged(t *testing.T) {
	start(t)
	copied := eval(t, "__import__('copy').deepcopy")
	nested.Check(t, time.Microsecond, func(sent, target any) error {
		result, err := copied.Call(sent)
		if err != nil {
			return err
		}
		defer result.Close()
		return result.Decode(target)
	})
}

func TestTimesAndBigIntsArePythonsOwn(t *testing.T) {
	start(t)
	require.NoError(t, py.Start(py.Config{Timedeltas: true}))
	exec(t, "from datetime import *")
	noon := time.Date(2020, 1, 2, 12, 0, 0, 5000, time.FixedZone("", -3600))
	assert.Equal(t, "2020-01-02 12:00:00.000005-01:00", apply[string](t, "str", noon))
	assert.Equal(t, "datetime.timedelta(seconds=90)", apply[string](t, "repr", 90*time.Second))
	assert.Equal(t, "-1180591620717411303424", apply[string](t, "repr", new(big.Int).Lsh(big.NewInt(-1), 70)))
	assert.Equal(t, time.Duration(7), value[time.Duration](t, "7"))

	_, err := py.From([]any{map[string]any{"at": noon.Add(1)}})
	raised(t, err, "ValueError", `at [0]["at"]: Python cannot hold the nanoseconds`)
	_, err = py.From(time.Nanosecond)
	raised(t, err, "ValueError", "Truncate")
	_, err = py.From(noon.AddDate(9000, 0, 0))
	raised(t, err, "ValueError", "year")
	raised(t, eval(t, "datetime(2020, 1, 2)").Decode(new(time.Time)), "ValueError", "naive")
	raised(t, eval(t, "timedelta.max").Decode(new(time.Duration)), "OverflowError", "time.Duration")
	raised(t, eval(t, "date.min").Decode(new(time.Duration)), "TypeError", "time.Duration")
	raised(t, eval(t, "1.0").Decode(new(*big.Int)), "TypeError", "big.Int")
}

func TestAMismatchNamesItsPath(t *testing.T) {
	start(t)
	raised(t, eval(t, "{'k': [{'x': 1, 'Tags': []}, {'x': 2, 'Tags': [3]}]}").Decode(new(map[string][]point)),
		"TypeError", `at ["k"][1].Tags[0]: cannot convert a Python 'int'`)
	_, err := eval(t, "print").Call(1, []any{struct{ C chan int }{}})
	raised(t, err, "TypeError", "at argument 2[0].C: cannot convert")
}

func TestNumPyAndPandasValuesDecodeAndAppearInJSON(t *testing.T) {
	testenv.InChild(t, func() {
		start(t)
		exec(t, "import numpy as np, pandas as pd, datetime")
		assert.Equal(t, []any{true, int64(-3), 0.5, 0.25, uint64(1 << 63)},
			value[any](t, "[np.True_, np.int8(-3), np.float32(.5), np.float16(.25), np.uint64(2**63)]"))
		assert.True(t, value[bool](t, "np.True_"))
		assert.IsType(t, new(py.Object), value[any](t, "np.timedelta64(1, 'ns')"))
		assert.Equal(t, time.Unix(-1, 999_999_999).UTC(), value[time.Time](t, "pd.Timestamp(-1, tz='UTC')"))
		assert.Equal(t, time.Duration(-1), value[time.Duration](t, "pd.Timedelta(-1)"))

		text, err := json.Marshal(value[any](t, "[np.int64(1), np.arange(2), 2**70, datetime.date(2020, 1, 2)]"))
		require.NoError(t, err)
		assert.Equal(t, `[1,[0,1],1180591620717411303424,"2020-01-02"]`, string(text))
		_, err = json.Marshal(value[any](t, "[object()]"))
		raised(t, err, "TypeError", "no form in JSON")
	}, "GOJPY_PYTHON="+testenv.Python(t))
}

func TestAGoIteratorIsALazyGenerator(t *testing.T) {
	start(t)
	made, stopped := 0, false
	endless := func(yield func(int) bool) {
		defer func() { stopped = true }()
		for made++; yield(value[int](t, "2") * made); {
			made++
		}
	}
	onThreads := "lambda g: [__import__('concurrent.futures').futures.ThreadPoolExecutor().submit(next, g).result(), next(g), g.close()][:2]"
	assert.Equal(t, []int{2, 4}, apply[[]int](t, onThreads, endless))
	assert.Equal(t, 2, made)
	assert.True(t, stopped)

	stopped = false
	apply[int](t, "next", endless)
	assert.True(t, stopped, "freeing it stops it too")

	assert.Equal(t, []any{nil, "a"}, apply[any](t, "list", slices.Values([]any{nil, "a"})))
	_, err := eval(t, "list").Call(iter.Seq2[int, error](func(yield func(int, error) bool) { _ = yield(1, nil) && yield(0, io.EOF) }))
	assert.ErrorIs(t, err, io.EOF)
	_, err = eval(t, "list").Call(func(func(int) bool) { panic("oh") })
	raised(t, err, "RuntimeError", "Go panic: oh")
}

func TestItemsIsLazyAndClosesAGenerator(t *testing.T) {
	start(t)
	exec(t, "def counting():\n try: yield from range(10**9)\n finally: Counted()")
	for n, err := range py.Items[int](eval(t, "counting()")) {
		require.NoError(t, err)
		if n == 2 {
			break
		}
	}
	assert.Equal(t, 1, deaths(t))

	for source, want := range map[string]string{"[1, 'a', 3]": "at [1]: cannot convert", "(1 // n for n in (1, 0))": "ZeroDivision", "1": "not iterable"} {
		var last error
		for _, last = range py.Items[int](eval(t, source)) {
		}
		assert.ErrorContains(t, last, want)
	}
}

func TestAMissingModuleSaysWhichPythonWasSearched(t *testing.T) {
	start(t)
	_, err := py.Import("absent_module")
	assert.Equal(t, "No module named 'absent_module'", caught(t, err, "ModuleNotFoundError", "").Message)
	assert.ErrorContains(t, err, " at "+value[string](t, "sys.executable"))
	assert.Equal(t, 1, strings.Count(err.Error(), "GOJPY_PYTHON"))
}
