package classpath

import (
	"archive/zip"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func jar(t *testing.T, path, name, content string) string {
	t.Helper()
	file, err := os.Create(path)
	require.NoError(t, err)
	defer file.Close()
	archive := zip.NewWriter(file)
	require.NoError(t, archive.AddFS(fstest.MapFS{name: {Data: []byte(content)}}))
	require.NoError(t, archive.Close())
	return path
}

func TestClassesAreFoundInFoldersJarsAndJarsThatManifestsName(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, fstest.MapFS{"classes/a/Loose.class": {}, "corrupt.jar": {Data: []byte("no zip")}}))
	library := jar(t, filepath.Join(dir, "my lib.jar"), "a/Packed.class", "")
	app := jar(t, filepath.Join(dir, "app.jar"), "META-INF/MANIFEST.MF", "Class-Path: app.jar my%20l\r\n ib.jar\r\n")
	entries := []string{filepath.Join(dir, "missing"), filepath.Join(dir, "corrupt.jar"), app, filepath.Join(dir, "classes")}

	assert.Equal(t, library, Find(entries, "a.Packed"))
	assert.Equal(t, entries[3], Find(entries, "a.Absent", "a.Loose"))
	assert.Empty(t, Find(entries, "a.Absent"))
}
