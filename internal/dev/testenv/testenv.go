// Package testenv gives Go tests the built command, a Java compiler, Pythons and child processes.
package testenv

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// BinaryVariable names the environment variable that holds the path of an already built gojpy.
const BinaryVariable = "GOJPY_BIN"

// Found before any test can change the working directory.
var root, errRoot = toolchain.Root()

// Path returns the absolute path of a file of the checkout.
func Path(t testing.TB, elements ...string) string {
	t.Helper()
	require.NoError(t, errRoot)
	return filepath.Join(root, filepath.Join(elements...))
}

// Binary returns the gojpy command: $GOJPY_BIN, or one that is built once for this process.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := binary()
	require.NoError(t, err)
	return path
}

var binary = sync.OnceValues(func() (string, error) {
	if path := os.Getenv(BinaryVariable); path != "" {
		return filepath.Abs(path)
	}
	if errRoot != nil {
		return "", errRoot
	}
	dependOnSources()
	// Each process has its own, so that none is replaced while it runs.
	builds := filepath.Join(root, "build", "testenv")
	removeOrphans(builds)
	path := filepath.Join(builds, strconv.Itoa(os.Getpid()), "gojpy")
	_, err := child.Output(Command{Args: []string{"go", "build", "-o", path, "./cmd/gojpy"}, Dir: root, Limit: toolchain.Limit})
	return path, err
})

// dependOnSources lists the source folders. go test notes that, and so forgets a cached pass when they change.
func dependOnSources() {
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && (entry.Name() == "build" || strings.HasPrefix(entry.Name(), ".")) {
			return fs.SkipDir
		}
		return err
	})
}

// removeOrphans removes the builds of test processes that have ended.
func removeOrphans(builds string) {
	entries, _ := os.ReadDir(builds)
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil && errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			_ = os.RemoveAll(filepath.Join(builds, entry.Name()))
		}
	}
}

// Build builds a main package of the checkout, such as "./examples/x", and returns the executable.
func Build(t testing.TB, pkg string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), filepath.Base(pkg))
	MustRun(t, Command{Args: []string{"go", "build", "-o", path, pkg}, Dir: Path(t), Limit: toolchain.Limit})
	return path
}

// Python returns the executable of a virtual environment with NumPy and pytest. Select it with GOJPY_PYTHON.
// TEST_PYTHON names another in its place.
func Python(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("TEST_PYTHON"); path != "" {
		return path
	}
	path, err := python()
	require.NoError(t, err)
	return path
}

var python = sync.OnceValues(toolchain.Python)

// FreeThreadedPython returns the executable of CPython 3.14t with NumPy and pytest.
// Without a conda tool it skips the test, or in CI fails it. TEST_FREE_PYTHON names another in its place.
func FreeThreadedPython(t testing.TB) string {
	t.Helper()
	if path := os.Getenv("TEST_FREE_PYTHON"); path != "" {
		return path
	}
	path, err := toolchain.FreeThreadedPython()
	SkipWithoutConda(t, err)
	return path
}

// CondaPython returns the executable of conda-forge's bare CPython of a version such as 3.12 or 3.13t.
// Without a conda tool it skips the test, or in CI fails it.
func CondaPython(t testing.TB, version string) string {
	t.Helper()
	path, err := toolchain.CondaPython(version)
	SkipWithoutConda(t, err)
	return path
}

// SkipWithoutConda takes the error of fetching a tool. The lack of a conda tool skips the test, except in CI.
func SkipWithoutConda(t testing.TB, err error) {
	t.Helper()
	if errors.Is(err, toolchain.ErrNoConda) && !toolchain.InCI() {
		t.Skip(err)
	}
	require.NoError(t, err)
}

// WriteFile writes a file, making the folders above it, and returns its path.
// A file that starts with #! is made executable.
func WriteFile(t testing.TB, path, content string) string {
	t.Helper()
	mode := os.FileMode(0o644)
	if strings.HasPrefix(content, "#!") {
		mode = 0o755
		// A child forked while the file is open for writing would make it "busy" and unrunnable.
		syscall.ForkLock.RLock()
		defer syscall.ForkLock.RUnlock()
	}
	require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	require.NoError(t, os.WriteFile(path, []byte(content), mode))
	return path
}
