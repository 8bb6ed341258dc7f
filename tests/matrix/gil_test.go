package matrix

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

func TestEveryPythonHandsALazyGILOver(t *testing.T) {
	classes := testenv.CompileFiles(t, "", "testdata/Lazy.java")
	foreign := filepath.Join(t.TempDir(), "libforeign.so")
	testenv.MustRun(t, testenv.Command{Args: []string{"cc", "-shared", "-fPIC", "-o", foreign, "testdata/foreign.c"}})
	for i, python := range append(installations(t), installation{"the usual", "Python", testenv.Python(t)}) {
		t.Run(python.origin+" "+python.version, func(t *testing.T) {
			t.Parallel()
			command := testenv.Gojpy(t, "python", "-cp", classes, "-Dgojpy.gil=lazy", "-Dforeign="+foreign, "testdata/lazy.py")
			command.Env = []string{"GOJPY_PYTHON=" + python.executable, jdk(t, releases[i%len(releases)]), "JAVA_TOOL_OPTIONS", "PYTHONMALLOC=debug"}
			assert.Equal(t, "handed over\n", testenv.MustRun(t, command).Stdout)
		})
	}
}
