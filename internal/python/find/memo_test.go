package find

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnAnswerIsKeptUntilTheEnvironmentChanges(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	venv := filepath.Join(t.TempDir(), "venv")
	require.NoError(t, exec.CommandContext(t.Context(), "python3", "-m", "venv", "--without-pip", venv).Run())
	executable := filepath.Join(venv, "bin", "python")

	first, err := Python(venv)
	require.NoError(t, err)
	_, kept := memoFor(executable).read()
	assert.True(t, kept)
	again, err := Python(venv)
	require.NoError(t, err)
	assert.Equal(t, first, again)

	require.NoError(t, os.WriteFile(string(memoFor(executable)), []byte("damaged"), 0o600))
	again, err = Python(venv)
	require.NoError(t, err)
	assert.Equal(t, first, again)

	require.NoError(t, os.Remove(filepath.Join(venv, "pyvenv.cfg")))
	changed, err := Python(venv)
	require.NoError(t, err)
	assert.NotEqual(t, first.Prefix, changed.Prefix)
}

func TestAScriptIsAskedEachTime(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	script := filepath.Join(t.TempDir(), "python")
	require.NoError(t, os.WriteFile(script, []byte("#!/bin/sh\nexec python3 \"$@\"\n"), 0o700))
	_, err := Python(script)
	require.NoError(t, err)
	_, kept := memoFor(script).read()
	assert.False(t, kept)
}
