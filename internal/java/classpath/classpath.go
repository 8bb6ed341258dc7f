// Package classpath looks for classes on a class path without starting a JVM.
package classpath

import (
	"bytes"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the first folder or jar that holds one of the classes, such as "java.util.List", or else "".
func Find(entries []string, classes ...string) string {
	for entry, jar := range open(entries) {
		for _, class := range classes {
			name := strings.ReplaceAll(class, ".", "/") + ".class"
			if _, err := os.Stat(filepath.Join(entry, name)); err == nil || jar != nil && jar.find(name) != nil {
				return entry
			}
		}
	}
	return ""
}

// Packages reads the jars once, and returns a test for whether there is a class in a package or below it.
func Packages(entries []string) func(name string) bool {
	var folders []fs.FS
	inJars := map[string]bool{}
	for entry, jar := range open(entries) {
		if jar == nil {
			folders = append(folders, os.DirFS(entry))
			continue
		}
		for name := range jar.files() {
			if !bytes.HasSuffix(name, []byte(".class")) {
				continue
			}
			for end := bytes.LastIndexByte(name, '/'); end > 0 && !inJars[string(name[:end])]; end = bytes.LastIndexByte(name[:end], '/') {
				inJars[string(name[:end])] = true
			}
		}
	}
	return func(name string) bool {
		dir := strings.ReplaceAll(name, ".", "/")
		return inJars[dir] || slices.ContainsFunc(folders, func(folder fs.FS) (found bool) {
			_ = fs.WalkDir(folder, dir, func(file string, _ fs.DirEntry, _ error) error {
				if found = path.Ext(file) == ".class"; found {
					return fs.SkipAll
				}
				return nil
			})
			return found
		})
	}
}

// open yields each entry once, with nil for a folder. Like the JVM, it follows the Class-Path line in a jar's manifest.
func open(entries []string) iter.Seq2[string, *directory] {
	return func(yield func(string, *directory) bool) {
		var room []byte
		seen := map[string]bool{}
		for unread := entries; len(unread) > 0; {
			entry := filepath.Clean(unread[0])
			if unread = unread[1:]; seen[entry] {
				continue
			}
			seen[entry] = true
			var found *directory
			file, err := os.Open(entry)
			if err == nil {
				found = readJar(file, &room)
			}
			if found != nil {
				unread = slices.Concat(linked(found.manifest(), filepath.Dir(entry)), unread)
			}
			more := yield(entry, found)
			_ = file.Close()
			if !more {
				return
			}
		}
	}
}

// linked returns the entries that a jar in dir names in its manifest.
func linked(manifest, dir string) []string {
	var entries []string
	for line := range strings.Lines(manifest) {
		list, ok := strings.CutPrefix(line, "Class-Path:")
		if !ok {
			continue
		}
		for _, word := range strings.Fields(list) {
			switch link, err := url.Parse(word); {
			case err != nil:
			case filepath.IsAbs(link.Path):
				entries = append(entries, link.Path)
			default:
				entries = append(entries, filepath.Join(dir, link.Path))
			}
		}
	}
	return entries
}
