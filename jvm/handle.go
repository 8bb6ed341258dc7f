package jvm

// #include "glue.h"
import "C"

import (
	"sync"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// Java refers to a Go value by a number, which a handler or a GoException holds. A Cleaner forgets the number
// once that holder has been collected.
var (
	handles    sync.Map
	lastHandle atomic.Int64
)

// support is the Java side of handles.
type support struct {
	handler, exception     jni.Ref
	handlerID, exceptionID jni.Field
	newException           jni.Method
	cleaner                jni.Ref
}

var theSupport atomic.Pointer[support]

var (
	urlToString     = virtual("java/net/URL", "toString", "()Ljava/lang/String;")
	newClassLoader  = constructor("java/net/URLClassLoader", "([Ljava/net/URL;)V")
	newCleaner      = static("java/lang/ref/Cleaner", "create", "()Ljava/lang/ref/Cleaner;")
	cleanerRegister = virtual("java/lang/ref/Cleaner", "register", "(Ljava/lang/Object;Ljava/lang/Runnable;)Ljava/lang/ref/Cleaner$Cleanable;")
)

var defining sync.Mutex

// support defines the classes on first use, in a loader of their own in case the process has two copies of
// this package.
func (e env) support() (*support, error) {
	if sup := theSupport.Load(); sup != nil {
		return sup, nil
	}
	defining.Lock()
	defer defining.Unlock()
	if sup := theSupport.Load(); sup != nil {
		return sup, nil
	}
	sup := &support{}
	if err := e.discarding(func() error { return e.defineSupport(sup) }); err != nil {
		return nil, err
	}
	theSupport.Store(sup)
	return sup, nil
}

func (e env) defineSupport(sup *support) error {
	s := script{env: e}
	url := s.owner(urlToString)
	if s.err != nil {
		return s.err
	}
	noURLs, err := e.made(e.NewObjectArray(url, 0))
	if err != nil {
		return err
	}
	loader, cleaner := s.ref(newClassLoader, 0, jni.Value(noURLs)), s.ref(newCleaner, 0)
	if s.err != nil {
		return s.err
	}
	if sup.handler, sup.handlerID, err = e.defineHolder(handlerName, loader, handlerClass()); err != nil {
		return err
	}
	if sup.exception, sup.exceptionID, err = e.defineHolder(exceptionName, loader, exceptionClass()); err != nil {
		return err
	}
	if sup.newException = e.MethodID(sup.exception, constructorName, exceptionSignature); sup.newException == 0 {
		return e.failure()
	}
	if !e.RegisterNatives(sup.handler, []jni.Native{
		{Name: "invoke", Signature: invokeSignature, Function: C.gojvm_invoke_entry()},
		{Name: "run", Signature: "()V", Function: C.gojvm_release_entry()},
	}) {
		return e.failure()
	}
	sup.cleaner, err = e.made(e.NewGlobalRef(cleaner))
	return err
}

func (e env) defineHolder(name string, loader jni.Ref, file []byte) (jni.Ref, jni.Field, error) {
	class, err := e.made(e.DefineClass(name, loader, file))
	if err != nil {
		return 0, 0, err
	}
	id := e.FieldID(class, handleField, "J")
	if id == 0 {
		return 0, 0, e.failure()
	}
	class, err = e.made(e.NewGlobalRef(class))
	return class, id, err
}

// lend keeps value for as long as holder lives.
func (e env) lend(sup *support, value any, holder jni.Ref, id jni.Field) error {
	// A second handler is the Cleaner's action, which must not refer to the holder.
	action, err := e.made(e.AllocObject(sup.handler))
	if err != nil {
		return err
	}
	handle := lastHandle.Add(1)
	e.SetField('J', holder, id, jni.Value(handle))
	e.SetField('J', action, sup.handlerID, jni.Value(handle))
	s := script{env: e}
	if s.call(cleanerRegister, sup.cleaner, jni.Value(holder), jni.Value(action)); s.err == nil {
		handles.Store(handle, value)
	}
	return s.err
}

// gojvmRelease cannot panic: the support classes were loaded to make the action.
//
//export gojvmRelease
func gojvmRelease(raw, action C.uintptr_t) {
	handles.Delete(int64(jni.Env(raw).GetField('J', jni.Ref(action), theSupport.Load().handlerID)))
}

func (e env) lent(holder jni.Ref, id jni.Field) any {
	value, _ := handles.Load(int64(e.GetField('J', holder, id)))
	return value
}

func (e env) newHandler(i implementation) (jni.Ref, error) {
	sup, err := e.support()
	if err != nil {
		return 0, err
	}
	handler, err := e.made(e.AllocObject(sup.handler))
	if err != nil {
		return 0, err
	}
	return handler, e.lend(sup, i, handler, sup.handlerID)
}

func (e env) handled(handler jni.Ref) any { return e.lent(handler, theSupport.Load().handlerID) }

func (e env) newGoException(goErr error, cause jni.Ref) (jni.Ref, error) {
	sup, err := e.support()
	if err != nil {
		return 0, err
	}
	message, err := e.made(e.NewString(goErr.Error()))
	if err != nil {
		return 0, err
	}
	thrown, threw := e.Call(jni.Constructor, 'L', sup.exception, sup.newException, jni.Value(message), jni.Value(cause))
	if threw {
		return 0, e.failure()
	}
	return thrown.Ref(), e.lend(sup, goErr, thrown.Ref(), sup.exceptionID)
}

// goError returns the error that a Throwable was made from, if any.
func (e env) goError(thrown jni.Ref) error {
	sup := theSupport.Load()
	if sup == nil || !e.IsInstanceOf(thrown, sup.exception) {
		return nil
	}
	err, _ := e.lent(thrown, sup.exceptionID).(error)
	return err
}
