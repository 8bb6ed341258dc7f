package bridge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/py"
)

func TestAScopeClosesWrappersButNotWhatJavasCallbackMade(t *testing.T) {
	vm := start(t)
	var wrapper, stored *py.Object
	require.NoError(t, py.Scope(func(*py.Handles) error {
		task, err := vm.Convert(func() (err error) {
			stored, err = py.From("stored")
			return err
		}, "java.lang.Runnable")
		require.NoError(t, err)
		defer task.Close()
		wrapper, err = bridge.ToPython(task)
		require.NoError(t, err)
		_, err = task.Call("run", "()V")
		return err
	}))
	defer stored.Close()
	assert.Equal(t, "stored", stored.String())
	assert.ErrorIs(t, wrapper.Decode(new(any)), py.ErrClosed)
}
