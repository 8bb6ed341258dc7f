// Package faults ends, signals, forks and exhausts programs in all three languages, and sees what becomes of them.
//
// GOJPY_PYTHON and JAVA_HOME choose the runtimes.
package faults

import (
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/bridge"
	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/jvm"
)

const classesVariable = "FAULTS_CLASSES"

var (
	scratch  string
	compiled sync.Once
)

func TestMain(m *testing.M) {
	var err error
	if scratch = os.Getenv(classesVariable); scratch == "" {
		if scratch, err = os.MkdirTemp("", "gojpy-faults"); err != nil {
			panic(err)
		}
		defer os.RemoveAll(scratch)
	}
	// A shell starts background jobs with SIGINT ignored, and our children must not inherit that.
	if signal.Ignored(os.Interrupt) {
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
	}
	m.Run()
}

// prepared gives a command the Java and Python programs of testdata, and an empty working directory.
func prepared(t *testing.T, c testenv.Command) testenv.Command {
	testdata := testenv.Path(t, "tests", "faults", "testdata")
	compiled.Do(func() {
		sources, err := filepath.Glob(filepath.Join(testdata, "*.java"))
		require.NoError(t, err)
		require.NoError(t, os.CopyFS(scratch, os.DirFS(testenv.CompileFiles(t, "", sources...))))
	})
	require.FileExists(t, filepath.Join(scratch, "Main.class"), "the first test says why")
	c.Dir, c.Limit = t.TempDir(), 3*time.Minute
	c.Env = append(c.Env, classesVariable+"="+scratch, "PYTHONPATH="+testdata,
		"PYTHONMALLOC=debug", "PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "JAVA_TOOL_OPTIONS")
	t.Cleanup(func() {
		crashes, _ := filepath.Glob(filepath.Join(c.Dir, "hs_err*")) // the pattern is well formed
		assert.Empty(t, crashes)
	})
	return c
}

// java runs a static method, named as Class.method, as the main program of gojpy java.
func java(t *testing.T, method string, options ...string) testenv.Command {
	return prepared(t, testenv.Gojpy(t, slices.Concat([]string{"java", "-Xcheck:jni", testenv.NoticesApart, "-cp", scratch}, options, []string{"Main", method})...))
}

// python runs a function, named as module.function, as the main program of gojpy python.
func python(t *testing.T, function string, options ...string) testenv.Command {
	module, _, _ := strings.Cut(function, ".")
	return prepared(t, testenv.Gojpy(t, slices.Concat([]string{"python", "-J-Xcheck:jni", "-J" + testenv.NoticesApart, "-cp", scratch}, options,
		[]string{"-c", fmt.Sprintf("import %s; %s()", module, function)})...))
}

// golang returns the command that runs the current test as a Go main program. In that process it
// starts both runtimes and calls main instead, and never returns.
func golang(t *testing.T, main func(vm *jvm.VM), options ...string) testenv.Command {
	if !testenv.IsChild(t) {
		return prepared(t, testenv.Self(t))
	}
	vm, err := bridge.Start(bridge.Config{Java: jvm.Config{ClassPath: []string{scratch}, Options: append(options, "-Xcheck:jni", testenv.NoticesApart)}})
	require.NoError(t, err)
	main(vm)
	t.SkipNow()
	return testenv.Command{}
}

// said returns the lines that a program printed after "> ".
func said(result testenv.Result) (lines []string) {
	for line := range strings.Lines(result.Stdout) {
		if _, text, found := strings.Cut(line, "> "); found {
			lines = append(lines, strings.TrimSpace(text))
		}
	}
	return lines
}

// expect runs a program, which must end with the status and say exactly these lines.
func expect(t *testing.T, c testenv.Command, status int, lines ...string) testenv.Result {
	t.Helper()
	result := testenv.Run(t, c)
	ended(t, result, status, lines...)
	return result
}

func ended(t *testing.T, result testenv.Result, status int, lines ...string) {
	t.Helper()
	if !slices.Equal(lines, said(result)) || result.Status != status || result.TimedOut {
		t.Fatalf("wanted status %d and the lines %q, but %v", status, lines, result)
	}
}

// each runs a parallel subtest for each name.
func each(t *testing.T, names []string, test func(t *testing.T, name string)) {
	t.Parallel()
	for _, name := range names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, name)
		})
	}
}

// program runs Class.method under gojpy java, and module.function under gojpy python.
func program(t *testing.T, name string) testenv.Command {
	if name[0] >= 'a' {
		return python(t, name)
	}
	return java(t, name)
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if thrown, ok := errors.AsType[*jvm.Exception](err); ok {
		panic(fmt.Sprint(err, "\n", thrown.Stack))
	} else if err != nil {
		panic(err)
	}
}
