// Package tasks is the substance of the mage targets. All of it expects to run in the checkout's top folder.
package tasks

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/java/jdk"
)

const toolLimit = 10 * time.Minute

// Build writes the command and its jar to build/bin.
func Build() error {
	binary := filepath.Join("build", "bin", "gojpy")
	jar, err := BuildCommand(binary)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(jar)
	if err != nil {
		return err
	}
	fmt.Println(binary)
	return os.WriteFile(filepath.Join(filepath.Dir(binary), filepath.Base(jar)), data, 0o644)
}

// Host makes build/host: bin/java is the command, and python is an environment with NumPy.
func Host() error {
	host := filepath.Join("build", "host")
	if _, err := BuildCommand(filepath.Join(host, "bin", "gojpy")); err != nil {
		return err
	}
	python, err := toolchain.Python()
	if err != nil {
		return err
	}
	return errors.Join(
		link("gojpy", filepath.Join(host, "bin", "java")),
		link(filepath.Dir(filepath.Dir(python)), filepath.Join(host, "python")))
}

func link(target, name string) error {
	if current, err := os.Readlink(name); err == nil && current == target {
		return nil
	}
	_ = os.Remove(name)
	return os.Symlink(target, name)
}

// BuildCommand builds gojpy as the file binary, and returns the jar that it uses.
func BuildCommand(binary string) (jar string, err error) {
	if _, err := Tool("go", "build", "-o", binary, "./cmd/gojpy"); err != nil {
		return "", err
	}
	jar, err = Tool(binary, "classpath")
	return strings.TrimSpace(jar), err
}

// Tool runs a program and returns its standard output. If it fails, the error holds all that it printed.
func Tool(args ...string) (string, error) { return toolWith(nil, args...) }

func toolWith(env []string, args ...string) (string, error) {
	result, err := child.Run(child.Command{Args: args, Env: append(env, "JAVA_TOOL_OPTIONS"), Limit: toolLimit})
	if err == nil && !result.OK() {
		err = fmt.Errorf("%s %s\n%s", filepath.Base(args[0]), result.Ending(), strings.TrimSpace(result.Output()))
	}
	return result.Stdout, err
}

// jdkTool runs java or javac.
func jdkTool(name string, args ...string) error {
	kit, err := jdk.Find("")
	if err != nil {
		return err
	}
	_, err = Tool(slices.Concat([]string{filepath.Join(kit.Home, "bin", name)}, args)...)
	return err
}

// Javac compiles files for Java 17 into the folder classes.
func Javac(classes, classPath string, files []string, options ...string) error {
	return jdkTool("javac", slices.Concat([]string{
		"-J-XX:TieredStopAtLevel=1", "--release", "17", "-encoding", "UTF-8", "-g", "-proc:none", "-d", classes, "-cp", classPath,
	}, options, files)...)
}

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

func joinPaths(paths ...string) string {
	return strings.Join(slices.DeleteFunc(paths, func(p string) bool { return p == "" }), string(os.PathListSeparator))
}
