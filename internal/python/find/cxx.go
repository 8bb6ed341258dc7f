package find

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gojpy/gojpy/internal/platform"
)

// CxxLibrary returns the C++ library of the conda environment that Python would choose, if that is
// newer than the system's, and otherwise "". It does not run Python.
func CxxLibrary(choice string) string {
	choice, _ = chosen(choice)
	executable, err := locate(choice)
	if err == nil {
		executable, err = filepath.EvalSymlinks(executable) // out of a venv
	}
	prefix := filepath.Dir(filepath.Dir(executable))
	if _, missing := os.Stat(filepath.Join(prefix, "conda-meta")); err != nil || missing != nil {
		return ""
	}
	library, system := filepath.Join(prefix, "lib", "libstdc++.so.6"), 0
	for _, other := range platform.SystemLibraries("libstdc++.so.6") {
		system = max(system, cxxRelease(other))
	}
	if cxxRelease(library) <= system {
		return ""
	}
	return library
}

func cxxRelease(link string) (release int) {
	file, _ := filepath.EvalSymlinks(link)
	_, _ = fmt.Sscanf(filepath.Base(file), "libstdc++.so.6.0.%d", &release) // what is missing or unknown counts as 0
	return release
}
