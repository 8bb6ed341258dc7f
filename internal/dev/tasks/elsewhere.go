package tasks

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/dist"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/platform/usercache"
	"github.com/gojpy/gojpy/internal/settings"
)

//go:embed elsewhere.sh
var elsewhereScript string

// system is a Linux other than this machine's. Its paths are those that hold inside it.
type system struct {
	name, arch            string
	root, tools, emulator string // as in elsewhere.sh
	python, jdk           string // Python is 3.11, with NumPy
	libraries             string // for LD_LIBRARY_PATH
	limit                 time.Duration
}

// installed is a release on a system.
type installed struct {
	system
	command, ordinary host
}

// OldGlibc checks a release's wheel with auditwheel, and runs its command, jar and wheel on old systems.
func OldGlibc() error {
	arch := runtime.GOARCH
	_, sysroot, errSysroot := toolchain.Compiler(arch)
	debian, errDebian := toolchain.DebianRoot("bullseye", arch, "libc-bin")
	runtimes, errRuntimes := toolchain.PortableRuntimes()
	if err := errors.Join(errSysroot, errDebian, errRuntimes); err != nil {
		return err
	}
	systems := []system{
		{name: "glibc 2.28", root: sysroot, libraries: filepath.Join(runtimes, "lib")}, // for libgcc_s, which a sysroot lacks
		{name: "Debian 11", root: debian},
	}
	for i := range systems {
		s := &systems[i]
		s.arch, s.tools, s.jdk = arch, filepath.Join(runtimes, "bin"), filepath.Join(runtimes, "lib", "jvm")
		s.python = filepath.Join(s.tools, "python3.11")
	}
	return runElsewhere(systems, func(w *Workspace, i installed) []Suite {
		return []Suite{
			i.goSuite("Go, faults, "+i.name, "./tests/faults", faults),
			w.JUnitSuite("JUnit, "+i.name, junitTests, i.setup(i.command)),
			w.PytestSuite("pytest, lazy, "+i.name, pythonTests, junitTests, lazily(i.setup(i.command))),
			w.JUnitSuite("JUnit conformance, jar, "+i.name, conformanceJUnitTests, i.setup(i.ordinary)),
			w.PytestSuite("pytest conformance, wheel, "+i.name, conformancePythonTests, conformanceJUnitTests, i.setup(i.ordinary)),
		}
	})
}

// Arm64 runs a part of the suites on Debian 12 for arm64, under qemu-user.
func Arm64() error {
	emulator, err := exec.LookPath("qemu-aarch64-static")
	if err != nil {
		return fmt.Errorf("%w (apt-get install qemu-user-static)", err)
	}
	root, err := toolchain.DebianRoot("bookworm", "arm64",
		"bash", "dash", "coreutils", "libc-bin", "openjdk-17-jdk-headless", "libpython3.11", "python3-numpy")
	if err != nil {
		return err
	}
	arm := system{
		name: "arm64", arch: "arm64", root: root, emulator: emulator, limit: 20 * time.Minute,
		python: "/usr/bin/python3.11", jdk: "/usr/lib/jvm/java-17-openjdk-arm64",
		libraries: "/usr/lib/aarch64-linux-gnu/blas:/usr/lib/aarch64-linux-gnu/lapack", // which installing would have linked
	}
	return runElsewhere([]system{arm}, func(w *Workspace, i installed) []Suite {
		only := func(h host, options ...string) Setup {
			setup := i.setup(h)
			setup.Only = options
			return setup
		}
		return []Suite{
			w.PytestSuite("pytest conformance", conformancePythonTests, conformanceJUnitTests, only(i.command, "-k", armConformance)),
			w.PytestSuite("pytest, lazy, wheel", pythonTests, junitTests, lazily(only(i.ordinary, "-k", armPython))),
			w.JUnitSuite("JUnit conformance, jar", conformanceJUnitTests, only(i.ordinary, "--include-classname", armJavaConformance)),
			w.JUnitSuite("JUnit", junitTests, only(i.command, "--include-classname", armJava)),
			i.goSuite("Go, jvm", "./jvm", "Primitive|NativeMethods|Fields|CallsAlternate|APanic"),
		}
	})
}

// faults names the tests of signals, forks, stacks and exits that need no compiler.
const faults = "SignalsBelong|UnhandledSignals|OtherSignals|Faulthandler|AbortEnds|AForkedChildIsTold|TheMainThreadKeeps|ExitRunsBoth|QuitDumps"

// What runs under emulation: the tests that start few processes, since each takes many seconds.
const (
	armConformance     = "test_arrays or test_buffers or test_callables or test_conversion or test_exceptions or test_numbers or test_overloads"
	armPython          = "test_gil or test_lifetime or test_objects"
	armJavaConformance = ".*[.](Conversion|Exception|Proxy|PyObject)Test"
	armJava            = ".*[.](Cycles|Handle)Test"
)

func lazily(setup Setup) Setup {
	setup.Options = append(setup.Options, "-D"+settings.GILKey+"=lazy")
	return setup
}

func (installed) setup(h host) Setup {
	return Setup{Env: ownSettings, Ordinary: h.env != nil, elsewhere: &h}
}

// runElsewhere builds a release, and runs the planned suites on each of the systems, which have the same processor.
func runElsewhere(systems []system, plan func(*Workspace, installed) []Suite) error {
	return runSuites(func(w *Workspace) []Suite {
		arch := systems[0].arch
		release, err := dist.WriteRelease(filepath.Join(w.Dir, "release"), arch)
		suites := []Suite{{"auditwheel", func() Tally { return audit(release.Wheels[arch], arch) }}}
		for _, s := range systems {
			var i installed
			if err == nil {
				i, err = w.install(release, s)
			}
			if err != nil {
				return []Suite{{"install " + os.Getenv("SUITES"), func() Tally { return Failure(err) }}}
			}
			suites = append(suites, plan(w, i)...)
		}
		return suites
	})
}

// audit fails unless the wheel has the oldest glibc's tag, and auditwheel finds that it may have that or an older one.
func audit(wheel, arch string) Tally {
	auditwheel, err := toolchain.Auditwheel()
	if err != nil {
		return Failure(err)
	}
	output, err := Tool(auditwheel, "show", wheel)
	_, verdict, _ := strings.Cut(strings.Join(strings.Fields(output), " "), `consistent with the following platform tag: "`)
	verdict, _, _ = strings.Cut(verdict, `"`)
	var minor int
	_, errVerdict := fmt.Sscanf(verdict, "manylinux_2_%d", &minor)
	tag := fmt.Sprintf("manylinux_2_%d_%s", dist.OldestGlibc, dist.Machine(arch))
	if err != nil || errVerdict != nil || minor > dist.OldestGlibc || !strings.HasSuffix(wheel, tag+".whl") {
		return Failure(errors.Join(err, fmt.Errorf("%s is not %s:\n%s", wheel, tag, output)))
	}
	return Tally{Passed: 1, Notes: []string{filepath.Base(wheel) + " is consistent with " + verdict}}
}

// install unpacks the archive, and makes virtual environments without and with the wheel. Nothing of the system runs yet.
func (w *Workspace) install(release dist.Release, s system) (installed, error) {
	const script = `cd "$1"
mkdir top
tar --extract --gzip --strip-components=1 --file "$2"
mkdir -p plain/bin
ln -s "$3" plain/bin/python
printf 'home = %s\ninclude-system-site-packages = true\n' "${3%/*}" >plain/pyvenv.cfg
"$4" -m pip install --only-binary=:all: --platform "$5" --target plain/lib/python3.11/site-packages pytest==9.0.2
cp -a plain venv
"$4" -m pip install --only-binary=:all: --platform "$5" --target venv/lib/python3.11/site-packages --no-index "$6"`
	dir, errDir := os.MkdirTemp(w.Dir, "elsewhere")
	pip, errPip := toolchain.Python()
	cache, errCache := usercache.Dir()
	checkout, errCheckout := toolchain.Root()
	if err := errors.Join(errDir, errPip, errCache, errCheckout); err != nil {
		return installed{}, err
	}
	tag := fmt.Sprintf("manylinux_2_%d_%s", dist.OldestGlibc, dist.Machine(s.arch))
	if _, err := Tool("sh", "-euc", script, "sh", dir, release.Archives[s.arch], s.python, pip, tag, release.Wheels[s.arch]); err != nil {
		return installed{}, err
	}
	under := slices.Concat(
		[]string{"env", "ELSEWHERE_JDK=" + s.jdk, "ELSEWHERE_LIBRARIES=" + s.libraries},
		toolchain.Isolated(elsewhereScript, true),
		[]string{filepath.Join(dir, "top"), s.root, s.tools, s.emulator, toolchain.PathList(w.Dir, cache, checkout)})
	command := host{program: filepath.Join(dir, "gojpy"), python: filepath.Join(dir, "plain", "bin", "python"), under: under, limit: s.limit}
	ordinary := host{
		program: filepath.Join(dir, "ordinary"), python: filepath.Join(dir, "venv", "bin", "python"), under: under, limit: s.limit,
		env: ordinaryEnv(s.jdk, release.Jar, command.program),
	}
	return installed{s, command, ordinary}, writeScript(ordinary.program, ordinaryScript)
}

// goSuite builds a package's tests for the system, and runs some of them there.
func (i installed) goSuite(name, pkg, tests string) Suite {
	return Suite{name, func() Tally {
		binary := filepath.Join(filepath.Dir(i.command.program), filepath.Base(pkg)+".test")
		env, err := dist.CrossEnv(i.arch)
		if err == nil {
			_, err = toolchain.Run(env, "go", "test", "-c", "-trimpath", "-vet=off", "-o", binary, pkg)
		}
		if err != nil {
			return Failure(err)
		}
		result, err := child.Run(child.Command{
			Args: slices.Concat([]string{"go", "tool", "test2json", "-p", pkg}, i.command.under, []string{binary, "-test.v=test2json", "-test.run=" + tests}),
			Env:  slices.Concat(ownSettings, []string{"GOJPY_BIN=" + i.command.program, "GOJPY_PYTHON=" + i.command.python}),
			Dir:  pkg, Limit: cmp.Or(i.limit, suiteLimit),
		})
		if err != nil {
			return Failure(err)
		}
		return tallyGo(result)
	}}
}
