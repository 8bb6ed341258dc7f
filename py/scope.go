package py

import (
	"runtime"
	"runtime/cgo"
	"slices"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// Handles holds the Objects that a [Scope] will close.
type Handles struct {
	objects []*Object
}

// Who ends an Object that nobody closes.
const (
	byCollector = iota
	byScope
	leavingScope // it is being kept, or its scope is closing it
)

// openScopes spares a program without scopes the search for one.
var openScopes atomic.Int64

// Scope calls f and then, even if f panics, closes every Object that this goroutine made
// meanwhile and did not [Handles.Keep]. That costs less than closing each, and needs no
// collector and no cleanup strategy. It returns f's error.
//
// Scopes nest, and an Object belongs to the innermost. No scope closes the Value of an [Error].
// What a callback is given or makes, when Python or Java calls Go while f waits in a call, does
// not belong to f's scope; the callback may open its own.
//
// f runs locked to its thread. Scope does not take the GIL for it; [Hold] does.
func Scope(f func(*Handles) error) error {
	enter() // first, since a locked goroutine keeps its thread while it waits
	defer entrance.Leave()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	s := new(Handles)
	handle := cgo.NewHandle(s)
	openScopes.Add(1)
	outer := cpy.EnterScope(uintptr(handle))
	defer func() {
		outer.Restore()
		openScopes.Add(-1)
		handle.Delete()
		s.close()
	}()
	return f(s)
}

// Keep takes o out of all scopes, the enclosing ones too, and returns it. It is then an ordinary
// Object, to close or to drop. Keep does nothing to one that is nil, closed or in no scope.
func (*Handles) Keep(o *Object) *Object {
	if o != nil && o.owner.CompareAndSwap(byScope, leavingScope) {
		o.watch()
		o.owner.Store(byCollector)
	}
	return o
}

// currentScope returns nil if the caller is in none.
func currentScope() *Handles {
	if openScopes.Load() == 0 {
		return nil
	}
	if handle := cpy.Scope(); handle != 0 {
		s, _ := cgo.Handle(handle).Value().(*Handles)
		return s
	}
	return nil
}

func (s *Handles) add(o *Object) {
	if len(s.objects) == cap(s.objects) {
		// A long scope must not grow with what was closed or kept. The room to spare keeps this rare.
		s.objects = slices.DeleteFunc(s.objects, func(o *Object) bool { return o.cell.Ended() || o.owner.Load() != byScope })
		s.objects = slices.Grow(s.objects, max(len(s.objects), 16))
	}
	o.owner.Store(byScope)
	s.objects = append(s.objects, o)
}

// close releases the newest first, with one crossing for each run of the interpreter.
func (s *Handles) close() {
	refs, run := make([]uintptr, 0, len(s.objects)), uint32(0)
	release := func() {
		if len(refs) > 0 && !cpy.CloseAll(refs, run) {
			interp.Engine.Noticed(run, refs) // as in interp.Release
		}
		refs = refs[len(refs):]
	}
	for _, o := range slices.Backward(s.objects) {
		if o.owner.CompareAndSwap(byScope, leavingScope) && o.cell.Close() {
			if o.cell.Run != run {
				release()
			}
			refs, run = append(refs, o.cell.Ref), o.cell.Run
		}
	}
	s.objects = nil
	release()
}
