package toolchain

import (
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
)

// CondaPython returns the executable of conda-forge's bare CPython of a version such as 3.12 or 3.13t, or ErrNoConda.
func CondaPython(version string) (string, error) {
	spec := "python=" + version
	if number, ok := strings.CutSuffix(version, "t"); ok {
		spec = "python-freethreading=" + number
	}
	dir, err := CondaEnv("python"+version, spec)
	return filepath.Join(dir, "bin", "python"), err
}

// DataScience returns the executable of a CPython with NumPy, pandas, PyArrow, scikit-learn and PyTorch, or
// ErrNoConda. They come from conda-forge, since PyPI's PyTorch brings gigabytes of CUDA.
func DataScience() (string, error) {
	dir, err := CondaEnv("data-science",
		"python=3.12", "numpy=2.5", "pandas=3.0", "pyarrow-core=25", "scikit-learn=1.9", "pytorch-cpu=2.13", "pytest")
	return filepath.Join(dir, "bin", "python"), err
}

// JDKHome returns the folder of a JDK of a feature release such as 25: an installed one, else conda-forge's.
func JDKHome(release int) (string, error) {
	number := strconv.Itoa(release)
	homes, _ := filepath.Glob("/usr/lib/jvm/*") // the pattern is well formed
	for _, home := range append([]string{os.Getenv("JAVA_HOME")}, homes...) {
		text, _ := os.ReadFile(filepath.Join(home, "release")) // without one it is no JDK
		_, version, _ := strings.Cut(string(text), `JAVA_VERSION="`)
		_, err := exec.LookPath(filepath.Join(home, "bin", "javac"))
		if err == nil && (strings.HasPrefix(version, number+".") || strings.HasPrefix(version, number+`"`)) {
			return home, nil
		}
	}
	dir, err := CondaEnv("jdk"+number, "openjdk="+number)
	return filepath.Join(dir, "lib", "jvm"), err
}
