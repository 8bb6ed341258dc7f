package jdk_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/java/jdk"
)

// layOut makes a folder with the files that mark a JDK.
func layOut(t *testing.T, release string) string {
	home := filepath.Join(t.TempDir(), "a jdk")
	for name, content := range map[string]string{"release": release, "lib/server/libjvm.so": "", "bin/java": "#!/bin/sh\nexit 1"} {
		testenv.WriteFile(t, filepath.Join(home, name), content)
	}
	return home
}

func linkTo(t *testing.T, target string) (folder string) {
	folder = t.TempDir()
	require.NoError(t, os.Symlink(target, filepath.Join(folder, "java")))
	return folder
}

func TestTheArgumentBeatsJavaHomeWhichBeatsThePath(t *testing.T) {
	given, inHome, onPath := layOut(t, `JAVA_VERSION="17.0.2"`), layOut(t, "A=1\r\nJAVA_VERSION=21\r\n"), layOut(t, `JAVA_VERSION="25-ea"`)
	self, err := os.Executable()
	require.NoError(t, err)
	t.Setenv("PATH", linkTo(t, self)+":"+linkTo(t, filepath.Join(onPath, "bin", "java"))) // we may be linked as java ourselves
	check := func(choice, home string, version int) {
		found, err := jdk.Find(choice)
		require.NoError(t, err)
		assert.Equal(t, jdk.JDK{Home: home, Library: filepath.Join(home, "lib/server/libjvm.so"), Version: version}, found)
	}
	t.Setenv("JAVA_HOME", inHome)
	check(given, given, 17)
	check("", inHome, 21)
	t.Setenv("JAVA_HOME", "")
	check("", onPath, 25)

	ours := t.TempDir() // as Maven's Surefire sets it
	require.NoError(t, os.Rename(linkTo(t, self), filepath.Join(ours, "bin")))
	t.Setenv("JAVA_HOME", ours)
	check("", onPath, 25)
}

func TestAVersionManagersScriptIsAskedForItsHome(t *testing.T) {
	want, shims := testenv.JDK(t), t.TempDir()
	testenv.WriteFile(t, filepath.Join(shims, "java"), "#!/bin/sh\nexec \"$REAL_HOME/bin/java\" \"$@\"")
	t.Setenv("REAL_HOME", want.Home)
	t.Setenv("JAVA_HOME", "")
	t.Setenv("PATH", shims)
	found, err := jdk.Find("")
	require.NoError(t, err)
	assert.Equal(t, want, found)
}

func TestABadJDKIsNamedWithTheRemedy(t *testing.T) {
	t.Setenv("JAVA_HOME", "")
	t.Setenv("PATH", t.TempDir())
	for home, want := range map[string]string{
		"":                                  "java is not on PATH",
		filepath.Join(t.TempDir(), "none"):  "no such folder",
		t.TempDir():                         "holds no lib/server/libjvm.so",
		layOut(t, `JAVA_VERSION="1.8.0_9"`): "it is Java 8, which is too old",
		layOut(t, ""):                       "its version is unknown",
	} {
		_, err := jdk.Find(home)
		for _, part := range []string{home, want, "install JDK 17 or newer"} {
			assert.ErrorContains(t, err, part)
		}
	}
}
