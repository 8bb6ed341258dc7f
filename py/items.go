package py

import (
	"iter"
	"reflect"

	"github.com/gojpy/gojpy/internal/platform/pull"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// Items ranges over a Python iterable, and converts each item as Decode does, when the loop asks for it.
// An error is the last pair. The loop's body runs without the GIL, and leaving the loop closes a generator.
func Items[T any](iterable *Object) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		iterator, err := iterable.derive(func(p cpy.Ptr) cpy.Ptr {
			builtins := cpy.AddModule("builtins")
			defer builtins.Release()
			return builtins.Call("iter", p.Retain())
		})
		if err != nil {
			yield(*new(T), err)
			return
		}
		defer abandon(iterator)
		for i := 0; ; i++ {
			item, ok, err := advance[T](iterator, i)
			if !ok && err == nil || !yield(item, err) || err != nil {
				return
			}
		}
	}
}

func advance[T any](iterator *Object, index int) (item T, ok bool, err error) {
	err = iterator.use(func(p cpy.Ptr) bool {
		next := interp.Support().Call("advance", p.Retain())
		defer next.Release()
		items, tuple := next.Items()
		defer tuple.Release()
		ok = len(items) > 0
		return tuple != 0 && (!ok || decodeInto(items[0], &item) || at(indexStep(index)))
	})
	return item, ok, err
}

func abandon(iterator *Object) {
	defer iterator.Close()
	_ = iterator.use(func(p cpy.Ptr) bool { // it fails only if Python has stopped
		if !interp.Support().Call("abandon", p.Retain()).Discard() {
			cpy.ReportError() // the loop is over, so there is nobody else to tell
		}
		return true
	})
}

// encodeIterator makes a generator, which stops the Go iterator when it is closed or freed.
func encodeIterator(function reflect.Value) cpy.Ptr {
	cursor := pull.New(pull.All(function))
	step := func() ([]any, error) {
		item, ok, err := cursor.Next()
		if !ok {
			return nil, err
		}
		return []any{item}, nil
	}
	return interp.Support().Call("pulled", expose(reflect.ValueOf(step)), expose(reflect.ValueOf(cursor.Stop)))
}
