package py_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/py"
)

func TestADurationIsNanosecondsUnlessTheRunAsksForTimedeltas(t *testing.T) {
	testenv.InChild(t, func() {
		type job struct{ Waits []time.Duration }
		start(t)
		assert.Equal(t, 1.5, apply[float64](t, "lambda ns: ns / 1e9", 1500*time.Millisecond))
		assert.Equal(t, "{'Waits': [1]}", apply[string](t, "repr", job{[]time.Duration{1}}))
		assert.Equal(t, "2", apply[string](t, "lambda f: repr(f(1))", func(d time.Duration) time.Duration { return 2 * d }))
		assert.Equal(t, time.Minute, value[time.Duration](t, "__import__('datetime').timedelta(minutes=1)"))

		require.NoError(t, py.Start(py.Config{Timedeltas: true}))
		start(t) // one that does not ask changes nothing
		assert.Equal(t, "{'Waits': [datetime.timedelta(seconds=1)]}", apply[string](t, "repr", job{[]time.Duration{time.Second}}))

		require.NoError(t, py.Stop())
		start(t)
		assert.Equal(t, "1000", apply[string](t, "repr", time.Microsecond))
	})
}
