package conformance

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gojpy/gojpy/internal/dev/child"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/internal/java/jdk"
	"github.com/gojpy/gojpy/internal/settings"
)

const runLimit = 10 * time.Minute

// Pair is gojpy and jpy, ready to run the same programs.
//
// Their classes are compiled once, against jpy's jar, and that jar leads the class path on both sides.
// So each run on gojpy also shows that such classes need no recompiling, and that gojpy's own classes win.
type Pair struct {
	Thorough bool // also run the tests that need gigabytes of memory

	ours, theirs side
	root, dir    string
	jpyJar       string
	classes      string
	classPath    string
}

// side says how to start one of the two bridges.
type side struct {
	name         string
	java, python []string
	env          []string
}

// NewPair installs jpy if need be and compiles the tests into dir. binary is the gojpy command.
func NewPair(binary, dir string) (*Pair, error) {
	root, rootErr := toolchain.Root()
	jpy, jpyErr := toolchain.RealJpy()
	python, pythonErr := toolchain.Python()
	junit, junitErr := toolchain.ClassPath(toolchain.JUnitConsole)
	kit, jdkErr := jdk.Find("")
	if err := errors.Join(rootErr, jpyErr, pythonErr, junitErr, jdkErr); err != nil {
		return nil, err
	}
	p := &Pair{
		ours: side{
			name: "gojpy", java: []string{binary, "java"}, python: []string{binary, "python"},
			env: []string{"GOJPY_BIN=" + binary, "GOJPY_PYTHON=" + python},
		},
		theirs: side{
			name: "jpy", java: slices.Concat([]string{filepath.Join(kit.Home, "bin", "java")}, jpy.Options),
			python: []string{jpy.Python}, env: jpy.Env,
		},
		root: root, dir: dir, jpyJar: jpy.Jar, classes: filepath.Join(dir, "conformance"),
	}
	p.classPath = toolchain.PathList(jpy.Jar, p.classes, junit)
	// org/gojpy holds the tests of classes that jpy lacks.
	return p, p.compile(p.classes, p.path("java", "fixtures"), p.path("java", "org", "jpy"))
}

// path returns the place of a file of tests/conformance.
func (p *Pair) path(elements ...string) string {
	return filepath.Join(p.root, "tests", "conformance", filepath.Join(elements...))
}

func (p *Pair) compile(classes string, folders ...string) error {
	var files []string
	for _, folder := range folders {
		found, err := toolchain.Sources(folder, ".java")
		if err != nil {
			return err
		}
		files = append(files, found...)
	}
	return toolchain.Javac(classes, p.classPath, files)
}

// run runs a command of this side. env may override its variables.
func (p *Pair) run(s side, args []string, env ...string) (child.Result, error) {
	usual := []string{
		"JAVA_TOOL_OPTIONS", settings.OverrideVariable, "PYTEST_ADDOPTS", "PYTHONDONTWRITEBYTECODE=1",
		"CONFORMANCE_SIDE=" + s.name, "JPY_JVM_CLASSPATH=" + p.classPath,
	}
	if p.Thorough {
		usual = append(usual, "CONFORMANCE_THOROUGH=1")
	}
	return child.Run(child.Command{Args: args, Env: slices.Concat(usual, s.env, env), Dir: p.dir, Limit: runLimit})
}

// lines returns the output of a command that must succeed and print something.
func (p *Pair) lines(s side, args []string, env ...string) ([]string, error) {
	result, err := p.run(s, args, env...)
	if err == nil && (!result.OK() || result.Stdout == "") {
		err = fmt.Errorf("%s %s\n%s", args[len(args)-1], result.Ending(), result.Stderr)
	}
	return strings.Split(strings.TrimSuffix(result.Stdout, "\n"), "\n"), err
}

func (p *Pair) javaCommand(s side, args ...string) []string {
	return slices.Concat(s.java, []string{"-XX:TieredStopAtLevel=1", "-ea", "-cp", p.classPath}, args)
}

func (s side) pythonCommand(args ...string) []string { return slices.Concat(s.python, args) }

// onBoth calls observe for the two sides at once.
func onBoth[T any](p *Pair, observe func(side) (T, error)) (ours, theirs T, err error) {
	var group sync.WaitGroup
	var results [2]T
	var errs [2]error
	for i, s := range []side{p.ours, p.theirs} {
		group.Go(func() {
			if results[i], errs[i] = observe(s); errs[i] != nil {
				errs[i] = fmt.Errorf("on %s: %w", s.name, errs[i])
			}
		})
	}
	group.Wait()
	return results[0], results[1], errors.Join(errs[:]...)
}
