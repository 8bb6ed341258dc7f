package deephaven

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOnlyTheTimesMayDiffer(t *testing.T) {
	run := func(name string, seconds float64, results ...[2]string) []step {
		return []step{{name, seconds, results}}
	}
	one, two := [2]string{"sum", "int 1"}, [2]string{"sum", "int 2"}
	assert.NoError(t, compare(io.Discard, run("a", 1, one), run("a", 9, one)))
	assert.ErrorContains(t, compare(io.Discard, run("a", 1, one), run("a", 1, two)), "a: sum\n    jpy:   int 1\n    gojpy: int 2")
	for _, other := range [][]step{nil, run("b", 1, one), run("a", 1), run("a", 1, one, one)} {
		assert.Error(t, compare(io.Discard, run("a", 1, one), other))
	}
	assert.Error(t, compare(io.Discard, nil, nil))
	assert.Error(t, compare(io.Discard, run("a", 1), run("a", 1)))
}
