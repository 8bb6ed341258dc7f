package command_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

func TestJavaExampleFitsALineWithNumPy(t *testing.T) {
	t.Parallel()
	classes := testenv.CompileFiles(t, "", testenv.Path(t, "examples/java-numpy/LineFit.java"))
	result := gojpy(t, []string{"GOJPY_PYTHON=" + testenv.Python(t)}, "java", "-Duser.language=en", "-cp", classes, "LineFit")
	assert.Equal(t, "degrees = 2.48 * hours + 10.04\n", succeeded(t, result))
	assert.Empty(t, result.Stderr)
}

func TestPythonExampleCountsWordsWithJavaCollections(t *testing.T) {
	t.Parallel()
	result := gojpy(t, nil, "python", testenv.Path(t, "examples/python-collections/word_count.py"))
	assert.Equal(t, "the 4\ncat 2\ndog 2\nsaw 2\nand 1\nrun 1\n", succeeded(t, result))
	assert.Empty(t, result.Stderr)
}

func TestGoExamplePassesJavasTimeZonesToDifflib(t *testing.T) {
	t.Parallel()
	result := testenv.MustRun(t, testenv.Command{Args: []string{testenv.Build(t, "./examples/go-time-zones"), "Europe/Lisbn"}})
	assert.Equal(t, "[Europe/Lisbon]\n", result.Stdout)
	assert.Empty(t, result.Stderr)
}
