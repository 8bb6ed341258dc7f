package tasks

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gojpy/gojpy/internal/dev/toolchain"
)

// step is one tool's work on one language.
type step struct {
	name string
	run  func() error
}

// Lint checks all Go, Java, Python and C files. LINT, if set, names the steps to run, with commas between.
func Lint() error {
	scratch, err := os.MkdirTemp("", "gojpy-lint")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return runSteps([]step{
		{"go", func() error { return golangci("run", "--allow-serial-runners") }},
		{"javac", func() error { return lintJava(scratch) }},
		{"java-format", func() error { return formatJava("--dry-run", "--set-exit-if-changed") }},
		{"ruff", func() error { return errors.Join(ruff("check"), ruff("format", "--check")) }},
		{"mypy", mypy},
		{"c", func() error { return lintC(scratch) }},
		{"c-format", func() error { return formatC("--dry-run", "--Werror") }},
	})
}

// Format rewrites all Go, Java, Python and C files in their standard layout. LINT chooses steps as for Lint.
func Format() error {
	return runSteps([]step{
		{"go", func() error { return golangci("fmt") }},
		{"java-format", func() error { return formatJava("--replace") }},
		{"ruff", func() error { return errors.Join(ruff("check", "--select=I", "--fix-only"), ruff("format")) }},
		{"c-format", func() error { return formatC("-i") }},
	})
}

func runSteps(steps []step) error {
	if choice := os.Getenv("LINT"); choice != "" {
		var chosen []step
		for name := range strings.SplitSeq(choice, ",") {
			i := slices.IndexFunc(steps, func(s step) bool { return s.name == name })
			if i < 0 {
				return fmt.Errorf("LINT=%s: this target has no step %q (see docs/development.md)", choice, name)
			}
			chosen = append(chosen, steps[i])
		}
		steps = chosen
	}
	var failed []string
	var mutex sync.Mutex
	inParallel(steps, func(s step) {
		begin := time.Now()
		err := s.run()
		mutex.Lock()
		defer mutex.Unlock()
		if err != nil {
			failed = append(failed, s.name)
			fmt.Printf("FAIL  %s: %v\n", s.name, err)
			return
		}
		fmt.Printf("ok    %-12s %.0f s\n", s.name, time.Since(begin).Seconds())
	})
	if len(failed) > 0 {
		return fmt.Errorf("failed: %s (go tool mage format mends the layout)", strings.Join(failed, ", "))
	}
	return nil
}

func golangci(args ...string) error {
	linter, err := toolchain.GolangciLint()
	if err == nil {
		_, err = Tool(append([]string{linter}, args...)...)
	}
	return err
}

func ruff(args ...string) error {
	bin, errTool := toolchain.PythonLinters()
	files, err := toolchain.Sources(".", ".py", ".pyi")
	if err = errors.Join(errTool, err); err == nil {
		_, err = Tool(slices.Concat([]string{filepath.Join(bin, "ruff")}, args, files)...)
	}
	return err
}

// mypy checks the Python files that are not tests. Scripts in different folders may share a name, so each folder has a run.
func mypy() error {
	bin, errTool := toolchain.PythonLinters()
	python, errPython := toolchain.Python()
	files, err := toolchain.Sources(".", ".py", ".pyi")
	if err := errors.Join(errTool, errPython, err); err != nil {
		return err
	}
	const library = "python"
	// The stub hides the package's own __init__.py unless that is named.
	groups := map[string][]string{library: {library}, library + "/jpy": {library + "/jpy/__init__.py"}}
	for _, file := range files {
		if !isPythonTest(file) && !strings.HasPrefix(file, library+"/") {
			groups[filepath.Dir(file)] = append(groups[filepath.Dir(file)], file)
		}
	}
	var failures []error
	for _, dir := range slices.Sorted(maps.Keys(groups)) {
		_, err := toolchain.Run([]string{"MYPYPATH=" + library},
			slices.Concat([]string{filepath.Join(bin, "mypy"), "--strict", "--python-executable", python}, groups[dir])...)
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}

func isPythonTest(file string) bool {
	name := filepath.Base(file)
	return strings.HasPrefix(file, "tests/") || strings.Contains(file, "/testdata/") ||
		strings.HasPrefix(name, "test_") || name == "conftest.py"
}
