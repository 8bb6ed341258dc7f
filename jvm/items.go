package jvm

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"reflect"
	"runtime"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform/pull"
)

var (
	iterableIterator    = virtual("java/lang/Iterable", "iterator", "()Ljava/util/Iterator;")
	enumerationIterator = virtual("java/util/Enumeration", "asIterator", "()Ljava/util/Iterator;")
	iteratorHasNext     = virtual("java/util/Iterator", "hasNext", "()Z")
	iteratorNext        = virtual("java/util/Iterator", "next", "()Ljava/lang/Object;")
	streamIterator      = virtual("java/util/stream/BaseStream", "iterator", "()Ljava/util/Iterator;")
	streamClose         = virtual("java/util/stream/BaseStream", "close", "()V")
	streamOnClose       = virtual("java/util/stream/BaseStream", "onClose", "(Ljava/lang/Runnable;)Ljava/util/stream/BaseStream;")
	streamToList        = virtual("java/util/stream/Stream", "toList", "()Ljava/util/List;")
	spliteratorOf       = static("java/util/Spliterators", "spliteratorUnknownSize", "(Ljava/util/Iterator;I)Ljava/util/Spliterator;")
	streamOf            = static("java/util/stream/StreamSupport", "stream", "(Ljava/util/Spliterator;Z)Ljava/util/stream/Stream;")
	newNoSuchElement    = constructor("java/util/NoSuchElementException", "()V")
)

// Items ranges over a Java Iterable, Iterator, Enumeration or stream, and converts each item when the loop asks
// for it. An error is the last pair. Leaving the loop closes a stream, but not the Object.
func Items[T any](source *Object) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		iterator, isStream, err := iterate(source)
		if iterator != nil {
			defer iterator.Close()
		}
		if isStream {
			defer closeStream(source)
		}
		for i := 0; err == nil; i++ {
			var item T
			var ok bool
			if ok, err = advance(iterator, i, reflect.ValueOf(&item).Elem()); err == nil && (!ok || !yield(item, nil)) {
				return
			}
		}
		yield(*new(T), fmt.Errorf("jvm: iterating: %w", err))
	}
}

func iterate(source *Object) (iterator *Object, isStream bool, err error) {
	err = admitted(context.Background(), func(e env) error {
		ref, err := e.receiver(source.Value())
		s := script{e, err}
		switch isStream = s.is(ref, streamIterator); {
		case isStream:
			ref = s.ref(streamIterator, ref)
		case s.is(ref, iterableIterator):
			ref = s.ref(iterableIterator, ref)
		case s.is(ref, enumerationIterator):
			ref = s.ref(enumerationIterator, ref)
		case !s.is(ref, iteratorNext) && s.err == nil:
			return errors.New("the object is no Iterable, Iterator, Enumeration or stream")
		}
		if s.err == nil {
			iterator, s.err = e.retain(ref)
		}
		return s.err
	})
	return iterator, isStream, err
}

func advance(iterator *Object, index int, to reflect.Value) (ok bool, err error) {
	err = admitted(context.Background(), func(e env) error {
		ref, err := e.receiver(iterator.Value())
		s := script{e, err}
		if ok = s.call(iteratorHasNext, ref).Bool(); ok {
			if item := s.ref(iteratorNext, ref); s.err == nil {
				return at((&decoder{env: e}).decode(item, to), "[%d]", index)
			}
		}
		return s.err
	})
	return ok, err
}

// closeStream has nobody to tell of a failure, since the loop is over.
func closeStream(stream *Object) {
	_ = stream.Value().with(func(e env, ref jni.Ref) error {
		e.attempt(streamClose, ref)
		return nil
	})
}

// iterator converts a Go iterator: lazily if the class allows that, and else as a slice.
func (c *encoder) iterator(from reflect.Value, to *class) (jni.Ref, error) {
	all := pull.All(from)
	isStream := c.accepts(to, streamToList)
	s := script{env: c.env}
	switch {
	case c.accepts(to, iterableIterator):
		each := c.builtinClass(&s, iteratorNext)
		if s.err != nil {
			return 0, s.err
		}
		each = each.with(to.arguments)
		made := c.proxy(&s, iterableIterator, func() any { return typed{all, each} })
		return made.Ref(), s.err
	case isStream, c.accepts(to, iteratorNext):
		cursor := pull.New(all)
		body := &goIterator{cursor: cursor, item: to.argument(0)}
		// Java cannot close an Iterator. The Go iterator's last steps must not hold up other cleanups.
		runtime.AddCleanup(body, func(cursor *pull.Cursor) { go func() { _ = cursor.Stop() }() }, cursor)
		made := c.proxy(&s, iteratorNext, body)
		if isStream {
			const ordered = 0x10 // of Spliterator
			stream := s.ref(streamOf, 0, s.call(spliteratorOf, 0, made, ordered), jni.Bool(false))
			made = s.call(streamOnClose, stream, c.proxy(&s, runnableRun, cursor.Stop))
		}
		return made.Ref(), s.err
	case to.kind != '[' && to.shape != collectionShape:
		return 0, mismatch(from.Type().String(), to.name)
	}
	var items []any
	for item, err := range all {
		if err != nil {
			return 0, err
		}
		items = append(items, item)
	}
	return c.sequence(reflect.ValueOf(items), to)
}

var runnableRun = virtual("java/lang/Runnable", "run", "()V")

// builtinClass returns the class that declares the method.
func (e env) builtinClass(s *script, method *builtin) (c *class) {
	if owner := s.owner(method); owner != 0 {
		c, s.err = e.class(owner)
	}
	return c
}

// proxy implements the interface that declares the method.
func (e env) proxy(s *script, method *builtin, body any) jni.Value {
	var ref jni.Ref
	if c := e.builtinClass(s, method); c != nil {
		ref, s.err = e.scoped(func() (jni.Ref, error) { return e.implement(c, reflect.ValueOf(body)) })
	}
	return jni.Value(ref)
}

// goIterator is a java.util.Iterator. Like Java's own, it is for one thread at a time.
type goIterator struct {
	cursor *pull.Cursor
	item   *class
	next   any
	ready  bool
}

// HasNext fetches an item, unless one is waiting.
func (i *goIterator) HasNext() (_ bool, err error) {
	if !i.ready {
		i.next, i.ready, err = i.cursor.Next()
	}
	return i.ready, err
}

// Next hands that item over.
func (i *goIterator) Next() (any, error) {
	ready, err := i.HasNext()
	if err == nil && !ready {
		err = openFrame(func(f *Frame) error {
			s := script{env: env{Env: f.thread.env}}
			if thrown := s.ref(newNoSuchElement, 0); s.err == nil {
				return s.env.exception(thrown, nil)
			}
			return s.err
		})
	}
	next := typed{i.next, i.item}
	i.next, i.ready = nil, false
	return next, err
}
