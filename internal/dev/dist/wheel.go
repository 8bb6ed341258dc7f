package dist

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/host/version"
	"github.com/gojpy/gojpy/internal/python/imports"
)

var (
	//go:embed loader.py
	loader []byte
	//go:embed _gojpy_installation.py
	installationCheck []byte
)

const wheelMetadata = `Metadata-Version: 2.1
Name: gojpy
Version: %s
Summary: %s
Requires-Python: >=3.10,<3.16
`

const wheelFormat = `Wheel-Version: 1.0
Generator: gojpy
Root-Is-Purelib: false
Tag: %s
`

// packWheel makes one wheel for every supported Python, as the library binds the C API at run time.
func packWheel(t target, classes, library []byte) (file, error) {
	system, err := platformTag(t, library)
	if err != nil {
		return file{}, err
	}
	var files []file
	if err := assets.EachPythonFile(func(name string, data []byte) { files = append(files, file{name, data}) }); err != nil {
		return file{}, err
	}
	files = append(files,
		file{"_gojpy_installation.py", installationCheck},
		file{"_gojpy/__init__.py", loader},
		file{imports.Module + ".py", []byte(imports.Source)},
		file{"_gojpy/" + libraryName, library},
		file{"_gojpy/" + assets.JarName(), classes})
	return zipWheel("gojpy-"+version.Number(), "py3-none-"+system, fmt.Appendf(nil, wheelMetadata, version.Number(), summary), files)
}

// zipWheel adds the files by which a wheel describes itself. The name includes the version.
func zipWheel(name, tag string, metadata []byte, files []file) (file, error) {
	files = append(files, file{name + ".dist-info/METADATA", metadata}, file{name + ".dist-info/WHEEL", fmt.Appendf(nil, wheelFormat, tag)})
	var wheel bytes.Buffer
	archive := zip.NewWriter(&wheel)
	err := errors.Join(addToZip(archive, files...), addToZip(archive, record(name+".dist-info/RECORD", files)), archive.Close())
	return file{name + "-" + tag + ".whl", wheel.Bytes()}, err
}

func record(name string, files []file) file {
	var lines []byte
	for _, f := range files {
		sum := sha256.Sum256(f.data)
		lines = fmt.Appendf(lines, "%s,sha256=%s,%d\n", f.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(f.data))
	}
	return file{name, fmt.Appendf(lines, "%s,,\n", name)}
}

// platformTag names the oldest glibc that can load the library, so that pip refuses an older system.
func platformTag(t target, library []byte) (string, error) {
	needed, err := neededGlibc(library)
	return fmt.Sprintf("manylinux_2_%d_%s", max(needed, OldestGlibc), Machine(t.arch)), err
}
