package py_test

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/py"
)

func TestAViewSharesTheBuffersMemory(t *testing.T) {
	start(t)
	exec(t, "import array; numbers = array.array('d', [1, 2, 3, 4])")
	require.NoError(t, py.View(eval(t, "memoryview(numbers).cast('B').cast('d', (2, 2))"), true, func(items []float64) error {
		assert.Equal(t, []float64{1, 2, 3, 4}, items)
		items[3] = 9
		assert.Equal(t, 9, onAnotherGoroutine(t, "int(numbers[3])"))
		return nil
	}))
	assert.Equal(t, io.EOF, py.View(eval(t, "b''"), false, func(items []byte) error {
		assert.Empty(t, items)
		return io.EOF
	}))
	assert.NoError(t, py.View(eval(t, "array.array('q')"), true, func([]int64) error { return nil }))
}

func TestAViewPinsTheBufferUntilItEnds(t *testing.T) {
	start(t)
	exec(t, "data = bytearray(b'abc')")
	data := eval(t, "data")
	assert.PanicsWithValue(t, "boom", func() {
		_ = py.View(data, false, func(items []byte) error {
			data.Close()
			raised(t, py.Exec("data.clear()"), "BufferError", "")
			assert.Equal(t, "abc", string(items))
			panic("boom")
		})
	})
	exec(t, "data.clear()")
}

func TestAViewRefusesWhatASliceCannotShow(t *testing.T) {
	start(t)
	exec(t, "import array")
	for _, c := range []struct{ expression, kind, text string }{
		{"[1, 2]", "TypeError", "bytes-like"},
		{"array.array('f', [1])", "TypeError", "format 'f' and size 4 as Go int32"},
		{"array.array('I', [1])", "TypeError", "format 'I'"},
		{"array.array('q', [1])", "TypeError", "size 8"},
		{"memoryview(array.array('i', range(4)))[::2]", "BufferError", "contiguous"},
		{"memoryview(array.array('i', [1])).toreadonly()", "BufferError", "writable"},
		{"memoryview(bytearray(9))[1:].cast('i')", "BufferError", "not aligned"},
	} {
		raised(t, py.View(eval(t, c.expression), true, func([]int32) error { return nil }), c.kind, c.text)
	}
	assert.ErrorIs(t, py.View(nil, false, func([]byte) error { return nil }), py.ErrClosed)
}
