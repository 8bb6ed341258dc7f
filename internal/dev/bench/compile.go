package bench

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/dev/tasks"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/platform/usercache"
)

const (
	jmhVersion    = "1.37"
	javaPackage   = "org.gojpy.bench."
	javaSources   = "bench/java"
	pythonSources = "bench/python"
)

// compile returns the class path for one bridge: the benchmarks, its link to them, and its jar, if it has one.
func compile(kit jdk.JDK, link, jar string) (string, error) {
	jmh, err := toolchain.ClassPath("org.openjdk.jmh:jmh-generator-annprocess:" + jmhVersion)
	if err != nil {
		return "", err
	}
	files, err := tasks.Sources(javaSources, ".java")
	if err != nil {
		return "", err
	}
	// The other links need bridges that may not be installed.
	files = slices.DeleteFunc(files, func(file string) bool {
		name := strings.TrimSuffix(filepath.Base(file), ".java")
		return strings.HasSuffix(name, "Link") && name != "Link" && name != link
	})
	libraries := pathList(jar, jmh)
	sum := sha256.New()
	fmt.Fprintln(sum, libraries)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			return "", err
		}
		sum.Write(text)
	}
	classes, err := usercache.Folder(fmt.Sprintf("bench-%x", sum.Sum(nil)[:8]), func(dir string) error {
		_, err := tasks.Tool(slices.Concat([]string{
			filepath.Join(kit.Home, "bin", "javac"), "-J-XX:TieredStopAtLevel=1", "--release", "17", "-encoding", "UTF-8",
			"-processorpath", jmh, "-cp", libraries, "-d", dir,
		}, files)...)
		return err
	})
	return pathList(classes, libraries), err
}

func pathList(paths ...string) string {
	return strings.Join(slices.DeleteFunc(paths, func(p string) bool { return p == "" }), string(os.PathListSeparator))
}
