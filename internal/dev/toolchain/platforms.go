package toolchain

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

// NewPython returns a virtual environment, with pytest and NumPy, of a Python from 3.15 on that the command can host.
// That takes a shared library, which conda-forge now packs apart. Where its mirror lacks that package, Debian's
// Python serves, and works only in commands that begin with the words of under.
func NewPython(version string) (python string, under []string, err error) {
	number, free := strings.CutSuffix(version, "t")
	build := "=" + number + ".*=*_cp" + strings.ReplaceAll(version, ".", "")
	dir, err := CondaEnv("libpython"+version, "python"+build, "libpython"+build)
	base := filepath.Join(dir, "bin", "python")
	if err != nil && !free {
		base, under, err = UnstablePython(version)
	}
	if err != nil {
		return "", nil, err
	}
	const script = `"$1" -m venv "$2" && "$2/bin/python" -m pip install --only-binary=:all: pytest==9.0.2 'numpy==2.5.*'`
	dir, err = install("suites"+version, []string{base, script}, func(dir string) error {
		return run(nil, slices.Concat(under, []string{"sh", "-c", script, "sh", base, dir})...)
	})
	return filepath.Join(dir, "bin", "python"), under, err
}

// Compiler returns conda-forge's C compiler for linux on amd64 or arm64, and the folder of the glibc 2.28 that it
// links with, or ErrNoConda.
func Compiler(arch string) (cc, sysroot string, err error) {
	platform, machine := "linux-64", "x86_64"
	if arch == "arm64" {
		platform, machine = "linux-aarch64", "aarch64"
	}
	dir, err := CondaEnv("gcc-"+arch, "gcc_impl_"+platform+"=14.3", "sysroot_"+platform+"=2.28")
	triple := machine + "-conda-linux-gnu"
	// These would make every program look for its libraries in dir.
	specs, _ := filepath.Glob(filepath.Join(dir, "lib", "gcc", triple, "*", "specs")) // the pattern is well formed
	for _, file := range specs {
		err = errors.Join(err, os.RemoveAll(file))
	}
	return filepath.Join(dir, "bin", triple+"-gcc"), filepath.Join(dir, triple, "sysroot"), err
}

// PortableRuntimes returns a folder of programs that run on an old glibc, or ErrNoConda: Python 3.11 with pytest
// and NumPy, a shell and its tools, and in lib/jvm a JDK.
func PortableRuntimes() (string, error) {
	return CondaEnv("portable", "python=3.11", "libpython=3.11", "pytest", "numpy", "openjdk=17", "bash", "coreutils")
}

// Auditwheel returns the executable of auditwheel.
func Auditwheel() (string, error) {
	python, err := Venv("auditwheel", "auditwheel==6.4.2")
	return filepath.Join(filepath.Dir(python), "auditwheel"), err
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
