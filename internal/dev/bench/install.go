package bench

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/gojpy/gojpy/internal/dev/tasks"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/python/find"
)

var requirements = map[bridge]string{
	jpy:   "jpy==" + toolchain.JpyVersion,
	jep:   "jep==" + toolchain.JepVersion,
	pemja: "pemja==" + toolchain.PemJaVersion,
	jpype: "jpype1==" + toolchain.JPypeVersion,
}

// A host is one bridge, installed for one Python.
type host struct {
	java      []string // the command that stands for java; none for JPype
	python    []string // the same for python; none where Java must be the host
	link      string   // its class in bench/java
	classPath string
	env       []string
}

type hostKey struct {
	bridge       bridge
	freeThreaded bool
}

// A stage is all that the cells need in order to run.
type stage struct {
	kit     jdk.JDK
	pythons map[bool]find.Installation // by whether it is free-threaded
	hosts   map[hostKey]host
	dir     string // holds what was built for this run
}

func prepare(dir string, groups [][]cell) (*stage, error) {
	kit, err := jdk.Find("")
	if err != nil {
		return nil, err
	}
	s := &stage{kit: kit, pythons: map[bool]find.Installation{}, hosts: map[hostKey]host{}, dir: dir}
	for _, group := range groups {
		for _, c := range group {
			key := hostKey{c.bridge, c.job.freeThreaded}
			if _, done := s.hosts[key]; !done {
				if s.hosts[key], err = s.install(key); err != nil {
					return nil, fmt.Errorf("%s for the job %s: %w", c.bridge, c.job.name, err)
				}
			}
			if c.job.program == goProgram {
				if _, err := tasks.Tool("go", "test", "-c", "-vet=off", "-o", s.goBenchmarks(), "./bench/gocalls"); err != nil {
					return nil, err
				}
			}
		}
	}
	return s, nil
}

func (s *stage) goBenchmarks() string { return filepath.Join(s.dir, "gocalls") }

func (s *stage) python(freeThreaded bool) (find.Installation, error) {
	if found, done := s.pythons[freeThreaded]; done {
		return found, nil
	}
	executable, err := exec.LookPath("python3")
	if freeThreaded {
		executable, err = toolchain.FreeThreadedPython()
	}
	if errors.Is(err, toolchain.ErrNoConda) {
		err = fmt.Errorf("%w, so there is no CPython 3.14t (install one of them, or leave out the row with BENCH_ROWS)", err)
	}
	if err == nil {
		s.pythons[freeThreaded], err = find.Python(executable)
	}
	return s.pythons[freeThreaded], err
}

func (s *stage) install(key hostKey) (h host, err error) {
	base, err := s.python(key.freeThreaded)
	if err != nil {
		return h, err
	}
	python, packages, err := toolchain.PeerVenv(base, s.kit, requirements[key.bridge])
	if err != nil {
		return h, err
	}
	scripts, err := filepath.Abs(pythonSources)
	if err != nil {
		return h, err
	}
	h.env = []string{
		// An embedded Python finds its environment through the first python3 on PATH.
		"PATH=" + toolchain.PathList(filepath.Dir(python), os.Getenv("PATH")), "GOJPY_PYTHON=" + python,
		"JAVA_HOME=" + s.kit.Home, "PYTHONPATH=" + scripts, "PYTHONHOME", "PYTHONMALLOC", "PYTHONDONTWRITEBYTECODE",
	}
	java := filepath.Join(s.kit.Home, "bin", "java")
	var jar string
	switch key.bridge {
	case gojpy:
		binary := filepath.Join(s.dir, "gojpy")
		h.link, h.java, h.python = "JpyLink", []string{binary, "java"}, []string{binary, "python"}
		jar, err = tasks.BuildCommand(binary)
	case jpy:
		options, errOptions := toolchain.JpyOptions(python)
		installed, errJar := toolchain.RealJpy()
		h.link, h.java, h.python = "JpyLink", append([]string{java}, options...), []string{python}
		jar, err = installed.Jar, errors.Join(errOptions, errJar)
	case jep:
		h.link, h.java = "JepLink", []string{java, "-Djava.library.path=" + filepath.Join(packages, "jep")}
		jar = filepath.Join(packages, "jep", "jep-"+toolchain.JepVersion+".jar")
	case pemja:
		h.link, h.java = "PemJaLink", []string{java}
		jar, err = toolchain.ClassPath("com.alibaba:pemja:" + toolchain.PemJaJarVersion)
	case jpype:
		h.link, h.python = "JPypeLink", []string{python}
	}
	if err != nil {
		return h, err
	}
	h.classPath, err = compile(key.bridge, jar)
	return h, err
}
