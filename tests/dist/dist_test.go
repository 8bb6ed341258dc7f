// Package dist_test uses the jar, the wheel and the module as other projects do.
package dist_test

import (
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/dist"
	"github.com/gojpy/gojpy/internal/dev/testenv"
)

var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "gojpy-dist-test"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

var buildPackages = sync.OnceValues(func() (dist.Packages, error) { return dist.WritePackages(scratch) })

func packages(t *testing.T) dist.Packages {
	t.Helper()
	built, err := buildPackages()
	require.NoError(t, err)
	return built
}

// java returns the Command that runs the JDK's own java with no library path.
func java(t *testing.T, env []string, args ...string) testenv.Command {
	t.Helper()
	return testenv.Command{
		Args: slices.Concat([]string{filepath.Join(testenv.JDK(t).Home, "bin", "java"), "-XX:TieredStopAtLevel=1"}, args),
		Env:  slices.Concat([]string{"LD_LIBRARY_PATH", "GOJPY_PYTHON=" + testenv.Python(t)}, env),
	}
}

func output(t *testing.T, command testenv.Command) string {
	t.Helper()
	return testenv.MustRun(t, command).Stdout
}
