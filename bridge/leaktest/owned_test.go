package leaktest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/jvm"
)

func TestAJavaObjectThatGoKeepsIsALeak(t *testing.T) {
	_, err := bridge.Start(bridge.Config{})
	require.NoError(t, err)
	builder := func() *jvm.Object {
		object, err := jvm.New("java.lang.StringBuilder", 1<<20)
		require.NoError(t, err)
		return object
	}
	assert.Empty(t, failureOf(t, func() {
		builder().Close()
		builder()
		_, err := jvm.Call[int]("java.lang.Integer", "parseInt", "x")
		require.Error(t, err)
	}))

	open := map[int]*jvm.Object{}
	failure := failureOf(t, func() { open[1], open[2] = builder(), builder() })
	assert.Contains(t, failure, "the test left 2 wrappers alive\n")
	assert.Contains(t, failure, "2 × java.lang.StringBuilder, 2.0 MiB\n    a jvm.Object in Go ⇒ StringBuilder\n")
	assert.Empty(t, failureOf(t, func() { open[1].Close() }), "the other is older")
	open[2].Close()
}
