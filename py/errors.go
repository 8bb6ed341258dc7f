package py

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// Errors that are not Python's.
var (
	// ErrNotRunning means that the interpreter has not been started, or has been stopped.
	ErrNotRunning = cpy.ErrNotRunning
	// ErrShuttingDown means that the interpreter is being stopped.
	ErrShuttingDown = cpy.ErrShuttingDown
	// ErrStale means that an Object comes from before a restart.
	ErrStale = cpy.ErrStale
	// ErrClosed means that an Object is closed or nil.
	ErrClosed = errors.New("py: the object is closed")
	// ErrExpired means that a GIL was used outside its scope or goroutine.
	ErrExpired = errors.New("py: the GIL token is used outside the scope that holds the GIL")
)

// Error is a Python exception. A Go function that returns it raises that same exception.
type Error struct {
	Type      string // such as ValueError or json.decoder.JSONDecodeError
	Message   string
	Traceback string  // as Python prints it
	Value     *Object // the exception itself, which no Scope closes

	cause  error
	advice string
}

// Error returns the last line of the traceback. For a missing module it adds which Python was searched.
func (e *Error) Error() string {
	switch {
	case e.Message == "":
		return e.Type
	case e.advice != "":
		return e.Type + ": " + e.Message + " (" + e.advice + ")"
	}
	return e.Type + ": " + e.Message
}

// Unwrap returns the Go error that the exception stands for, or else its cause or context.
func (e *Error) Unwrap() error { return e.cause }

// longestChain bounds how many causes are converted.
const longestChain = 32

// errorFrom takes over an exception. The caller holds the GIL.
func errorFrom(exception cpy.Ptr, outer ...cpy.Ptr) *Error {
	e := &Error{Type: exception.TypeName(), Value: adoptInto(nil, exception, cpy.Run())}
	description := interp.Support().Call("describe", exception.Retain())
	var texts [4]string
	if decodeInto(description, &texts) {
		e.Type, e.Message, e.Traceback, e.advice = texts[0], texts[1], texts[2], texts[3]
	} else {
		cpy.ClearError() // out of memory or stack, so the type's name must do
	}
	description.Release()

	if e.cause = carriedBy(exception); e.cause != nil {
		return e
	}
	outer = append(outer, exception)
	cause := interp.Support().Call("cause", exception.Retain())
	if cause == 0 || cause == cpy.None || slices.Contains(outer, cause) || len(outer) == longestChain {
		cpy.ClearError()
		cause.Release()
		return e
	}
	e.cause = errorFrom(cause, outer...)
	return e
}

// at adds an outer step, such as "[3]", to the place that the pending error of a conversion names. It returns false.
func at(step string) bool {
	if exception := cpy.TakeError(); exception != 0 {
		if !interp.Support().Call("locate", exception.Retain(), cpy.Str(step)).Discard() {
			cpy.ClearError()
		}
		exception.Throw()
	}
	return false
}

func indexStep(i int) string              { return fmt.Sprintf("[%d]", i) }
func argumentStep(i int) string           { return fmt.Sprint("argument ", i+1) }
func fieldStep(name reflect.Value) string { return "." + name.String() }

// keyStep shows a simple key. Printing any other might never end.
func keyStep(key reflect.Value) string {
	if key.Kind() == reflect.Interface {
		key = key.Elem()
	}
	switch {
	case key.Kind() == reflect.String:
		return fmt.Sprintf("[%q]", key.String())
	case key.CanInt(), key.CanUint(), key.CanFloat():
		return fmt.Sprintf("[%v]", key)
	}
	return "[…]"
}

// A Go error travels through Python inside a function, which hands it over when it is called.
const carrierName = "__go_error__"

// handedOver maps a thread to the error that a carrier has just handed over on it.
var handedOver sync.Map

// raise makes err the pending exception, and returns zero.
func raise(err error) cpy.Ptr {
	if own, ok := err.(*Error); ok { //nolint:errorlint // A wrapped exception has a new message, which must show.
		if exception, err := own.Value.retain(); err == nil {
			return exception.Throw()
		}
	}
	cpy.Raise(cpy.RuntimeError, "%v", err)
	exception := cpy.TakeError()
	if !exception.SetAttr(carrierName, cpy.Function(func([]cpy.Ptr) cpy.Ptr {
		handedOver.Store(cpy.Ident(), err)
		return cpy.None.Retain()
	})) {
		cpy.ClearError()
	}
	return exception.Throw()
}

func carriedBy(exception cpy.Ptr) error {
	if exception.Type() != cpy.RuntimeError {
		return nil
	}
	if !exception.Call(carrierName).Discard() {
		cpy.ClearError()
		return nil
	}
	carried, _ := handedOver.LoadAndDelete(cpy.Ident())
	err, _ := carried.(error)
	return err
}
