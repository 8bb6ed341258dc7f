package tasks

import (
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/dev/deephaven"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

var packageLine = regexp.MustCompile(`(?m)^package ([\w.]+);`)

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
	if err := toolchain.Javac(library, library, trees[sources], strictOptions(sources)...); err != nil {
		return err
	}
	delete(trees, sources)
	delete(trees, sparkExample)     // it needs all of Spark, so its own script compiles it, as strictly
	delete(trees, deephaven.Folder) // and so for Deephaven
	var failures []error
	for _, root := range slices.Sorted(maps.Keys(trees)) {
		libraries, err := librariesOf(trees[root])
		if err == nil {
			err = toolchain.Javac(filepath.Join(scratch, "classes", root), toolchain.PathList(library, libraries), trees[root], strictOptions(root)...)
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

// strictOptions lets a folder named src see the declarations in the folder stubs beside it.
func strictOptions(root string) []string {
	options := []string{"-Xlint:all", "-Werror"}
	stubs := filepath.Join(filepath.Dir(root), "stubs")
	if _, err := os.Stat(stubs); err == nil && filepath.Base(root) == "src" {
		options = append(options, "-implicit:none", "-sourcepath", stubs)
	}
	return options
}

// javaTrees groups all Java files by the folder in which their packages start.
func javaTrees() (map[string][]string, error) {
	files, err := toolchain.Sources(".", ".java")
	if err != nil {
		return nil, err
	}
	trees := map[string][]string{}
	for _, file := range files {
		packages, err := toolchain.Matches(packageLine, file)
		if err != nil {
			return nil, err
		}
		root := filepath.Dir(file)
		if len(packages) > 0 {
			root = strings.TrimSuffix(root, "/"+strings.ReplaceAll(packages[0], ".", "/"))
		}
		trees[root] = append(trees[root], file)
	}
	return trees, nil
}

// librariesOf returns the class path of JUnit and of the libraries that the files name.
func librariesOf(files []string) (string, error) {
	junit, errJUnit := toolchain.ClassPath(toolchain.JUnitConsole)
	others, err := toolchain.Libraries(files...)
	return toolchain.PathList(junit, others), errors.Join(errJUnit, err)
}

func formatJava(options ...string) error {
	formatter, errTool := toolchain.ClassPath(toolchain.JavaFormatter)
	files, err := toolchain.Sources(".", ".java")
	if err := errors.Join(errTool, err); err != nil {
		return err
	}
	files = slices.DeleteFunc(files, func(file string) bool { return filepath.Base(file) == "Abi.java" }) // it is generated
	args := []string{"-XX:TieredStopAtLevel=1", "-cp", formatter}
	for _, part := range []string{"api", "code", "file", "parser", "tree", "util"} {
		args = append(args, "--add-exports=jdk.compiler/com.sun.tools.javac."+part+"=ALL-UNNAMED")
	}
	return toolchain.JDKTool("java", slices.Concat(args, []string{"com.google.googlejavaformat.java.Main"}, options, files)...)
}
