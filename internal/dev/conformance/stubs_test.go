package conformance

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

func TestTheStubsDescribeTheRunningModule(t *testing.T) {
	linters, err := toolchain.PythonLinters()
	require.NoError(t, err)
	stub, err := os.ReadFile(testenv.Path(t, "python", "jpy", "__init__.pyi"))
	require.NoError(t, err)
	// Away from its package, so that the private modules are not taken for stubs.
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "jpy.pyi"), string(stub))
	// These are built-in callables, which act as the methods that the stub declares, and a module with types of its own.
	testenv.WriteFile(t, filepath.Join(dir, "allowed"), `jpy\.hold_gil\.__(enter|exit)__`+"\njpy.testing")

	command := testenv.Gojpy(t, "python", "-m", "mypy.stubtest", "--allowlist", "allowed", "jpy")
	command.Dir = dir
	command.Env = append(command.Env, "GOJPY_PYTHON="+filepath.Join(linters, "python"))
	require.Contains(t, testenv.MustRun(t, command).Stdout, "no issues found")
}
