package py

import (
	"errors"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// GIL is the proof that the calling goroutine holds the GIL. It expires with its scope.
type GIL struct {
	thread atomic.Uint64 // zero while it is no proof
}

// Hold calls f with the GIL. The calls that f makes do not have to wait for it again, though
// Python code that they run may lend it to other threads, as Python code always does.
// f must not wait for another goroutine that uses Python, except inside [GIL.Drop].
func Hold(f func(*GIL) error) error {
	return hold(0, func() error { return withToken(f) })
}

func withToken(f func(*GIL) error) error {
	g := new(GIL)
	g.thread.Store(cpy.Ident())
	defer g.thread.Store(0)
	return f(g)
}

// hold calls f with the GIL of a run, or of any for zero. The error is f's, or says why f was not called.
func hold(run uint32, f func() error) error {
	enter()
	defer entrance.Leave()
	return holdEntered(run, f)
}

// holdEntered is hold for a goroutine that has passed the entrance.
func holdEntered(run uint32, f func() error) (failure error) {
	if err := interp.Hold(cpy.Caller, run, func() { failure = f() }); err != nil {
		return err
	}
	return failure
}

func (g *GIL) check() error {
	if g == nil || g.thread.Load() != cpy.Ident() || !cpy.HasGIL() {
		return ErrExpired
	}
	return nil
}

// Drop gives up the GIL while f runs.
func (g *GIL) Drop(f func()) error {
	if err := g.check(); err != nil {
		return err
	}
	cpy.WithoutGIL(f)
	return nil
}

// Adopt takes over a reference to the PyObject at pointer, which the caller owns.
func (g *GIL) Adopt(pointer uintptr) (*Object, error) {
	if err := g.check(); err != nil {
		return nil, err
	}
	if pointer == 0 {
		return nil, errors.New("py: cannot adopt a null pointer")
	}
	return adopt(cpy.Ptr(pointer), cpy.Run()), nil
}

// Retain returns the object's PyObject* with a new reference, which the caller must release.
func (g *GIL) Retain(o *Object) (uintptr, error) {
	if err := g.check(); err != nil {
		return 0, err
	}
	p, err := o.retain()
	return uintptr(p), err
}

// locked calls f with the GIL. If f fails, it returns the pending exception.
func locked(f func() bool) error {
	return hold(0, func() error { return pendingUnless(f()) })
}

func pendingUnless(ok bool) error {
	if ok {
		return nil
	}
	return errorFrom(cpy.TakeError())
}

// produce is locked for a function that returns a new reference.
func produce(f func() cpy.Ptr) (result *Object, err error) {
	err = locked(func() bool {
		p := f()
		if p != 0 {
			result = adopt(p, cpy.Run())
		}
		return p != 0
	})
	return result, err
}
