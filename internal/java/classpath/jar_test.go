package classpath

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// archive holds a/b/Last.class, a picture, a manifest that names other.jar, and that many more entries.
func archive(t *testing.T, method uint16, comment string, more int) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	add := func(name, content string, method uint16) {
		file, err := w.CreateHeader(&zip.FileHeader{Name: name, Method: method, Comment: "note"})
		require.NoError(t, err)
		_, err = file.Write([]byte(content))
		require.NoError(t, err)
	}
	for i := range more {
		add(fmt.Sprint(i), "", zip.Store)
	}
	add("pictures/a.png", "", zip.Store)
	add("META-INF/MANIFEST.MF", "Class-Path: other.jar\n", method)
	add("a/b/Last.class", "", zip.Store)
	require.NoError(t, w.SetComment(comment))
	require.NoError(t, w.Close())
	return out.Bytes()
}

func TestPackagesAreFoundInEveryKindOfJar(t *testing.T) {
	dir := t.TempDir()
	jar(t, filepath.Join(dir, "other.jar"), "linked/One.class", "")
	for kind, content := range map[string][]byte{
		"stored":    archive(t, zip.Store, "", 0),
		"commented": archive(t, zip.Deflate, string(make([]byte, 65535)), 0),
		"script":    append([]byte("#!/bin/sh\n"), archive(t, zip.Deflate, "", 0)...),
		"zip64":     append([]byte("#!/bin/sh\n"), archive(t, zip.Deflate, "", 1<<16)...),
	} {
		path := filepath.Join(dir, kind+".jar")
		require.NoError(t, os.WriteFile(path, content, 0o644))
		has := Packages([]string{path})
		found := slices.DeleteFunc([]string{"a", "a.b", "b", "a.b.Last", "pictures", "linked"}, func(name string) bool { return !has(name) })
		assert.Equal(t, []string{"a", "a.b", "linked"}, found, kind)
	}
}

func TestADamagedJarIsPassedOver(t *testing.T) {
	dir, whole := t.TempDir(), archive(t, zip.Deflate, "", 0)
	entries := []string{filepath.Join(dir, "damaged.jar"), jar(t, filepath.Join(dir, "sound.jar"), "sound/One.class", "")}
	for at := range whole {
		for _, content := range [][]byte{whole[:at], slices.Concat(whole[:at], []byte{0xFF}, whole[at+1:])} {
			require.NoError(t, os.WriteFile(entries[0], content, 0o644))
			require.True(t, Packages(entries)("sound"), at)
		}
	}
}
