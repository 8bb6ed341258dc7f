package main

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheCopiesAreFresh(t *testing.T) {
	files, err := copies("../../abi")
	require.NoError(t, err)
	require.Len(t, files, 3)
	for name, want := range files {
		have, err := os.ReadFile(name)
		require.NoError(t, err)
		assert.Equal(t, want, string(have), "%s is stale: change internal/abi/abi.go, and run go generate ./...", name)
	}
}
