package tasks

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gojpy/gojpy/internal/cli/junit"
	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

const (
	goTestLimit = 10 * time.Minute
	suiteLimit  = 5 * time.Minute
)

// Suite is a set of tests that runs in processes of its own.
type Suite struct {
	Name string
	Run  func() Tally
}

// Workspace is a scratch folder with a fresh build, so that two runs in one checkout do not disturb each other.
type Workspace struct {
	Dir    string
	Binary string // the gojpy command
	Jar    string

	compiled sync.Map // source folder → func() (string, error)
	ordinary sync.Map // Python's executable → func() (host, error)
}

// WithWorkspace builds gojpy in a new Workspace, calls use, and removes the Workspace.
func WithWorkspace(use func(*Workspace) error) error {
	dir, err := os.MkdirTemp("", "gojpy-build")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	w := &Workspace{Dir: dir, Binary: filepath.Join(dir, "gojpy")}
	if w.Jar, err = BuildCommand(w.Binary); err != nil {
		return err
	}
	return use(w)
}

// Classes compiles the Java files under sources, once, against gojpy and JUnit. It returns the folder of classes.
func (w *Workspace) Classes(sources string) (string, error) {
	compile, _ := w.compiled.LoadOrStore(sources, sync.OnceValues(func() (string, error) {
		files, err := toolchain.Sources(sources, ".java")
		if err != nil {
			return "", err
		}
		libraries, err := librariesOf(files)
		if err != nil {
			return "", err
		}
		classes := filepath.Join(w.Dir, "classes", sources)
		return classes, toolchain.Javac(classes, toolchain.PathList(w.Jar, libraries), files)
	}))
	return compile.(func() (string, error))()
}

// Setup is one way to run the suites.
type Setup struct {
	Python   func() (string, error) // gives the executable
	Options  []string               // for the JVM
	Select   []string               // for JUnit
	Env      []string               // as in child.Command
	Ordinary bool                   // not on the Go host, but on java with the jar and on python with the wheel
	Only     []string               // options by which JUnit or pytest selects tests

	elsewhere *host // if set, it runs the suites, and Python is not asked
}

func (w *Workspace) host(setup Setup) (host, error) {
	if setup.elsewhere != nil {
		return *setup.elsewhere, nil
	}
	python, err := setup.Python()
	if err != nil || !setup.Ordinary {
		return host{program: w.Binary, python: python}, err
	}
	prepare, _ := w.ordinary.LoadOrStore(python, sync.OnceValues(func() (host, error) { return w.ordinaryHost(python) }))
	return prepare.(func() (host, error))()
}

// GoSuite runs all Go tests under the race detector.
func (w *Workspace) GoSuite(env []string) Suite {
	return Suite{"Go", func() Tally {
		result, err := child.Run(child.Command{
			Args:  []string{"go", "test", "-race", "-count=1", "-json", "-timeout=" + goTestLimit.String(), "./..."},
			Env:   slices.Concat(env, []string{"GOJPY_BIN=" + w.Binary, "RAPID_SEED=" + cmp.Or(os.Getenv("RAPID_SEED"), "1")}),
			Limit: goTestLimit + toolchain.Limit, // time to compile as well
		})
		if err != nil {
			return Failure(err)
		}
		return tallyGo(result)
	}}
}

// JUnitSuite runs the JUnit tests under sources. Files beside them can be loaded as resources.
func (w *Workspace) JUnitSuite(name, sources string, setup Setup) Suite {
	return w.hostSuite(name, sources, setup, func(classes, classPath, reports string) []string {
		command, launcher := "junit", []string(nil)
		if setup.Ordinary {
			command, launcher = "java", []string{junit.ConsoleMain, "execute"}
		}
		return slices.Concat([]string{command, "-Xcheck:jni", "-ea", "-cp", classPath}, setup.Options, launcher, []string{
			"--scan-classpath", classes, "--reports-dir", reports, "--disable-banner", "--disable-ansi-colors", "--details=summary",
		}, setup.Select)
	})
}

// PytestSuite runs the Python tests under dir, with the Java classes under fixtures on the class path.
func (w *Workspace) PytestSuite(name, dir, fixtures string, setup Setup) Suite {
	return w.hostSuite(name, fixtures, setup, func(_, classPath, reports string) []string {
		args := []string{"python", "-J-Xcheck:jni", "-cp", classPath}
		for _, option := range setup.Options {
			args = append(args, "-J"+option)
		}
		// By default pytest captures file descriptors, which would hide the JVM's warnings.
		return append(args, "-m", "pytest", "-q", "--capture=sys", "-p", "no:cacheprovider",
			"--junit-xml="+filepath.Join(reports, "pytest.xml"), dir)
	})
}

func (w *Workspace) hostSuite(name, sources string, setup Setup, args func(classes, classPath, reports string) []string) Suite {
	return Suite{name, func() Tally {
		h, errHost := w.host(setup)
		console, errConsole := toolchain.ClassPath(toolchain.JUnitConsole)
		classes, errClasses := w.Classes(sources)
		resources, errResources := filepath.Abs(sources)
		reports, errReports := os.MkdirTemp(w.Dir, "reports")
		if err := errors.Join(errHost, errConsole, errClasses, errResources, errReports); err != nil {
			return Failure(err)
		}
		result, err := child.Run(child.Command{
			Args:  slices.Concat(h.under, []string{h.program}, args(classes, toolchain.PathList(classes, resources, console), reports), setup.Only),
			Env:   slices.Concat(setup.Env, h.env, []string{"GOJPY_PYTHON=" + h.python, "GOJPY_BIN=" + h.program, "PYTHONMALLOC=debug"}),
			Limit: cmp.Or(h.limit, suiteLimit),
		})
		if err != nil {
			return Failure(err)
		}
		return TallyReports(result, reports)
	}}
}
