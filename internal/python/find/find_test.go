package find_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/python/find"
)

var variables = []string{"GOJPY_PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX"}

// standIn makes an environment whose bin/python3 answers the probe, and that holds the given files.
func standIn(t *testing.T, implementation, version, abiFlags string, files ...string) string {
	prefix := t.TempDir()
	answer := []string{"$0", prefix, "banner", version, implementation, abiFlags, prefix, prefix + "/lib64", "multi", ""}
	testenv.WriteFile(t, filepath.Join(prefix, "bin/python3"),
		fmt.Sprintf("#!/bin/sh\nprintf 'noise\\000gojpy'; printf '\\000%%s' \"%s\"", strings.Join(answer, `" "`)))
	for _, file := range files {
		testenv.WriteFile(t, filepath.Join(prefix, file), "")
	}
	return prefix
}

func usable(t *testing.T) string { return standIn(t, "cpython", "3.12.1", "", "lib/libpython3.12.so") }

func TestTheRealPythonIsDescribedWhateverTheWorkingDirectoryHolds(t *testing.T) {
	executable := testenv.Python(t)
	t.Chdir(filepath.Dir(testenv.WriteFile(t, filepath.Join(t.TempDir(), "sysconfig.py"), "raise SystemExit(3)")))
	found, err := find.Python(filepath.Dir(filepath.Dir(executable)))
	require.NoError(t, err)
	assert.Equal(t, filepath.Dir(executable), filepath.Dir(found.Executable))
	assert.FileExists(t, found.Library)

	fromBanner, err := find.FromBanner(found.Banner)
	require.NoError(t, err)
	assert.Equal(t, found.Minor, fromBanner.Minor)
	assert.Equal(t, found.FreeThreaded, fromBanner.FreeThreaded)
}

func TestTheOrderOfChoices(t *testing.T) {
	check := func(choice, want string) {
		found, err := find.Python(choice)
		require.NoError(t, err)
		assert.Equal(t, want, found.Prefix)
	}
	given, onPath, chosen := usable(t), usable(t), []string{usable(t), usable(t), usable(t)}
	t.Setenv("PATH", filepath.Join(onPath, "bin"))
	for i, variable := range variables {
		t.Setenv(variable, chosen[i])
	}
	check(given, given)
	for i, variable := range variables {
		check("", chosen[i])
		t.Setenv(variable, " ")
	}
	check("", onPath)
}

func TestTheLibraryIsFoundWhereDistributionsPutIt(t *testing.T) {
	for library, abiFlags := range map[string]string{
		"lib/libpython3.13.so": "", "lib64/libpython3.13.so.1.0": "", "lib64/multi/libpython3.13d.so.1.0": "d", "lib/libpython3.13t.so": "t",
	} {
		prefix := standIn(t, "cpython", "3.13.0", abiFlags, library, "lib/libpython3.13.a")
		found, err := find.Python(prefix)
		require.NoError(t, err)
		assert.Equal(t, filepath.Join(prefix, library), found.Library)
		assert.Equal(t, abiFlags == "t", found.FreeThreaded)
	}
}

func TestABadPythonIsNamedWithTheCause(t *testing.T) {
	for choice, want := range map[string]string{
		"no-such-python":                    "no such executable on PATH",
		t.TempDir():                         "bin/python3",
		standIn(t, "cpython", "3.9.1", ""):  "cpython 3.9.1 is not supported: need CPython 3.10 to 3.15",
		standIn(t, "cpython", "3.16.0", ""): "3.16.0 is not supported",
		standIn(t, "pypy", "3.11.0", ""):    "pypy 3.11.0 is not supported",
		standIn(t, "cpython", "3.12.1", ""): "no shared libpython; tried",
		testenv.WriteFile(t, filepath.Join(t.TempDir(), "mute"), "#!/bin/sh\n"):                      "unexpected output",
		testenv.WriteFile(t, filepath.Join(t.TempDir(), "sick"), "#!/bin/sh\necho ouch >&2; exit 4"): "exit status 4: ouch",
	} {
		_, err := find.Python(choice)
		assert.ErrorContains(t, err, choice)
		assert.ErrorContains(t, err, want)
	}
}
