// Package toolchain fetches the tools that the build and the tests need into the user's cache folder.
//
// Each is fetched once, by its registry's usual client, so a machine's mirror settings hold.
package toolchain

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/platform/usercache"
)

const fetchLimit = 10 * time.Minute

// Root returns the top folder of the checkout that holds the working directory.
func Root() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "internal", "dev", "toolchain")); err == nil {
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
	if _, err := os.Stat(mark); err == nil {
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

// run shows the command's output only if it fails.
func run(env []string, program string, args ...string) error {
	ctx, cancel := context.WithTimeout(context.Background(), fetchLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.WaitDelay = time.Second
	if output, err := cmd.CombinedOutput(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		return fmt.Errorf("%s: %w\n%s", cmd, err, bytes.TrimSpace(output))
	}
	return nil
}
