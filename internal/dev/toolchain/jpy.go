package toolchain

import (
	"errors"
	"os"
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
	python, errPython := Venv("jpy", append([]string{"jpy==" + JpyVersion}, testPackages...)...)
	kit, errKit := jdk.Find("")
	if err := errors.Join(errPython, errKit); err != nil {
		return Jpy{}, err
	}
	jar, errJar := jpyJar(python, kit)
	options, errOptions := JpyOptions(python)
	// An embedded Python finds its environment through the first python3 on PATH.
	env := []string{"JAVA_HOME=" + kit.Home, "PATH=" + PathList(filepath.Dir(python), os.Getenv("PATH"))}
	return Jpy{Python: python, Jar: jar, Options: options, Env: env}, errors.Join(errJar, errOptions)
}

// JpyWheels returns a folder from which pip can install jpy, with --no-index and --find-links, for python3 on PATH.
func JpyWheels() (string, error) {
	python, err := Python()
	if err != nil {
		return "", err
	}
	return install("jpy-wheel", []string{JpyVersion, python}, func(dir string) error {
		return pip(nil, python, "wheel", "--wheel-dir", dir, "jpy=="+JpyVersion)
	})
}

// JpyOptions returns the -D options with which a JVM finds the native half of the jpy that python has.
func JpyOptions(python string) ([]string, error) {
	const locate = "import importlib.util as u; print(u.find_spec('jpy').origin, u.find_spec('jdl').origin, sep='\\n')"
	found, errFind := find.Python(python)
	output, err := Run(nil, python, "-I", "-c", locate)
	jpyLib, jdlLib, _ := strings.Cut(strings.TrimSpace(output), "\n")
	return []string{"-Djpy.jpyLib=" + jpyLib, "-Djpy.jdlLib=" + jdlLib, "-Djpy.pythonLib=" + found.Library}, errors.Join(errFind, err)
}

// jpyJar compiles the Java half from the source distribution, since the wheel does not carry it.
func jpyJar(python string, kit jdk.JDK) (string, error) {
	dir, err := install("jpy-jar", []string{JpyVersion}, func(dir string) error {
		work := filepath.Join(dir, "work")
		defer os.RemoveAll(work)
		env := []string{"JAVA_HOME=" + kit.Home, quickJVM}
		if err := pip(env, python, "download", "--no-deps", "--no-binary=jpy", "--dest", work, "jpy=="+JpyVersion); err != nil {
			return err
		}
		release := "jpy-" + JpyVersion
		sources := filepath.Join(release, "src", "main", "java")
		if err := run(nil, "tar", "-xzf", filepath.Join(work, release+".tar.gz"), "-C", work, sources); err != nil {
			return err
		}
		classes := filepath.Join(work, "classes")
		files, err := Sources(filepath.Join(work, sources), ".java")
		if err := errors.Join(err, Javac(classes, classes, files, "-nowarn")); err != nil {
			return err
		}
		return JDKTool("jar", "cf", filepath.Join(dir, "jpy.jar"), "-C", classes, ".")
	})
	return filepath.Join(dir, "jpy.jar"), err
}
