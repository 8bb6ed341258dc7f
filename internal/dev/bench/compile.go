package bench

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/platform/usercache"
)

const (
	jmhVersion    = "1.37"
	javaPackage   = "org.gojpy.bench."
	javaSources   = "bench/java"
	pythonSources = "bench/python"
)

// compile returns the class path for one bridge: the benchmarks, its link to them, and its jar, if it has one.
func compile(b bridge, jar string) (string, error) {
	jmh, errJMH := toolchain.ClassPath("org.openjdk.jmh:jmh-generator-annprocess:" + jmhVersion)
	files, err := toolchain.Sources(javaSources, ".java")
	if err := errors.Join(errJMH, err); err != nil {
		return "", err
	}
	// A file whose name begins with a bridge's needs that bridge, which may not be installed. gojpy has jpy's API.
	files = slices.DeleteFunc(files, func(file string) bool {
		return slices.ContainsFunc(bridges, func(needed bridge) bool {
			return regexp.MustCompile("^(?i:"+needed.word()+")[A-Z]").MatchString(filepath.Base(file)) && needed != b && (needed != jpy || b != gojpy)
		})
	})
	libraries := toolchain.PathList(jar, jmh)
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
		return toolchain.Javac(dir, libraries, files, "-processorpath", jmh)
	})
	return toolchain.PathList(classes, libraries), err
}
