package tasks

import (
	"errors"
	"go/build"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/java/jdk"
)

// lintC compiles every C file with warnings as errors. It optimises, since some warnings need that.
func lintC(scratch string) error {
	compiler, errTool := Tool("go", "env", "CC")
	files, err := toolchain.Sources(".", ".c")
	if err := errors.Join(errTool, err); err != nil {
		return err
	}
	var failures []error
	flags := map[string][]string{}
	for _, file := range files {
		dir := filepath.Dir(file)
		if flags[dir] == nil {
			if flags[dir], err = cFlags(dir, filepath.Join(scratch, "cgo", dir)); err != nil {
				return err
			}
		}
		_, err := Tool(slices.Concat(strings.Fields(compiler), flags[dir],
			[]string{"-O2", "-Wall", "-Wextra", "-Werror", "-c", "-o", filepath.Join(scratch, "c.o"), file})...)
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// cFlags gives a cgo package its own flags and generated header, and other C the runtimes' headers.
func cFlags(dir, generated string) ([]string, error) {
	dir, err := filepath.Abs(dir) // ${SRCDIR} must hold from any folder
	if err != nil {
		return nil, err
	}
	if pkg, err := build.ImportDir(dir, 0); err == nil && len(pkg.CgoFiles) > 0 {
		if err := os.MkdirAll(generated, 0o755); err != nil {
			return nil, err
		}
		flags := slices.Concat(pkg.CgoCPPFLAGS, pkg.CgoCFLAGS)
		_, err := Tool(slices.Concat([]string{"go", "-C", dir, "tool", "cgo", "-objdir", generated, "--"}, flags, pkg.CgoFiles)...)
		return append(flags, "-I", dir, "-I", generated), err
	}
	kit, err := jdk.Find("")
	if err != nil {
		return nil, err
	}
	python, err := Tool("python3", "-c", "import sysconfig; print(sysconfig.get_path('include'))")
	return []string{
		"-isystem", filepath.Join(kit.Home, "include"), "-isystem", filepath.Join(kit.Home, "include", "linux"),
		"-isystem", strings.TrimSpace(python),
	}, err
}

func formatC(options ...string) error {
	dir, errTool := toolchain.CondaEnv("clang-format", "clang-format=21.1")
	files, err := toolchain.Sources(".", ".c", ".h")
	if err = errors.Join(errTool, err); err == nil {
		_, err = Tool(slices.Concat([]string{filepath.Join(dir, "bin", "clang-format")}, options, files)...)
	}
	return err
}
