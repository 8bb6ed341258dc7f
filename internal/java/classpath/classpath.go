// Package classpath looks for classes on a class path without starting a JVM.
package classpath

import (
	"archive/zip"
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
	for entry, files := range open(entries) {
		for _, class := range classes {
			if _, err := fs.Stat(files, strings.ReplaceAll(class, ".", "/")+".class"); err == nil {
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
	for _, files := range open(entries) {
		jar, ok := files.(*zip.ReadCloser)
		if !ok {
			folders = append(folders, files)
			continue
		}
		for _, file := range jar.File {
			for dir := path.Dir(file.Name); path.Ext(file.Name) == ".class" && !inJars[dir]; dir = path.Dir(dir) {
				inJars[dir] = true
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

// open yields each folder and jar once. Like the JVM, it follows the Class-Path line in a jar's manifest.
func open(entries []string) iter.Seq2[string, fs.FS] {
	return func(yield func(string, fs.FS) bool) {
		seen := map[string]bool{}
		for unread := entries; len(unread) > 0; {
			entry := filepath.Clean(unread[0])
			if unread = unread[1:]; seen[entry] {
				continue
			}
			seen[entry] = true
			var more bool
			if jar, err := zip.OpenReader(entry); err != nil {
				more = yield(entry, os.DirFS(entry))
			} else {
				more, unread = yield(entry, jar), slices.Concat(linked(jar, filepath.Dir(entry)), unread)
				_ = jar.Close()
			}
			if !more {
				return
			}
		}
	}
}

// linked returns the entries that a jar in dir names in its manifest.
func linked(jar fs.FS, dir string) []string {
	manifest, _ := fs.ReadFile(jar, "META-INF/MANIFEST.MF")
	var entries []string
	for line := range strings.Lines(strings.NewReplacer("\r\n ", "", "\n ", "").Replace(string(manifest))) {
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
