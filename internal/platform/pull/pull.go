// Package pull steps through a Go iterator from any thread. iter.Pull ends the process if it is stepped on another
// locked thread than it was made on, and every call from Java or Python is on a locked thread.
package pull

import (
	"errors"
	"fmt"
	"iter"
	"reflect"
	"sync"
)

// Item returns the type of the items of an iter.Seq[T] or iter.Seq2[T, error], and nil for any other type.
func Item(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Func && (t.CanSeq() || t.CanSeq2() && t.In(0).In(1) == reflect.TypeFor[error]()) {
		return t.In(0).In(0)
	}
	return nil
}

// All gives one form to the functions that Item accepts.
func All(function reflect.Value) iter.Seq2[any, error] {
	function = reflect.ValueOf(function.Interface()) // the variable that held it may change
	return func(yield func(any, error) bool) {
		if function.Type().CanSeq() {
			function.Seq()(func(item reflect.Value) bool { return yield(item.Interface(), nil) })
			return
		}
		function.Seq2()(func(item, failure reflect.Value) bool {
			err, _ := failure.Interface().(error)
			return yield(item.Interface(), err)
		})
	}
}

// Cursor runs an iterator on a goroutine of its own, from the first Next until its end or Stop.
type Cursor struct {
	mutex sync.Mutex
	all   iter.Seq2[any, error]
	more  chan struct{}
	steps chan step
	over  bool
}

type step struct {
	item any
	err  error
}

// New returns a Cursor that has not begun.
func New(all iter.Seq2[any, error]) *Cursor { return &Cursor{all: all} }

// Next returns the next item, if there is one. An error or a panic of the iterator ends it.
func (c *Cursor) Next() (item any, ok bool, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case c.over:
		return nil, false, nil
	case c.steps == nil:
		c.more, c.steps = make(chan struct{}), make(chan step)
		go c.run()
	default:
		c.more <- struct{}{}
	}
	next, ok := <-c.steps
	if !ok || next.err != nil {
		return nil, false, errors.Join(next.err, c.finish())
	}
	return next.item, true, nil
}

// Stop returns when the iterator has. The error is that of a panic on its way out.
func (c *Cursor) Stop() error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return c.finish()
}

func (c *Cursor) finish() (err error) {
	if !c.over && c.steps != nil {
		close(c.more)
		for last := range c.steps {
			err = last.err
		}
	}
	c.over = true
	return err
}

func (c *Cursor) run() {
	defer close(c.steps)
	defer func() {
		if cause := recover(); cause != nil {
			c.steps <- step{err: fmt.Errorf("Go panic: %v", cause)}
		}
	}()
	for item, err := range c.all {
		c.steps <- step{item, err}
		if _, more := <-c.more; !more {
			return
		}
	}
}
