package toolchain

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/platform/usercache"
)

// ErrNoConda means that a conda-forge environment cannot be made on this machine.
var ErrNoConda = errors.New("none of micromamba, mamba and conda is on PATH")

var testPackages = []string{"pytest==9.0.2", `numpy==2.3.5; python_version >= "3.11"`, `numpy==2.2.6; python_version < "3.11"`}

// Python returns the executable of a virtual environment with pytest, NumPy, pandas and Polars.
func Python() (string, error) {
	return Venv("python", append([]string{"pandas==2.3.3", "polars==1.35.2"}, testPackages...)...)
}

// PythonLinters returns the folder that holds ruff and mypy.
func PythonLinters() (string, error) {
	python, err := Venv("python-linters", "ruff==0.14.10", "mypy==1.19.1")
	return filepath.Dir(python), err
}

// Spark returns the executable of a virtual environment with PySpark, whose package holds Spark itself.
func Spark() (string, error) {
	return Venv("spark", "pyspark==4.0.1", "pandas==2.3.3", "pyarrow==21.0.0")
}

// Arrow returns the executable of a virtual environment with the libraries that exchange Arrow data.
func Arrow() (string, error) {
	return Venv("arrow", "pyarrow==27.0.0", "pandas==3.1.2", "polars==2.2.0")
}

// DeephavenVersion is the release of Deephaven that must run on gojpy as it does on jpy.
const DeephavenVersion = "42.4"

// Deephaven returns the executable of a virtual environment with Deephaven's server and client, on jpy itself.
// These releases of NumPy and pandas need CPython 3.11.
func Deephaven() (string, error) {
	return Venv("deephaven", "deephaven-server=="+DeephavenVersion, "pydeephaven=="+DeephavenVersion, "jpy=="+JpyVersion,
		"numpy==2.4.6", "pandas==3.1.2", "pyarrow==27.0.0", "bitstring==4.3.1") // the client fails on bitstring 5
}

// Jupyter returns the executable of a virtual environment with Jupyter's Python kernel and its client.
func Jupyter() (string, error) { return Venv("jupyter", "ipykernel==7.1.0") }

// FreeThreadedPython returns the executable of CPython 3.14t with pytest and NumPy, or ErrNoConda.
func FreeThreadedPython() (string, error) {
	dir, err := CondaEnv("python3.14t", "python-freethreading=3.14", "numpy", "pytest")
	return filepath.Join(dir, "bin", "python"), err
}

// Venv returns the executable of a virtual environment, made from python3 on PATH, with pip's requirements.
func Venv(name string, requirements ...string) (string, error) {
	identity, err := Run(nil, "python3", "-c", "import sys; print(sys.base_prefix, sys.version)")
	if err != nil {
		return "", fmt.Errorf("toolchain: run python3: %w (install CPython 3.10 to 3.14)", err)
	}
	dir, err := install(name, slices.Concat(requirements, []string{identity}), func(dir string) error {
		return makeVenv(dir, "python3", nil, requirements...)
	})
	return filepath.Join(dir, "bin", "python"), err
}

func makeVenv(dir, base string, env []string, requirements ...string) error {
	if err := run(nil, base, "-m", "venv", dir); err != nil || len(requirements) == 0 {
		return err
	}
	return pip(env, filepath.Join(dir, "bin", "python"), append([]string{"install"}, requirements...)...)
}

func pip(env []string, python string, args ...string) error {
	return run(env, append([]string{python, "-m", "pip", "--disable-pip-version-check"}, args...)...)
}

// WithWheel makes in dir a virtual environment that sees the packages of python's, and has pip install a wheel there.
// It returns the new executable.
func WithWheel(python, wheel, dir string) (string, error) {
	const inherit = `import sys, sysconfig, venv
venv.create(sys.argv[1], symlinks=True)
inner = sysconfig.get_path("purelib", "posix_prefix", {"base": sys.argv[1]})
with open(inner + "/outer.pth", "w") as file:
    print(sysconfig.get_path("purelib"), file=file)`
	if err := run(nil, python, "-c", inherit, dir); err != nil {
		return "", err
	}
	inner := filepath.Join(dir, "bin", "python")
	return inner, pip(nil, inner, "install", "--no-index", wheel)
}

// CondaEnv returns the folder of an environment with these conda-forge packages, or ErrNoConda.
// Options of "create", such as --no-deps, may stand among the packages.
func CondaEnv(name string, packages ...string) (string, error) {
	return install(name, packages, func(dir string) error {
		conda, err := findConda()
		if err != nil {
			return err
		}
		// Two of them at once can trip over each other in their package cache.
		unlock, err := usercache.Lock(filepath.Join(filepath.Dir(dir), "conda"))
		if err != nil {
			return err
		}
		defer unlock()
		create := strings.Fields("create --yes --quiet --override-channels --channel conda-forge --prefix")
		return run(nil, slices.Concat([]string{conda}, create, []string{dir}, packages)...)
	})
}

func findConda() (string, error) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", ErrNoConda
}
