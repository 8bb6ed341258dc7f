package toolchain

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Sources lists the files under dir that have one of the extensions, leaving out what tools have made.
func Sources(dir string, extensions ...string) ([]string, error) {
	var files []string
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != dir && isGenerated(path):
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains(extensions, filepath.Ext(path)):
			files = append(files, path)
		}
		return nil
	})
	return files, err
}

func isGenerated(dir string) bool {
	name, parent := filepath.Base(dir), filepath.Dir(dir)
	return strings.HasPrefix(name, ".") || dir == "dist" || exists(filepath.Join(dir, "pyvenv.cfg")) ||
		name == "build" && exists(filepath.Join(parent, "build.gradle")) ||
		name == "target" && exists(filepath.Join(parent, "pom.xml"))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// Matches returns what the pattern's first group matches, wherever it does in the files.
func Matches(pattern *regexp.Regexp, files ...string) (found []string, err error) {
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for _, match := range pattern.FindAllSubmatch(text, -1) {
			found = append(found, string(match[1]))
		}
	}
	return found, nil
}

// A Java file names a library that it needs, beyond gojpy and JUnit, as: // DEPS group:name:version
var depsLine = regexp.MustCompile(`(?m)^// ?DEPS +(\S+)`)

// Libraries returns the class path of the libraries that the Java files name.
func Libraries(files ...string) (string, error) {
	named, err := Matches(depsLine, files...)
	if err != nil {
		return "", err
	}
	slices.Sort(named)
	return ClassPath(slices.Compact(named)...)
}
