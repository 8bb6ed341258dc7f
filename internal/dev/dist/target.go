package dist

import (
	"bytes"
	"debug/elf"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// OldestGlibc is the minor version of the oldest glibc on which a release runs.
const OldestGlibc = 28

// Processors are those of a release, as in GOARCH.
var Processors = []string{"amd64", "arm64"}

// Machine returns a processor's name in uname and in a wheel's tag.
func Machine(arch string) string {
	return map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[arch]
}

// target is a kind of machine to build for.
type target struct {
	arch string
	env  []string // for go build; with none, this machine's own compiler and glibc serve
}

var thisMachine = target{arch: runtime.GOARCH}

func (t target) platform() string { return "linux-" + t.arch }

// CrossEnv returns the variables under which Go builds for a processor and for OldestGlibc.
func CrossEnv(arch string) ([]string, error) {
	cc, _, err := toolchain.Compiler(arch)
	return []string{"GOARCH=" + arch, "CGO_ENABLED=1", "CC='" + cc + "'", "GOAMD64=v1", "GOARM64=v8.0"}, err
}

func portableTargets(processors []string) (targets []target, err error) {
	for _, arch := range processors {
		env, err := CrossEnv(arch)
		if errors.Is(err, toolchain.ErrNoConda) {
			fmt.Fprintf(os.Stderr, "dist: %v, so this release is only for %s and for this machine's glibc\n", toolchain.ErrNoConda, runtime.GOARCH)
			return []target{thisMachine}, nil
		}
		if err != nil {
			return nil, err
		}
		targets = append(targets, target{arch, env})
	}
	return targets, nil
}

// build builds a main package of the checkout. It keeps the symbols, which crash reports name, but not DWARF.
func (t target) build(pkg string, flags ...string) ([]byte, error) {
	root, err := toolchain.Root()
	if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "gojpy-dist")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	output := filepath.Join(scratch, "output")
	build := slices.Concat([]string{"go", "-C", root, "build", "-trimpath", "-ldflags=-w", "-o", output}, flags, []string{pkg})
	if _, err := toolchain.Run(t.env, build...); err != nil {
		return nil, fmt.Errorf("dist: %w", err)
	}
	data, err := os.ReadFile(output)
	if err != nil || t.env == nil {
		return data, err
	}
	if err := checkPortable(data); err != nil {
		return nil, fmt.Errorf("dist: %s for %s: %w", pkg, t.platform(), err)
	}
	return data, nil
}

func checkPortable(binary []byte) error {
	needed, err := neededGlibc(binary)
	if err != nil {
		return err
	}
	if needed > OldestGlibc {
		return fmt.Errorf("needs glibc 2.%d, not 2.%d", needed, OldestGlibc)
	}
	image, err := elf.NewFile(bytes.NewReader(binary))
	if err != nil {
		return err
	}
	for _, tag := range []elf.DynTag{elf.DT_RPATH, elf.DT_RUNPATH} {
		if folders, _ := image.DynString(tag); len(folders) > 0 {
			return fmt.Errorf("looks for libraries in %s, a folder of this machine", folders[0])
		}
	}
	return nil
}

// neededGlibc returns the minor version of the oldest glibc that has all the symbols that a binary uses.
func neededGlibc(binary []byte) (needed int, err error) {
	image, err := elf.NewFile(bytes.NewReader(binary))
	if err != nil {
		return 0, err
	}
	symbols, err := image.ImportedSymbols()
	for _, symbol := range symbols {
		var minor int
		if _, err := fmt.Sscanf(symbol.Version, "GLIBC_2.%d", &minor); err == nil {
			needed = max(needed, minor)
		}
	}
	return needed, err
}
