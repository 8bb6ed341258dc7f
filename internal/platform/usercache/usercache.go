// Package usercache keeps things that are made once and used by many processes.
//
// What lies there is run as code, so the folder must be the user's own and closed to others.
package usercache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"

	_ "github.com/gojpy/gojpy/internal/platform/supported" // elsewhere the build ends there
)

// Dir returns gojpy's folder in the user's cache or, if that cannot be used, in the temporary folder.
func Dir() (string, error) { return dirWhere(nil) }

func dirWhere(fit func(dir string) error) (string, error) {
	base, cacheErr := os.UserCacheDir()
	if cacheErr == nil {
		dir := filepath.Join(base, "gojpy")
		if cacheErr = claim(dir, os.Stat); cacheErr == nil && fit != nil {
			cacheErr = fit(dir)
		}
		if cacheErr == nil {
			return dir, nil
		}
	}
	// Anybody can plant a link in the temporary folder, so there it is not followed.
	dir := filepath.Join(os.TempDir(), "gojpy-"+strconv.Itoa(os.Geteuid()))
	if err := claim(dir, os.Lstat); err != nil {
		return "", fmt.Errorf("no private folder for gojpy's files: %w; %w (set XDG_CACHE_HOME to a folder that you can write to)",
			cacheErr, err)
	}
	return dir, nil
}

// claim makes dir if it is missing, and checks that only this user can write to it.
func claim(dir string, stat func(string) (os.FileInfo, error)) error {
	info, err := stat(dir)
	if err != nil {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		if info, err = stat(dir); err != nil {
			return err
		}
	}
	owner, ok := info.Sys().(*syscall.Stat_t)
	if !info.IsDir() || !ok || int(owner.Uid) != os.Geteuid() {
		return fmt.Errorf("%s is not a folder that this user owns", dir)
	}
	if info.Mode().Perm()&0o022 != 0 {
		return fmt.Errorf("other users can write to %s", dir)
	}
	const writable = 2 // W_OK
	if err := syscall.Access(dir, writable); err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	return nil
}

// Lock waits until no other process or goroutine holds the lock on path. A holder that dies lets go.
func Lock(path string) (unlock func(), err error) {
	file, err := os.OpenFile(path+".lock", os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, err
	}
	for {
		err = syscall.Flock(int(file.Fd()), syscall.LOCK_EX)
		if !errors.Is(err, syscall.EINTR) {
			break
		}
	}
	if err != nil {
		_ = file.Close()
		return nil, fmt.Errorf("lock %s: %w", file.Name(), err)
	}
	return func() { _ = file.Close() }, nil
}

// Folder returns the cache's folder of that name. If it is missing, fill fills a
// scratch folder, which then takes the name in one step: nobody sees it half made.
// Any of the needed files that has since gone is put back in the same way.
func Folder(name string, fill func(dir string) error, needed ...string) (string, error) {
	return FolderWhere(nil, name, fill, needed...)
}

// FolderWhere is Folder, but turns to the temporary folder if fit objects to the user's cache.
func FolderWhere(fit func(dir string) error, name string, fill func(dir string) error, needed ...string) (string, error) {
	root, err := dirWhere(fit)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, name)
	missing := func(file string) bool { return !exists(filepath.Join(dir, file)) }
	whole := func() bool { return exists(dir) && !slices.ContainsFunc(needed, missing) }
	if whole() {
		return dir, nil
	}
	// The lock only saves work, so a file system without locks is no reason to fail.
	if unlock, err := Lock(dir); err == nil {
		defer unlock()
		if whole() {
			return dir, nil
		}
	}
	scratch, err := os.MkdirTemp(root, name+".part")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	if err := fill(scratch); err != nil {
		return "", err
	}
	if err := os.Rename(scratch, dir); err != nil && !exists(dir) {
		return "", err
	}
	// The folder stays, since running programs use what is left in it.
	for _, file := range needed {
		if target := filepath.Join(dir, file); missing(file) {
			if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.Rename(filepath.Join(scratch, file), target)); err != nil {
				return "", err
			}
		}
	}
	return dir, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
