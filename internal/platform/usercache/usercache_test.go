package usercache

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFolderThatOthersCanChangeIsNeverUsed(t *testing.T) {
	cache, temporary, elsewhere := t.TempDir(), t.TempDir(), t.TempDir()
	t.Setenv("XDG_CACHE_HOME", cache)
	t.Setenv("TMPDIR", temporary)
	dir, err := Dir()
	require.NoError(t, err)
	require.Equal(t, filepath.Join(cache, "gojpy"), dir)

	require.NoError(t, os.Chmod(dir, 0o777))
	dir, err = Dir()
	require.NoError(t, err)
	require.Equal(t, filepath.Join(temporary, "gojpy-"+strconv.Itoa(os.Geteuid())), dir)

	require.NoError(t, os.Remove(dir))
	require.NoError(t, os.Symlink(elsewhere, dir))
	_, err = Dir()
	assert.ErrorContains(t, err, "other users can write to "+cache)
	assert.ErrorContains(t, err, dir+" is not a folder that this user owns")
	assert.ErrorContains(t, err, "set XDG_CACHE_HOME")
}

func TestFolderIsFilledOnceAndAFailureLeavesNothing(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	_, err := Folder("thing", func(dir string) error {
		return errors.Join(os.WriteFile(filepath.Join(dir, "half"), nil, 0o600), os.ErrClosed)
	})
	require.ErrorIs(t, err, os.ErrClosed)

	var fills atomic.Int32
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			dir, err := Folder("thing", func(dir string) error {
				fills.Add(1)
				return os.WriteFile(filepath.Join(dir, "whole"), nil, 0o600)
			})
			assert.NoError(t, err)
			assert.FileExists(t, filepath.Join(dir, "whole"))
			assert.NoFileExists(t, filepath.Join(dir, "half"))
		})
	}
	group.Wait()
	assert.EqualValues(t, 1, fills.Load())
}

func TestFolderGetsBackWhatHasGone(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	fill := func(dir string) error {
		return errors.Join(os.Mkdir(filepath.Join(dir, "inner"), 0o700), os.WriteFile(filepath.Join(dir, "inner/file"), nil, 0o600))
	}
	for range 2 {
		dir, err := Folder("thing", fill, "inner/file")
		require.NoError(t, err)
		require.FileExists(t, filepath.Join(dir, "inner/file"))
		require.NoError(t, os.RemoveAll(filepath.Join(dir, "inner")))
	}
}
