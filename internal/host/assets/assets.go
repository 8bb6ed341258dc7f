// Package assets turns the embedded Java and Python sources into files that the runtimes can load.
package assets

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gojpy/gojpy/internal/host/version"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/platform/usercache"
	"github.com/gojpy/gojpy/java"
	"github.com/gojpy/gojpy/python"
)

var (
	javaTree   = sync.OnceValues(func() (tree, error) { return readTree(java.Files) })
	pythonTree = sync.OnceValues(func() (tree, error) { return readTree(python.Files) })
)

// Folder is usercache.Folder for files that the runtimes open, which go by the locale.
func Folder(name string, fill func(dir string) error, needed ...string) (string, error) {
	return usercache.FolderWhere(func(dir string) error {
		if !platform.LocaleCanName(dir) {
			return fmt.Errorf("Java cannot open %s in this locale, which has only ASCII", dir)
		}
		return nil
	}, name, fill, needed...)
}

// PythonDir returns the folder that holds the jpy package and jpyutil.py.
func PythonDir() (string, error) {
	sources, err := pythonTree()
	if err != nil {
		return "", err
	}
	names := make([]string, len(sources.files))
	for i, f := range sources.files {
		names[i] = f.name
	}
	dir, err := Folder("python-"+sources.hash, sources.write, names...)
	if err != nil {
		return "", fmt.Errorf("unpack the jpy module: %w", err)
	}
	return dir, nil
}

// EachPythonFile calls visit for each file of PythonDir, in the order of their names.
func EachPythonFile(visit func(name string, data []byte)) error {
	sources, err := pythonTree()
	for _, f := range sources.files {
		visit(f.name, f.data)
	}
	return err
}

// tree is a set of source files, in the order of their names.
type tree struct {
	files []file
	hash  string // of the version, the names and the contents
}

type file struct {
	name string
	data []byte
}

// readTree leaves out Go files, and whatever tools and editors drop beside sources.
func readTree(source fs.FS) (tree, error) {
	var t tree
	sum := sha256.New()
	fmt.Fprintln(sum, version.Number())
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		stray := entry.Name() == "__pycache__" || strings.HasPrefix(entry.Name(), ".")
		if stray && entry.IsDir() {
			return fs.SkipDir
		}
		if stray || entry.IsDir() || path.Ext(name) == ".go" {
			return nil
		}
		data, err := fs.ReadFile(source, name)
		fmt.Fprintln(sum, name, len(data))
		sum.Write(data)
		t.files = append(t.files, file{name, data})
		return err
	})
	t.hash = hex.EncodeToString(sum.Sum(nil)[:12])
	return t, err
}

// under returns the files in a folder, with names relative to it.
func (t tree) under(folder string) []file {
	var files []file
	for _, f := range t.files {
		if name, ok := strings.CutPrefix(f.name, folder+"/"); ok {
			files = append(files, file{name, f.data})
		}
	}
	return files
}

func (t tree) write(dir string) error {
	for _, f := range t.files {
		target := filepath.Join(dir, f.name)
		if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(target, f.data, 0o644); err != nil {
			return err
		}
	}
	return nil
}
