package py

import (
	"reflect"
	"runtime"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/cleanup"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// Object owns one reference to a Python object. It is safe for concurrent use, Close included.
type Object struct {
	cell    *cleanup.Cell
	owner   atomic.Int32
	cleanup runtime.Cleanup // it may be read only while the owner is byCollector
}

// adopt takes over a reference, for the caller's scope if there is one.
func adopt(p cpy.Ptr, run uint32) *Object { return adoptInto(currentScope(), p, run) }

func adoptInto(scope *Handles, p cpy.Ptr, run uint32) *Object {
	o := &Object{cell: interp.Cells.Track(uintptr(p.Share()), run)}
	if scope != nil {
		scope.add(o)
	} else {
		o.watch()
	}
	interp.Engine.Constructed()
	return o
}

// watch has the collector report the object if it is dropped.
func (o *Object) watch() { o.cleanup = runtime.AddCleanup(o, notice, o.cell) }

// notice runs on the runtime's cleanup goroutine, and so must never wait for the GIL.
func notice(cell *cleanup.Cell) {
	if cell.Notice() {
		interp.Engine.Noticed(cell.Run, []uintptr{cell.Ref})
	}
}

// Close releases the reference: at once, or when the calls that are using it end.
// Closing again does nothing.
func (o *Object) Close() {
	if o == nil || o.cell == nil {
		return
	}
	if o.cell.Close() {
		o.release()
	}
	if o.owner.Load() == byCollector {
		o.cleanup.Stop()
	}
}

func (o *Object) release() {
	enter()
	defer entrance.Leave()
	interp.Release(o.cell.Ref, o.cell.Run)
}

// acquire keeps the object alive until done.
func (o *Object) acquire() error {
	if o == nil || o.cell == nil || !o.cell.Acquire() {
		return ErrClosed
	}
	return nil
}

func (o *Object) done() {
	if o.cell.Done() {
		o.release()
	}
	runtime.KeepAlive(o)
}

// retain returns a new reference. The caller holds the GIL.
func (o *Object) retain() (cpy.Ptr, error) {
	if err := o.acquire(); err != nil {
		return 0, err
	}
	defer o.done()
	if o.cell.Run != cpy.Run() {
		return 0, ErrStale
	}
	return cpy.Ptr(o.cell.Ref).Retain(), nil
}

// use lends the object to f, with the GIL.
func (o *Object) use(f func(cpy.Ptr) bool) error {
	return hold(0, func() error {
		p, err := o.retain()
		if err != nil {
			return err
		}
		defer p.Release()
		return pendingUnless(f(p))
	})
}

// derive is use for a function that returns a new reference.
func (o *Object) derive(f func(cpy.Ptr) cpy.Ptr) (result *Object, err error) {
	err = o.use(func(p cpy.Ptr) bool {
		if made := f(p); made != 0 {
			result = adopt(made, o.cell.Run)
		}
		return result != nil
	})
	return result, err
}

// Attr is getattr(o, name).
func (o *Object) Attr(name string) (*Object, error) {
	return o.derive(func(p cpy.Ptr) cpy.Ptr { return p.Attr(name) })
}

// SetAttr is setattr(o, name, value).
func (o *Object) SetAttr(name string, value any) error {
	return o.use(func(p cpy.Ptr) bool {
		converted := encode(value)
		return converted != 0 && p.SetAttr(name, converted)
	})
}

// Item is o[key].
func (o *Object) Item(key any) (*Object, error) {
	return o.derive(func(p cpy.Ptr) cpy.Ptr {
		converted := encode(key)
		defer converted.Release()
		return p.Item(converted)
	})
}

// SetItem is o[key] = value.
func (o *Object) SetItem(key, value any) error {
	return o.use(func(p cpy.Ptr) bool {
		pair, ok := encodeAll([]any{key, value})
		return ok && p.SetItem(pair[0], pair[1])
	})
}

// Decode converts the object and replaces what target points to; on an error that is left as it was.
// For a target of type any it picks nil, bool, int64, float64, string, []byte, []any,
// map[string]any or else *Object. A NumPy scalar counts as the bool or number that it equals.
func (o *Object) Decode(target any) error {
	return o.use(func(p cpy.Ptr) bool { return decodeInto(p, target) })
}

// MarshalJSON writes the object as Python's json module does, with dates and times in ISO 8601 and arrays as lists.
// So what Decode leaves as an *Object inside an any appears in JSON, or else is an error.
func (o *Object) MarshalJSON() (text []byte, err error) {
	err = o.use(func(p cpy.Ptr) bool {
		return decodeOwned(interp.Support().Call("to_json", p.Retain()), reflect.ValueOf(&text).Elem(), 0)
	})
	return text, err
}

// String is str(o), or a note of why that failed.
func (o *Object) String() string {
	var text string
	if err := o.use(func(p cpy.Ptr) (ok bool) {
		text, ok = p.Str().TakeText()
		return ok
	}); err != nil {
		return "<" + err.Error() + ">"
	}
	return text
}
