// Package toolchain fetches the tools that the build and the tests need into the user's cache folder.
//
// Each is fetched once, by its registry's usual client, so a machine's mirror settings hold.
package toolchain

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/platform/usercache"
)

// Limit is the time that one run of a tool may take.
const Limit = 10 * time.Minute

// Root returns the top folder of the checkout that holds the working directory.
func Root() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if exists(filepath.Join(dir, "internal", "dev", "toolchain")) {
			return dir, nil
		}
	}
	return "", errors.New("toolchain: the working directory is not inside a checkout of gojpy")
}

// InCI reports whether CI is true, in which case a missing tool is a failure and not a skip.
func InCI() bool { return strings.EqualFold(os.Getenv("CI"), "true") || os.Getenv("CI") == "1" }

// install returns the folder that fetch made for this name and recipe, calling it if need be.
// Environments record their own path and cannot be renamed, so a mark says that one is complete.
func install(name string, recipe []string, fetch func(dir string) error) (string, error) {
	cache, err := usercache.Dir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(strings.Join(recipe, "\n")))
	dir := filepath.Join(cache, "tools", fmt.Sprintf("%s-%x", name, sum[:4]))
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return "", err
	}
	unlock, err := usercache.Lock(dir)
	if err != nil {
		return "", err
	}
	defer unlock()
	mark := filepath.Join(dir, ".complete")
	if exists(mark) {
		return dir, nil
	}
	fmt.Fprintf(os.Stderr, "fetching %s into %s\n", name, dir)
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	if err := fetch(dir); err != nil {
		return "", fmt.Errorf("toolchain: fetch %s: %w", name, err)
	}
	return dir, os.WriteFile(mark, nil, 0o600)
}

// Run runs a tool, with changes to the environment as in child.Command, and returns its standard output.
// Options for the JVMs of the tests do not reach it.
func Run(env []string, args ...string) (string, error) {
	return child.Output(child.Command{Args: args, Env: slices.Concat([]string{"JAVA_TOOL_OPTIONS"}, env), Limit: Limit})
}

func run(env []string, args ...string) error {
	_, err := Run(env, args...)
	return err
}

// PathList joins the paths that are not empty, as for a class path or PATH.
func PathList(paths ...string) string {
	return strings.Join(slices.DeleteFunc(paths, func(p string) bool { return p == "" }), string(os.PathListSeparator))
}
