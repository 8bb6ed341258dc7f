package jvm_test

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
	"github.com/gojpy/gojpy/internal/dev/toolchain"
	"github.com/gojpy/gojpy/jvm"
)

const (
	classesVariable = "GOJPY_TEST_CLASSES"

	things = "fixtures.Things"
	object = "Ljava/lang/Object;"
	text   = "Ljava/lang/String;"
)

// The first thread never ends, so tests of threads that end must not land on it.
func init() { runtime.LockOSThread() }

func TestMain(m *testing.M) {
	os.Exit(testenv.Supervise(m, func(classes string) ([]string, error) {
		sources, err := filepath.Glob("testdata/fixtures/*.java")
		return []string{classesVariable + "=" + classes}, errors.Join(err, toolchain.Javac(classes, classes, sources))
	}))
}

// start starts the JVM, with the fixtures, unless it runs.
func start(t *testing.T, options ...string) *jvm.VM {
	t.Helper()
	vm, err := jvm.Start(jvm.Config{ClassPath: []string{os.Getenv(classesVariable)}, Options: options})
	require.NoError(t, err)
	return vm
}

func create(t *testing.T, class, signature string, args ...any) *jvm.Object {
	t.Helper()
	o, err := start(t).New(class, signature, args...)
	require.NoError(t, err)
	return o
}

func convert(t *testing.T, value any, class string) *jvm.Object {
	t.Helper()
	o, err := start(t).Convert(value, class)
	require.NoError(t, err)
	return o
}

func method(t *testing.T, class, name, signature string) *jvm.Method {
	t.Helper()
	m, err := start(t).Method(class, name, signature)
	require.NoError(t, err)
	return m
}

// static calls a static method of the class Things.
func static[T any](t *testing.T, name, signature string, args ...any) T {
	t.Helper()
	result, err := jvm.As[T](start(t).CallStatic(things, name, signature, args...))
	require.NoError(t, err)
	return result
}

func call[T any](t *testing.T, o *jvm.Object, name, signature string, args ...any) T {
	t.Helper()
	result, err := jvm.As[T](o.Call(name, signature, args...))
	require.NoError(t, err)
	return result
}

// show returns the class and the content of a value as Java sees it.
func show(t *testing.T, value any) string {
	t.Helper()
	return static[string](t, "show", "("+object+")"+text, value)
}

func failure(_ any, err error) error { return err }

// thrown checks that err is a Java exception of the given class whose message contains part.
func thrown(t *testing.T, err error, class, part string) {
	t.Helper()
	_ = exceptionIn(t, err, class, part)
}

// exceptionIn is thrown, and returns the exception.
func exceptionIn(t *testing.T, err error, class, part string) *jvm.Exception {
	t.Helper()
	exception, ok := errors.AsType[*jvm.Exception](err)
	require.True(t, ok, "not a Java exception: %v", err)
	require.Equal(t, class, exception.Class, exception.Stack)
	require.Contains(t, exception.Message, part)
	return exception
}
