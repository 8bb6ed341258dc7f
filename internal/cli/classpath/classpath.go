// Package classpath looks for classes on a class path without starting a JVM.
package classpath

import (
	"archive/zip"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// Find returns the first folder or jar that holds one of the classes, such as "java.util.List", or else "".
// Like the JVM, it follows the Class-Path line in a jar's manifest.
func Find(entries []string, classes ...string) string {
	return search{classes, map[string]bool{}}.all(entries)
}

type search struct {
	classes []string
	seen    map[string]bool
}

func (s search) all(entries []string) string {
	for _, entry := range entries {
		if found := s.one(filepath.Clean(entry)); found != "" {
			return found
		}
	}
	return ""
}

func (s search) one(entry string) string {
	if s.seen[entry] {
		return ""
	}
	s.seen[entry] = true
	jar, err := zip.OpenReader(entry)
	if err != nil {
		if s.isIn(os.DirFS(entry)) {
			return entry
		}
		return ""
	}
	defer jar.Close()
	if s.isIn(jar) {
		return entry
	}
	return s.all(linked(jar, filepath.Dir(entry)))
}

func (s search) isIn(files fs.FS) bool {
	for _, class := range s.classes {
		if _, err := fs.Stat(files, strings.ReplaceAll(class, ".", "/")+".class"); err == nil {
			return true
		}
	}
	return false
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
