// Package dist makes what a release consists of: the jars, the wheels and the archives.
//
// Files get a fixed date and order, so the same sources and tools give the same bytes.
package dist

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/java/jdk"
	system "github.com/gojpy/gojpy/internal/platform"
)

const (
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

// WritePackages builds the jar and the wheels into dir, quickly: with this machine's compiler, for machines like it.
func WritePackages(dir string) (Packages, error) {
	jar, wheels, standIn, err := buildPackages(thisMachine)
	if err != nil {
		return Packages{}, err
	}
	jarPath, errJar := jar.writeIn(dir)
	wheelPath, errWheel := wheels[0].writeIn(dir)
	standInPath, errStandIn := standIn.writeIn(dir)
	return Packages{jarPath, wheelPath, standInPath}, errors.Join(errJar, errWheel, errStandIn)
}

// Release lists the paths of a release's files.
type Release struct {
	All              []string
	Jar              string
	Archives, Wheels map[string]string // by processor, as in GOARCH
}

// WriteRelease builds the archives, the jars, the wheels and their checksums into dir, for some of Processors.
func WriteRelease(dir string, processors ...string) (Release, error) {
	targets, err := portableTargets(processors)
	if err != nil {
		return Release{}, err
	}
	jar, wheels, standIn, err := buildPackages(targets...)
	if err != nil {
		return Release{}, err
	}
	reading, err := packSourcesAndJavadoc()
	if err != nil {
		return Release{}, err
	}
	common := append([]file{jar, standIn}, reading...)
	release := Release{Jar: filepath.Join(dir, jar.name), Archives: map[string]string{}, Wheels: map[string]string{}}
	var files []file
	for i, t := range targets {
		archive, err := packArchive(t, append([]file{wheels[i]}, common...))
		if err != nil {
			return Release{}, err
		}
		files = append(files, archive, wheels[i])
		release.Archives[t.arch], release.Wheels[t.arch] = filepath.Join(dir, archive.name), filepath.Join(dir, wheels[i].name)
	}
	files = append(files, common...)
	for _, f := range append(files, checksums(files...)) {
		path, err := f.writeIn(dir)
		if err != nil {
			return Release{}, err
		}
		release.All = append(release.All, path)
	}
	return release, nil
}

// buildPackages makes one jar for all the targets, and a wheel for each.
func buildPackages(targets ...target) (jar file, wheels []file, standIn file, err error) {
	classes, err := classesJar()
	if err != nil {
		return file{}, nil, file{}, err
	}
	var libraries []file
	for _, t := range targets {
		library, err := t.build("./cmd/libgojpy", "-buildmode=c-shared")
		if err != nil {
			return file{}, nil, file{}, err
		}
		wheel, err := packWheel(t, classes, library)
		if err != nil {
			return file{}, nil, file{}, err
		}
		libraries, wheels = append(libraries, file{t.platform() + "/" + libraryName, library}), append(wheels, wheel)
	}
	jar, errJar := packJar(classes, libraries)
	standIn, errStandIn := packStandIn()
	return jar, wheels, standIn, errors.Join(errJar, errStandIn)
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

// checksums returns a list for sha256sum --check.
func checksums(files ...file) file {
	var list []byte
	for _, f := range files {
		list = fmt.Appendf(list, "%x  %s\n", sha256.Sum256(f.data), f.name)
	}
	return file{"SHA256SUMS", list}
}
