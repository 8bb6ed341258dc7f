package jvm

import (
	"strings"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// env is a thread's JNIEnv. Its methods never leave an exception pending.
type env struct {
	jni.Env
	frame *Frame // whose references may be used; nil for none
	// A time.Duration that goes where any Object may is a Duration if this is set, and else a Long.
	byName bool
}

func (f *Frame) env() env { return env{Env: f.thread.env, frame: f} }

// scoped runs work in a local frame, which only its result survives.
func (e env) scoped(work func() (jni.Ref, error)) (kept jni.Ref, err error) {
	if !e.PushLocalFrame(frameCapacity) {
		return 0, e.failure()
	}
	defer func() { kept = e.PopLocalFrame(kept) }()
	return work()
}

// discarding is scoped for work without a result.
func (e env) discarding(work func() error) error {
	_, err := e.scoped(func() (jni.Ref, error) { return 0, work() })
	return err
}

// made checks the result of a JNI function that returns null only when it fails.
func (e env) made(ref jni.Ref) (jni.Ref, error) {
	if ref == 0 {
		return 0, e.failure()
	}
	return ref, nil
}

// each visits the elements of an array of objects, each in a local frame of its own.
func (e env) each(array jni.Ref, visit func(index int, element jni.Ref) error) error {
	for i := range e.ArrayLength(array) {
		err := e.discarding(func() error {
			element, ok := e.GetElement(array, i)
			if !ok {
				return e.failure()
			}
			return visit(i, element)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// A builtin is a method of the JDK that this package calls. It is looked up on first use.
type builtin struct {
	how                    jni.How
	class, name, signature string
	result                 byte
	found                  atomic.Pointer[foundBuiltin]
}

type foundBuiltin struct {
	class jni.Ref
	id    jni.Method
}

func declare(how jni.How, class, name, signature string) *builtin {
	return &builtin{how: how, class: class, name: name, signature: signature, result: signature[strings.IndexByte(signature, ')')+1]}
}

func virtual(class, name, signature string) *builtin {
	return declare(jni.Virtual, class, name, signature)
}

func static(class, name, signature string) *builtin {
	return declare(jni.Static, class, name, signature)
}

func constructor(class, signature string) *builtin {
	return declare(jni.Constructor, class, "<init>", signature)
}

// find returns nil, with the exception pending, if the lookup fails.
func (b *builtin) find(e jni.Env) *foundBuiltin {
	if found := b.found.Load(); found != nil {
		return found
	}
	class := e.FindClass(b.class)
	if class == 0 {
		return nil
	}
	defer e.DeleteLocalRef(class)
	found := &foundBuiltin{id: methodID(e, b.how, class, b.name, b.signature)}
	if found.id == 0 {
		return nil
	}
	if found.class = e.NewGlobalRef(class); found.class == 0 {
		return nil
	}
	if !b.found.CompareAndSwap(nil, found) {
		e.DeleteGlobalRef(found.class)
	}
	return b.found.Load()
}

func methodID(e jni.Env, how jni.How, class jni.Ref, name, signature string) jni.Method {
	if how == jni.Static {
		return e.StaticMethodID(class, name, signature)
	}
	return e.MethodID(class, name, signature)
}

// try calls the method, and leaves any exception pending. Only a virtual method needs a target.
func (b *builtin) try(e jni.Env, target jni.Ref, args ...jni.Value) (value jni.Value, ok bool) {
	found := b.find(e)
	if found == nil {
		return 0, false
	}
	if b.how != jni.Virtual {
		target = found.class
	}
	value, threw := e.Call(b.how, b.result, target, found.id, args...)
	return value, !threw
}

// A script makes a series of calls, and skips those after the first that fails.
type script struct {
	env env
	err error
}

func (s *script) call(method *builtin, target jni.Ref, args ...jni.Value) jni.Value {
	if s.err == nil && method.how == jni.Virtual && target == 0 {
		s.err = errNull
	}
	if s.err != nil {
		return 0
	}
	value, ok := method.try(s.env.Env, target, args...)
	if !ok {
		s.err = s.env.failure()
		return 0
	}
	return value
}

func (s *script) ref(method *builtin, target jni.Ref, args ...jni.Value) jni.Ref {
	return s.call(method, target, args...).Ref()
}

func (s *script) text(method *builtin, target jni.Ref, args ...jni.Value) string {
	return s.env.String(s.ref(method, target, args...))
}

// class returns nil if the method returns null, as well as after a failure.
func (s *script) class(method *builtin, target jni.Ref) (c *class) {
	if ref := s.ref(method, target); ref != 0 {
		c, s.err = s.env.class(ref)
	}
	return c
}

// each visits the elements of the array that the method returns.
func (s *script) each(method *builtin, target jni.Ref, visit func(jni.Ref) error) {
	if array := s.ref(method, target); array != 0 {
		s.err = s.env.each(array, func(_ int, element jni.Ref) error { return visit(element) })
	} else if s.err == nil {
		s.err = errNull
	}
}

// is reports whether ref, which is not null, is an instance of the class that declares the method.
func (s *script) is(ref jni.Ref, method *builtin) bool {
	owner := s.owner(method)
	return owner != 0 && s.env.IsInstanceOf(ref, owner)
}

// owner returns a global reference to the class that declares the method.
func (s *script) owner(method *builtin) jni.Ref {
	if s.err != nil {
		return 0
	}
	found := method.find(s.env.Env)
	if found == nil {
		s.err = s.env.failure()
		return 0
	}
	return found.class
}
