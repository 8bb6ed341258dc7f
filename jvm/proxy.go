package jvm

// #include "glue.h"
import "C"

import (
	"errors"
	"fmt"
	"reflect"
	"unicode"
	"unicode/utf8"

	"github.com/gojpy/gojpy/internal/java/jni"
)

var (
	classMethods = virtual("java/lang/Class", "getMethods", "()[Ljava/lang/reflect/Method;")
	newProxy     = static("java/lang/reflect/Proxy", "newProxyInstance",
		"(Ljava/lang/ClassLoader;[Ljava/lang/Class;Ljava/lang/reflect/InvocationHandler;)Ljava/lang/Object;")
	invokeDefault = static("java/lang/reflect/InvocationHandler", "invokeDefault",
		"(Ljava/lang/Object;Ljava/lang/reflect/Method;[Ljava/lang/Object;)Ljava/lang/Object;")
)

// Implement returns a Java object that implements an interface by calling Go.
//
// For a functional interface, value may be a function. Otherwise it needs a method for each abstract one,
// named with a capital: HasNext for hasNext. It may override default methods, and a variadic method serves
// overloads. Arguments, results, errors and panics are treated as by Bind. The object equals only itself,
// and toString uses value's String method if it has one.
//
// Go keeps value until Java has collected the object, so a value that holds its own Object must Close it.
func (vm *VM) Implement(class string, value any) (*Object, error) {
	proxy, err := vm.keep(func(f *Frame) (Value, error) {
		return f.step(func(e env) (jni.Value, byte, error) {
			c, err := e.findClass(class)
			if err != nil {
				return 0, 0, err
			}
			ref, err := e.implement(c, reflect.ValueOf(value))
			return jni.Value(ref), 'L', err
		})
	})
	if err != nil {
		return nil, fmt.Errorf("jvm: implementing %s with %T: %w", class, value, err)
	}
	return proxy.object, nil
}

// implementation is the Go side of a proxy.
type implementation struct {
	value reflect.Value
}

// function returns the Go function that serves a method of the interface.
func (i implementation) function(m *Method) (reflect.Value, error) {
	first, width := utf8.DecodeRuneInString(m.name)
	name := string(unicode.ToUpper(first)) + m.name[width:]
	function := i.value.MethodByName(name)
	if !function.IsValid() && i.value.Kind() == reflect.Func && m.modifiers&abstractModifier != 0 {
		function = i.value
	}
	if !function.IsValid() {
		return function, fmt.Errorf("%s has no method %s", i.value.Type(), name)
	}
	return function, checkShape(function.Type(), m, len(m.parameters)-1)
}

// isObjectMethod reports whether a proxy receives the method as Object's, whichever interface declares it.
func isObjectMethod(m *Method) bool {
	if len(m.parameters) == 2 {
		return m.name == "equals" && m.parameters[1].name == "java.lang.Object"
	}
	return len(m.parameters) == 1 && (m.name == "hashCode" || m.name == "toString")
}

func (e env) checkImplementation(c *class, i implementation) error {
	s := script{env: e}
	switch {
	case !i.value.IsValid() || i.value.Kind() == reflect.Func && i.value.IsNil():
		return errors.New("the value is nil")
	case !s.call(classIsInterface, c.ref).Bool() && s.err == nil:
		return errors.New("that class is not an interface")
	}
	abstract := map[string]bool{}
	var unserved error
	s.each(classMethods, c.ref, func(reflected jni.Ref) error {
		m, err := e.reflectedMethod(reflected)
		if err == nil && m.modifiers&abstractModifier != 0 && !isObjectMethod(m) {
			abstract[m.name] = true
			if unserved == nil {
				_, unserved = i.function(m)
			}
		}
		return err
	})
	if s.err != nil {
		return s.err
	}
	if i.value.Kind() == reflect.Func && i.value.NumMethod() == 0 && len(abstract) != 1 {
		return fmt.Errorf("%s is not a functional interface (pass a value with methods to Implement)", c.name)
	}
	return unserved
}

func (e env) implement(c *class, value reflect.Value) (jni.Ref, error) {
	if value.CanAddr() {
		value = reflect.ValueOf(value.Interface()) // the variable that held it may change
	}
	i := implementation{value}
	if err := e.checkImplementation(c, i); err != nil {
		return 0, err
	}
	handler, err := e.newHandler(i)
	if err != nil {
		return 0, err
	}
	interfaces := e.NewObjectArray(e.GetObjectClass(c.ref), 1)
	if interfaces == 0 || !e.SetElement(interfaces, 0, c.ref) {
		return 0, e.failure()
	}
	s := script{env: e}
	proxy := s.ref(newProxy, 0, s.call(classLoader, c.ref), jni.Value(interfaces), jni.Value(handler))
	return proxy, s.err
}

//export gojvmInvoke
func gojvmInvoke(raw, handler, proxy, method, args C.uintptr_t) C.uintptr_t {
	return C.uintptr_t(serve(jni.Env(raw), func(e env) (jni.Value, error) {
		i, ok := e.handled(jni.Ref(handler)).(implementation)
		if !ok || method == 0 {
			return 0, errors.New("jvm: the handler was not called by its proxy")
		}
		ref, err := e.dispatch(i, jni.Ref(proxy), jni.Ref(method), jni.Ref(args))
		return jni.Value(ref), err
	}))
}

func (e env) dispatch(i implementation, proxy, reflected, array jni.Ref) (jni.Ref, error) {
	m, err := e.reflectedMethod(reflected)
	if err != nil {
		return 0, err
	}
	var args []argument
	if array != 0 {
		args = make([]argument, e.ArrayLength(array))
	}
	if len(args) != len(m.parameters)-1 {
		return 0, fmt.Errorf("jvm: %s.%s was passed %d arguments", m.owner.name, m.name, len(args))
	}
	if len(args) > frameCapacity/2 && !e.EnsureLocalCapacity(4*frameCapacity+len(args)) {
		return 0, e.failure()
	}
	for n := range args {
		element, _ := e.GetElement(array, n) // in bounds
		args[n] = argument{'L', jni.Value(element)}
	}
	if isObjectMethod(m) {
		return e.objectMethod(i, m, proxy, args)
	}

	function, err := i.function(m)
	if err != nil {
		// Only a default method can be missing. What it throws goes on as it is.
		s := script{env: e}
		ref := s.ref(invokeDefault, 0, jni.Value(proxy), jni.Value(reflected), jni.Value(array))
		return ref, s.err
	}
	bits, err := e.callGo(function, m, args)
	if err != nil || m.kind == 'V' || isReference(m.kind) {
		return bits.Ref(), err
	}
	return e.box(m.kind, bits)
}

func (e env) objectMethod(i implementation, m *Method, proxy jni.Ref, args []argument) (jni.Ref, error) {
	switch m.name {
	case "equals":
		return e.box('Z', jni.Bool(e.IsSameObject(proxy, args[0].bits.Ref())))
	case "hashCode":
		s := script{env: e}
		hash := s.call(identityHashCode, 0, jni.Value(proxy))
		if s.err != nil {
			return 0, s.err
		}
		return e.box('I', hash)
	}
	text := "Go " + i.value.Type().String()
	if stringer, ok := reflect.TypeAssert[fmt.Stringer](i.value); ok {
		text = stringer.String()
	}
	return e.made(e.NewString(text))
}
