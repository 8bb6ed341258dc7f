package toolchain

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/python/find"
)

// JpyVersion is the release of jpy that gojpy is compared with.
const JpyVersion = "2.2.0"

// Jpy is an installation of jpy itself, for python3 on PATH.
type Jpy struct {
	Python  string   // the executable of a virtual environment with jpy, pytest and NumPy
	Jar     string   // jpy's Java half
	Options []string // the -D options with which a JVM finds the native half
	Env     []string // what the process needs, whether Java or Python is its host
}

// RealJpy installs jpy from PyPI.
func RealJpy() (Jpy, error) {
	python, err := Venv("jpy", "jpy=="+JpyVersion, "pytest==9.0.2",
		`numpy==2.3.5; python_version >= "3.11"`, `numpy==2.2.6; python_version < "3.11"`)
	if err != nil {
		return Jpy{}, err
	}
	found, err := find.Python(python)
	if err != nil {
		return Jpy{}, err
	}
	kit, err := jdk.Find("")
	if err != nil {
		return Jpy{}, err
	}
	jar, err := jpyJar(python, kit)
	if err != nil {
		return Jpy{}, err
	}
	const locate = "import importlib.util as u; print(u.find_spec('jpy').origin, u.find_spec('jdl').origin, sep='\\n')"
	output, err := exec.Command(python, "-I", "-c", locate).Output()
	if err != nil {
		return Jpy{}, fmt.Errorf("toolchain: find jpy's libraries with %s: %w", python, err)
	}
	jpyLib, jdlLib, _ := strings.Cut(strings.TrimSpace(string(output)), "\n")
	return Jpy{
		Python:  python,
		Jar:     jar,
		Options: []string{"-Djpy.jpyLib=" + jpyLib, "-Djpy.jdlLib=" + jdlLib, "-Djpy.pythonLib=" + found.Library},
		// An embedded Python finds its environment through the first python3 on PATH.
		Env: []string{"JAVA_HOME=" + kit.Home, "PATH=" + filepath.Dir(python) + string(os.PathListSeparator) + os.Getenv("PATH")},
	}, nil
}

// jpyJar compiles the Java half from the source distribution, since the wheel does not carry it.
func jpyJar(python string, kit jdk.JDK) (string, error) {
	dir, err := install("jpy-jar", []string{JpyVersion}, func(dir string) error {
		work := filepath.Join(dir, "work")
		defer os.RemoveAll(work)
		env := []string{"JAVA_HOME=" + kit.Home, quickJVM}
		if err := run(env, python, "-m", "pip", "download", "--disable-pip-version-check",
			"--no-deps", "--no-binary=jpy", "--dest", work, "jpy=="+JpyVersion); err != nil {
			return err
		}
		release := "jpy-" + JpyVersion
		sources := filepath.Join(release, "src", "main", "java")
		if err := run(nil, "tar", "-xzf", filepath.Join(work, release+".tar.gz"), "-C", work, sources); err != nil {
			return err
		}
		classes := filepath.Join(work, "classes")
		javac := []string{"--release", "17", "-encoding", "UTF-8", "-nowarn", "-g", "-d", classes}
		err := filepath.WalkDir(filepath.Join(work, sources), func(path string, _ fs.DirEntry, err error) error {
			if filepath.Ext(path) == ".java" {
				javac = append(javac, path)
			}
			return err
		})
		if err := errors.Join(err, run(env, filepath.Join(kit.Home, "bin", "javac"), javac...)); err != nil {
			return err
		}
		return run(env, filepath.Join(kit.Home, "bin", "jar"), "cf", filepath.Join(dir, "jpy.jar"), "-C", classes, ".")
	})
	return filepath.Join(dir, "jpy.jar"), err
}
