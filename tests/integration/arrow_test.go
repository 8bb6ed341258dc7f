package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

func TestArrowBatchesCrossWithoutACopyAndAreReleasedOnce(t *testing.T) {
	t.Parallel()
	const source = "testdata/Arrows.java"
	artifacts, err := toolchain.Libraries(source)
	require.NoError(t, err)
	python, err := toolchain.Arrow()
	require.NoError(t, err)
	classPath := toolchain.PathList(testenv.CompileFiles(t, artifacts, source), artifacts)
	for _, gil := range []string{"drop", "lazy"} {
		command := testenv.Gojpy(t, "java", "-ea", "-Dgojpy.gil="+gil, "--add-opens=java.base/java.nio=ALL-UNNAMED", "-cp", classPath, "Arrows")
		command.Env = []string{"GOJPY_PYTHON=" + python, "PYTHONPATH=" + testenv.Path(t, "tests", "integration", "testdata")}
		assert.Equal(t, "all released\n", testenv.MustRun(t, command).Stdout)
	}
}
