package testenv

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/child"
)

type (
	// Command says what to run.
	Command = child.Command
	// Result says how a program ended.
	Result = child.Result
)

// Start starts a program, which is killed at the end of the test at the latest.
func Start(t testing.TB, c Command) *child.Process {
	t.Helper()
	p, err := child.Start(c)
	require.NoError(t, err)
	t.Cleanup(func() {
		p.Kill()
		p.Wait()
	})
	return p
}

// Run runs a program, with any status. Running out of time, or a warning of JNI misuse, fails the test.
func Run(t testing.TB, c Command) Result {
	t.Helper()
	result := Start(t, c).Wait()
	if result.TimedOut || result.JNIMisuse() != "" {
		t.Fatal(result)
	}
	return result
}

// MustRun runs a program, and fails the test unless its status is zero.
func MustRun(t testing.TB, c Command) Result {
	t.Helper()
	result := Run(t, c)
	if !result.OK() {
		t.Fatal(result)
	}
	return result
}

// Gojpy returns the Command that runs gojpy with these arguments.
func Gojpy(t testing.TB, args ...string) Command {
	t.Helper()
	return Command{Args: slices.Concat([]string{Binary(t)}, args)}
}

const childVariable = "GOJPY_TEST_CHILD"

// IsChild reports whether this process was started to run the test t, or its parent test.
func IsChild(t testing.TB) bool {
	name := os.Getenv(childVariable)
	return name != "" && strings.HasPrefix(t.Name()+"/", name+"/")
}

// Self returns the Command that runs only the current test in a new process, where IsChild is true.
func Self(t testing.TB, env ...string) Command {
	t.Helper()
	executable, err := os.Executable()
	require.NoError(t, err)
	levels := strings.Split(t.Name(), "/")
	for i, level := range levels {
		levels[i] = "^" + regexp.QuoteMeta(level) + "$"
	}
	return Command{
		Args: []string{executable, "-test.v", "-test.run=" + strings.Join(levels, "/")},
		Env:  slices.Concat(env, []string{childVariable + "=" + t.Name()}),
	}
}

// InChild runs body in a new process, with these changes to the environment, and passes, skips or fails with it.
func InChild(t testing.TB, body func(), env ...string) {
	t.Helper()
	if IsChild(t) {
		body()
		return
	}
	result := MustRun(t, Self(t, env...))
	if strings.Contains(result.Stdout, "--- SKIP: "+t.Name()+" ") {
		t.Skip(result.Stdout)
	}
	if !strings.Contains(result.Stdout, "--- PASS: "+t.Name()+" ") {
		t.Fatalf("the child did not finish the test: %s", result)
	}
}
