package testenv

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

const supervisedVariable = "GOJPY_TEST_SUPERVISED"

// Checked turns on the JVM's checks of JNI calls and CPython's checks of memory.
var Checked = []string{"JAVA_TOOL_OPTIONS=-Xcheck:jni " + NoticesApart, "PYTHONMALLOC=debug"}

// NoticesApart belongs with -Xcheck:jni wherever standard output is read. Under that option a thread of the
// JVM prints a long notice about signal handlers, in pieces that would cut into the program's lines.
const NoticesApart = "-XX:+DisplayVMOutputToStderr"

// Supervise is the TestMain of a package whose tests share a JVM or an interpreter. It runs them in a child
// process under Checked, and fails on a warning of JNI misuse. Unless prepare is nil, it is first called
// with a scratch folder, and returns more variables for that child and all of its own.
func Supervise(m *testing.M, prepare func(scratch string) (env []string, err error)) int {
	// A fuzzer talks to its workers through file descriptors, which a further child would not get.
	fuzzing := slices.ContainsFunc(os.Args, func(arg string) bool { return strings.HasPrefix(arg, "-test.fuzz=") })
	if fuzzing || os.Getenv(supervisedVariable) != "" {
		return m.Run()
	}
	if err := supervise(prepare); err != nil {
		fmt.Fprintln(os.Stderr, "testenv:", err)
		return 1
	}
	return 0
}

func supervise(prepare func(string) ([]string, error)) error {
	scratch, err := os.MkdirTemp("", "gojpy-test")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	var env []string
	if prepare != nil {
		if env, err = prepare(scratch); err != nil {
			return err
		}
	}

	// The child's -test.timeout is its time limit. Pdeathsig fires when the starting thread ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var output bytes.Buffer
	both := io.MultiWriter(os.Stdout, &output)
	tests := exec.Command(os.Args[0], os.Args[1:]...)
	tests.Env = slices.Concat(os.Environ(), Checked, env, []string{supervisedVariable + "=1"})
	tests.Stdout, tests.Stderr = both, both
	tests.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := tests.Run(); err != nil {
		return err
	}
	if warning := (Result{Stdout: output.String()}).JNIMisuse(); warning != "" {
		return fmt.Errorf("JNI misuse: %s", warning)
	}
	return nil
}
