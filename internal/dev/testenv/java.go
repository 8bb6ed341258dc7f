package testenv

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/host/assets"
	"github.com/gojpy/gojpy/internal/java/jdk"
)

// JDK returns the JDK that gojpy would find.
func JDK(t testing.TB) jdk.JDK {
	t.Helper()
	kit, err := jdk.Find("")
	require.NoError(t, err)
	return kit
}

// Jar returns the jar that `gojpy classpath` prints.
func Jar(t testing.TB) string {
	t.Helper()
	if os.Getenv(BinaryVariable) != "" {
		return strings.TrimSpace(MustRun(t, Gojpy(t, "classpath")).Stdout)
	}
	jar, err := assets.Jar(JDK(t)) // the same file, without building the command
	require.NoError(t, err)
	return jar
}

// Maven returns the class path of artifacts, given as group:name:version, with all that they need.
func Maven(t testing.TB, coordinates ...string) string {
	t.Helper()
	classPath, err := toolchain.ClassPath(coordinates...)
	require.NoError(t, err)
	return classPath
}

// CompileFiles compiles Java files against gojpy's jar and classPath, which may be empty.
// It returns the folder of classes.
func CompileFiles(t testing.TB, classPath string, files ...string) string {
	t.Helper()
	classes := t.TempDir()
	require.NoError(t, toolchain.Javac(classes, toolchain.PathList(Jar(t), classPath), files))
	return classes
}

var typeName = regexp.MustCompile(`\b(?:class|interface|enum|record)\s+(\p{Lu}\w*)`)

// Compile is CompileFiles for source texts. Each is named after the first type that it declares.
func Compile(t testing.TB, classPath string, sources ...string) string {
	t.Helper()
	files := make([]string, len(sources))
	for i, source := range sources {
		match := typeName.FindStringSubmatch(source)
		require.NotNil(t, match, "no type is declared in %s", source)
		files[i] = WriteFile(t, filepath.Join(t.TempDir(), match[1]+".java"), source)
	}
	return CompileFiles(t, classPath, files...)
}
