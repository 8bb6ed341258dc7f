// Package py embeds CPython 3.10 to 3.15, free-threaded builds included, in a Go program.
// It finds and loads libpython at run time, so building needs no Python headers.
//
// Any goroutine may use the package, with no thread locking of its own. Each function and
// method takes the GIL by itself, re-entrantly; [Hold] keeps it across many calls.
//
// An [Object] owns one Python reference. Close releases it at once. If it is dropped instead,
// Go's collector queues the reference, and the cleanup strategy releases it. A [Scope] closes all
// that were made inside it.
//
// # Conversion
//
// Arguments are converted to Python, and [Object.Decode] converts back:
//
//	nil, nil pointer          None
//	bool, integers, floats    bool, int, float (a value that would change is an error, but float32 rounds a float)
//	string                    str (it must be UTF-8)
//	[]byte                    bytes; from any buffer of bytes
//	other slices, arrays      list; from any iterable but a str
//	map                       dict; from any mapping
//	struct                    dict of the exported fields, named by a `py:"name"` tag or as in Go;
//	                          from a mapping, or else from attributes
//	time.Time                 an aware datetime, with the same offset (nanoseconds are an error: use Truncate)
//	time.Duration             int of nanoseconds, or with [Config.Timedeltas] a timedelta (likewise); from both
//	*big.Int                  int
//	iter.Seq[T]               a generator, as is an iter.Seq2[T, error]; [Items] goes the other way
//	pointer                   what it points to
//	*Object                   that object
//	func                      a callable (to Python only)
//
// An error names the place, as in "at [3].price". A value that contains itself, or is nested more than
// 200 deep, is refused. A lone surrogate is kept in a Go string as the three bytes of WTF-8.
//
// Python calls a Go function without the GIL. A final error result or a panic becomes an exception.
//
// # Many goroutines
//
// A call occupies an OS thread. About 40 are let in at a time, more on a machine with over 16 processors, and the
// other goroutines wait in Go. The limit rises within milliseconds while the calls are blocked, as in I/O or in waiting for
// each other, and at least once a second while they compute and none ends. So it causes no deadlock.
//
// # Thread state
//
// threading.local values and trace functions belong to an OS thread, between which goroutines
// move. They are dependable inside one Hold, or on a goroutine that is locked to its thread.
package py

import (
	"cmp"

	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// Config chooses the interpreter. The zero value is the default.
type Config struct {
	// Python is an executable or an environment folder. If it is empty, GOJPY_PYTHON,
	// VIRTUAL_ENV, CONDA_PREFIX and python3 on PATH are tried, in that order.
	Python string
	// Properties holds settings by the names that they have in Java, such as PyObject.cleanup.
	// They beat the system properties of a JVM that package bridge has joined.
	Properties map[string]string
	// Timedeltas makes each time.Duration a timedelta in Python, and not an int of nanoseconds.
	// It holds until Stop, and takes effect even if the interpreter runs already.
	Timedeltas bool
}

// Start starts the interpreter, unless it runs. It may be started again after Stop, though
// not every extension module survives that.
func Start(config Config) error {
	s, err := interp.ReadSettings(config.Properties)
	if err != nil {
		return err
	}
	s.Python = cmp.Or(config.Python, s.Python)
	if err = interp.Start(s); err == nil && config.Timedeltas {
		runWithTimedeltas.Store(cpy.Run())
	}
	return err
}

// Stop waits for calls in flight, runs Python's exit handlers and finalises the interpreter.
// Objects that are still open become stale. If the calls do not end within the time that
// gojpy.stop_wait_millis allows, Stop fails and the interpreter runs on.
func Stop() error { return interp.Stop() }

// Running reports whether the interpreter accepts calls.
func Running() bool { return interp.Running() }

// Cleanup releases one batch of the objects that were dropped without Close, and returns its
// size. Only the manual strategy needs it.
func Cleanup() int { return interp.Engine.Cleanup() }

// Import imports a module. For a dotted name it returns the leaf.
func Import(name string) (*Object, error) {
	return produce(func() cpy.Ptr { return cpy.Import(name) })
}

// Eval evaluates an expression in __main__.
func Eval(expression string) (*Object, error) {
	return produce(func() cpy.Ptr { return runInMain("eval", expression) })
}

// Exec runs statements in __main__.
func Exec(statements string) error {
	return locked(func() bool { return runInMain("exec", statements).Discard() })
}

func runInMain(builtin, source string) cpy.Ptr {
	builtins := cpy.AddModule("builtins")
	defer builtins.Release()
	return builtins.Call(builtin, cpy.Str(source), interp.Support().Call("main_globals"))
}

// From converts a Go value.
func From(value any) (*Object, error) {
	return produce(func() cpy.Ptr { return encode(value) })
}
