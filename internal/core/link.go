// Package core joins the JVM and CPython. It holds the natives behind org.jpy and the built-in
// module behind jpy; package bridge is its public face.
//
// Code that has a scope holds the GIL and follows package cpy's convention: a zero Ptr or false
// means that a Python exception is pending. A Java exception is turned into one at once.
package core

/*
#cgo CFLAGS: -O3 -fexceptions -I${SRCDIR}/../python/cpy -I${SRCDIR}/../java/jni
#include <stdlib.h>
#include "core.h"
*/
import "C"

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// routine is a Java method that the bridge itself calls.
type routine struct {
	how    jni.How
	result byte
	class  jni.Ref
	id     jni.Method
}

// java holds what link has looked up. It is written once, before linked is set.
var java struct {
	runtimeException, outOfMemory, stackOverflow jni.Ref

	byID, className, find, describe, classify, members, functionShape routine
	newHandle, newFunction, callBack, describeError, pin, window      routine
	beginRun, endRun, configureRun, heapUsed, heapLimit, nameWorker   routine
	scan, property, arguments, shutDown, isShutDown                   routine
	valueOf                                                           [len(jni.Primitives)]routine

	version       string
	explicitGCOff bool
}

// linked is set while the JVM runs with the natives bound.
var linked atomic.Bool

// linker keeps the first failure, so that link can go straight through.
type linker struct {
	env jni.Env
	err error
}

func (l *linker) check(found bool, what string) bool {
	if !found && l.err == nil {
		l.err = fmt.Errorf("bridge: cannot find %s in the JVM: %w", what, takeError(l.env))
	}
	return l.err == nil
}

func (l *linker) class(name string) jni.Ref {
	if l.err != nil {
		return 0
	}
	local := l.env.FindClass(name)
	if !l.check(local != 0, name) {
		return 0
	}
	defer l.env.DeleteLocalRef(local)
	return l.env.NewGlobalRef(local)
}

func (l *linker) routine(class jni.Ref, name, signature string) routine {
	r := routine{how: jni.Static, class: class, result: resultOf(signature)}
	switch {
	case l.err != nil:
	case name == "<init>":
		r.how, r.id = jni.Constructor, l.env.MethodID(class, name, signature)
	default:
		r.id = l.env.StaticMethodID(class, name, signature)
	}
	l.check(r.id != 0, name+signature)
	return r
}

const (
	objectType = "Ljava/lang/Object;"
	stringType = "Ljava/lang/String;"
	bufferType = "Ljava/nio/ByteBuffer;"
)

// link binds the natives and looks up the Java half of the bridge.
func link(env jni.Env) error {
	l := linker{env: env}
	natives, types, member := l.class("org/jpy/Natives"), l.class("org/jpy/Types"), l.class("org/jpy/Member")
	run, protocols, system := l.class("org/jpy/Run"), l.class("org/jpy/Protocols"), l.class("java/lang/System")
	java.runtimeException = l.class("java/lang/RuntimeException")
	java.outOfMemory, java.stackOverflow = l.class("java/lang/OutOfMemoryError"), l.class("java/lang/StackOverflowError")
	java.byID = l.routine(types, "byId", "(I)Ljava/lang/Class;")
	java.className = l.routine(types, "name", "(I)"+stringType)
	java.find = l.routine(types, "find", "("+stringType+")I")
	java.describe = l.routine(types, "describe", "(I)[I")
	java.classify = l.routine(types, "classify", "("+objectType+"Z)J")
	java.members = l.routine(member, "list", "(I)["+objectType)
	java.functionShape = l.routine(member, "functionShape", "(I)I")
	java.newHandle = l.routine(l.class("org/jpy/PyObject"), "<init>", "(JI)V")
	java.newFunction = l.routine(l.class("org/jpy/PyProxyHandler"), "function", "(Lorg/jpy/PyObject;I)"+objectType)
	java.callBack = l.routine(natives, "callBack", "(Ljava/util/function/LongFunction;J)"+objectType)
	java.describeError = l.routine(l.class("org/jpy/Errors"), "describe", "(Ljava/lang/Throwable;Z)["+objectType)
	java.pin = l.routine(protocols, "pin", "("+bufferType+"JIZ)"+bufferType)
	java.window = l.routine(protocols, "window", "("+bufferType+")[I")
	java.beginRun, java.endRun = l.routine(run, "begin", "(IJJ)V"), l.routine(run, "end", "()V")
	java.configureRun, java.nameWorker = l.routine(run, "configure", "(ZI)V"), l.routine(run, "nameWorker", "()V")
	java.heapUsed, java.heapLimit = l.routine(run, "heapUsed", "()J"), l.routine(run, "heapLimit", "()J")
	java.scan = l.routine(l.class("org/jpy/Noticer"), "scan", "()V")
	java.property = l.routine(system, "getProperty", "("+stringType+")"+stringType)
	vm := l.class("jdk/internal/misc/VM")
	java.arguments, java.isShutDown = l.routine(vm, "getRuntimeArguments", "()["+stringType), l.routine(vm, "isShutdown", "()Z")
	java.shutDown = l.routine(l.class("java/lang/Shutdown"), "shutdown", "()V")
	l.scalars()
	countIn := l.routine(l.class("org/jpy/Stripe"), "countIn", "("+bufferType+")V")
	bound := l.routine(natives, "markBound", "()V")
	if l.err != nil {
		return l.err
	}
	l.check(env.RegisterNatives(natives, []jni.Native{
		{Name: "invoke", Signature: "(J[" + objectType + ")" + objectType, Function: C.core_native(0)},
		{Name: "release", Signature: "(JI)V", Function: C.core_native(1)},
		{Name: "control", Signature: "(IJ" + objectType + ")" + objectType, Function: C.core_native(2)},
	}), "the natives of org.jpy")
	if l.err == nil {
		counters := env.NewDirectBuffer(unsafe.Pointer(stripes), int(unsafe.Sizeof(*stripes)))
		l.check(counters != 0 && countIn.do(env, jni.Value(counters)) && bound.do(env), "room for the counters")
	}
	return l.err
}

func (l *linker) scalars() {
	C.core.proxy_class = C.uintptr_t(l.class("java/lang/reflect/Proxy"))
	for i, name := range []string{"Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double", "String"} {
		class := l.class("java/lang/" + name)
		C.core.scalar_classes[i] = C.uintptr_t(class)
		if i < len(jni.Primitives) && l.err == nil {
			letter := jni.Primitives[i : i+1]
			java.valueOf[i] = l.routine(class, "valueOf", "("+letter+")Ljava/lang/"+name+";")
			C.core.scalar_fields[i] = C.uintptr_t(l.env.FieldID(class, "value", letter))
			l.check(C.core.scalar_fields[i] != 0, name+".value")
		}
	}
}

// later looks a method up on first use, which spares every start the loading of its class. It finds
// the class through Types, since FindClass may not see a jar that is off the class path.
type later struct {
	class, name, signature string
	found                  atomic.Pointer[routine]
}

// call leaves an exception pending in Java if it fails.
func (l *later) call(env jni.Env, args ...jni.Value) (jni.Value, bool) {
	r := l.found.Load()
	if r == nil {
		name := env.NewString(l.class)
		if name == 0 {
			return 0, false
		}
		id, ok := java.find.call(env, jni.Value(name))
		if env.DeleteLocalRef(name); !ok {
			return 0, false
		}
		c := loadClass(env, int32(id))
		if c == nil {
			return 0, false
		}
		r = &routine{jni.Static, resultOf(l.signature), c.ref, env.StaticMethodID(c.ref, l.name, l.signature)}
		if r.id == 0 {
			return 0, false
		}
		l.found.Store(r)
	}
	return r.call(env, args...)
}

func resultOf(signature string) byte { return signature[strings.IndexByte(signature, ')')+1] }

// call leaves an exception pending in Java if it fails.
func (r *routine) call(env jni.Env, args ...jni.Value) (jni.Value, bool) {
	value, threw := env.Call(r.how, r.result, r.class, r.id, args...)
	return value, !threw
}

func (r *routine) do(env jni.Env, args ...jni.Value) bool {
	_, ok := r.call(env, args...)
	return ok
}

// takeError turns the pending Java exception into a Go error.
func takeError(env jni.Env) error {
	thrown := env.TakeException()
	if thrown == 0 {
		return errors.New("the JVM gave no reason")
	}
	defer env.DeleteLocalRef(thrown)
	class := env.GetObjectClass(thrown)
	defer env.DeleteLocalRef(class)
	text, threw := env.Call(jni.Virtual, 'L', thrown, env.MethodID(class, "toString", "()"+stringType))
	if threw {
		env.DeleteLocalRef(env.TakeException())
		return errors.New("a Java exception that cannot be described")
	}
	defer env.DeleteLocalRef(text.Ref())
	return errors.New(env.String(text.Ref()))
}

// localRoom is how many local references one operation may hold.
const localRoom = 32

// inJava runs f in a local frame, from any goroutine. If f fails, the error is Java's exception.
func inJava(f func(jni.Env) bool) error {
	if !linked.Load() {
		return jni.ErrNotRunning
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	env := jni.Current()
	if env == 0 {
		return jni.ErrNotRunning
	}
	if !env.PushLocalFrame(localRoom) {
		return takeError(env)
	}
	defer env.PopLocalFrame(0)
	if !f(env) {
		return takeError(env)
	}
	return nil
}
