// Package dist makes what a release consists of: the jar, the wheels and the archive.
//
// Files get a fixed date and order, so the same sources and tools give the same bytes.
package dist

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/java/jdk"
	system "github.com/gojpy/gojpy/internal/platform"
)

const (
	platform    = runtime.GOOS + "-" + runtime.GOARCH
	libraryName = "libgojpy.so"
	summary     = "Java and Python in one process, joined by Go behind jpy's API"
)

// fixedDate is one that both zip and tar can hold.
var fixedDate = time.Date(1980, time.February, 1, 0, 0, 0, 0, time.UTC)

// file is a member of an archive, or an archive itself.
type file struct {
	name string
	data []byte
}

func (f file) writeIn(dir string) (path string, err error) {
	path = filepath.Join(dir, f.name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return "", err
	}
	// A running JVM may have the old file open, so it is replaced and not overwritten.
	return path, system.ReplaceFile(path, f.data, 0o644)
}

// Packages are the files that carry the bridge into an ordinary java or python.
type Packages struct {
	Jar, Wheel string
	StandIn    string // the wheel that pip counts as jpy
}

// built is Packages before they are written.
type built struct{ jar, wheel, standIn file }

// WritePackages builds the jar and the wheels into dir.
func WritePackages(dir string) (Packages, error) {
	b, err := buildPackages()
	if err != nil {
		return Packages{}, err
	}
	jarPath, errJar := b.jar.writeIn(dir)
	wheelPath, errWheel := b.wheel.writeIn(dir)
	standInPath, errStandIn := b.standIn.writeIn(dir)
	return Packages{jarPath, wheelPath, standInPath}, errors.Join(errJar, errWheel, errStandIn)
}

// WriteRelease builds the archive, the jar, the wheels and their checksums into dir.
// It returns their paths, the archive's first.
func WriteRelease(dir string) ([]string, error) {
	b, err := buildPackages()
	if err != nil {
		return nil, err
	}
	command, err := goBuild("./cmd/gojpy")
	if err != nil {
		return nil, err
	}
	archive, err := packArchive(command, b)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, f := range []file{archive, b.jar, b.wheel, b.standIn, checksums(archive, b.jar, b.wheel, b.standIn)} {
		path, err := f.writeIn(dir)
		if err != nil {
			return nil, err
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func buildPackages() (built, error) {
	library, err := goBuild("./cmd/libgojpy", "-buildmode=c-shared")
	if err != nil {
		return built{}, err
	}
	classes, err := classesJar()
	if err != nil {
		return built{}, err
	}
	jar, errJar := packJar(classes, library)
	wheel, errWheel := packWheel(classes, library)
	standIn, errStandIn := packStandIn()
	return built{jar, wheel, standIn}, errors.Join(errJar, errWheel, errStandIn)
}

// classesJar returns the jar that a Go host uses, which carries no library.
func classesJar() ([]byte, error) {
	kit, err := jdk.Find("")
	if err != nil {
		return nil, err
	}
	path, err := assets.Jar(kit)
	if err != nil {
		return nil, err
	}
	return os.ReadFile(path)
}

// goBuild builds a main package of the checkout. It keeps the symbols, which crash reports name, but not DWARF.
func goBuild(pkg string, flags ...string) ([]byte, error) {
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
	if _, err := toolchain.Run(nil, build...); err != nil {
		return nil, fmt.Errorf("dist: %w", err)
	}
	return os.ReadFile(output)
}

// checksums returns a list for sha256sum --check.
func checksums(files ...file) file {
	var list []byte
	for _, f := range files {
		list = fmt.Appendf(list, "%x  %s\n", sha256.Sum256(f.data), f.name)
	}
	return file{"SHA256SUMS", list}
}
