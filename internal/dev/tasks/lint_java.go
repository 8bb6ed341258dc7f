package tasks

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

var (
	packageLine = regexp.MustCompile(`(?m)^package ([\w.]+);`)
	// A Java file names a library that it needs, beyond gojpy and JUnit, as: // DEPS group:name:version
	depsLine = regexp.MustCompile(`(?m)^// ?DEPS +(\S+)`)
)

// lintJava compiles the library, then every other tree of packages against it, each on its own.
func lintJava(scratch string) error {
	const sources = "java/src"
	trees, err := javaTrees()
	if err != nil {
		return err
	}
	library := filepath.Join(scratch, sources)
	if err := os.MkdirAll(library, 0o755); err != nil {
		return err
	}
	if err := Javac(library, library, trees[sources], strictOptions(sources)...); err != nil {
		return err
	}
	delete(trees, sources)
	delete(trees, sparkExample) // it needs all of Spark, so its own script compiles it, as strictly
	var failures []error
	for _, root := range slices.Sorted(maps.Keys(trees)) {
		libraries, err := librariesOf(trees[root])
		if err == nil {
			err = Javac(filepath.Join(scratch, "classes", root), joinPaths(library, libraries), trees[root], strictOptions(root)...)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// strictOptions lets a folder named src see the declarations in the folder stubs beside it.
func strictOptions(root string) []string {
	options := []string{"-Xlint:all", "-Werror"}
	if stubs := filepath.Join(filepath.Dir(root), "stubs"); filepath.Base(root) == "src" && exists(stubs) {
		options = append(options, "-implicit:none", "-sourcepath", stubs)
	}
	return options
}

// javaTrees groups all Java files by the folder in which their packages start.
func javaTrees() (map[string][]string, error) {
	files, err := Sources(".", ".java")
	if err != nil {
		return nil, err
	}
	trees := map[string][]string{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		root := filepath.Dir(file)
		if match := packageLine.FindSubmatch(text); match != nil {
			root = strings.TrimSuffix(root, "/"+strings.ReplaceAll(string(match[1]), ".", "/"))
		}
		trees[root] = append(trees[root], file)
	}
	return trees, nil
}

// librariesOf returns the class path of JUnit and of the libraries that the files name.
func librariesOf(files []string) (string, error) {
	named := map[string]bool{}
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		for _, match := range depsLine.FindAllSubmatch(text, -1) {
			named[string(match[1])] = true
		}
	}
	junit, err := toolchain.ClassPath(toolchain.JUnitConsole)
	if err != nil {
		return "", err
	}
	others, err := toolchain.ClassPath(slices.Sorted(maps.Keys(named))...)
	return joinPaths(junit, others), err
}

func formatJava(options ...string) error {
	formatter, err := toolchain.ClassPath(toolchain.JavaFormatter)
	if err != nil {
		return err
	}
	files, err := Sources(".", ".java")
	if err != nil {
		return err
	}
	args := []string{"-XX:TieredStopAtLevel=1", "-cp", formatter}
	for _, part := range []string{"api", "code", "file", "parser", "tree", "util"} {
		args = append(args, "--add-exports=jdk.compiler/com.sun.tools.javac."+part+"=ALL-UNNAMED")
	}
	return jdkTool("java", slices.Concat(args, []string{"com.google.googlejavaformat.java.Main"}, options, files)...)
}
