package jvm

import (
	"errors"
	"fmt"
	"sync"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// Method is a method or constructor that was looked up once. It is the fastest way to call Java.
type Method struct {
	how        jni.How
	id         jni.Method
	owner      *class
	name       string
	modifiers  int32
	parameters []*class // the receiver first, if there is one
	result     *class   // nil for a constructor
	kind       byte     // the descriptor letter of what a call returns
	// needsCaller is known only of a Method that was found by name.
	needsCaller bool
}

// Bits of java.lang.reflect.Modifier.
const (
	publicModifier    = 0x1
	privateModifier   = 0x2
	staticModifier    = 0x8
	finalModifier     = 0x10
	bridgeModifier    = 0x40
	transientModifier = 0x80
	varargsModifier   = 0x80
	nativeModifier    = 0x100
	abstractModifier  = 0x400
)

const constructorName = "<init>"

var (
	memberName       = virtual("java/lang/reflect/Member", "getName", "()Ljava/lang/String;")
	memberModifiers  = virtual("java/lang/reflect/Member", "getModifiers", "()I")
	memberOwner      = virtual("java/lang/reflect/Member", "getDeclaringClass", "()Ljava/lang/Class;")
	methodParameters = virtual("java/lang/reflect/Executable", "getParameterTypes", "()[Ljava/lang/Class;")
	methodResult     = virtual("java/lang/reflect/Method", "getReturnType", "()Ljava/lang/Class;")
)

// methods maps IDs to Methods. An ID stays valid because its Method keeps the class loaded.
var methods sync.Map

// Method looks up a static method, an instance method or, by the name "<init>", a constructor.
func (vm *VM) Method(class, name, signature string) (method *Method, err error) {
	err = openFrame(func(f *Frame) error {
		method, err = f.env().anyMethod(class, name, signature)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("jvm: %s.%s%s: %w", class, name, signature, err)
	}
	return method, nil
}

func (e env) anyMethod(class, name, signature string) (*Method, error) {
	ref, err := e.classRef(class)
	if err != nil {
		return nil, err
	}
	if name == constructorName {
		return e.method(jni.Constructor, ref, name, signature)
	}
	method, err := e.method(jni.Static, ref, name, signature)
	if thrown, ok := errors.AsType[*Exception](err); ok && thrown.Class == "java.lang.NoSuchMethodError" {
		return e.method(jni.Virtual, ref, name, signature)
	}
	return method, err
}

func (e env) method(how jni.How, class jni.Ref, name, signature string) (*Method, error) {
	if _, _, err := parseSignature(signature); err != nil {
		return nil, err
	}
	if how != jni.Constructor && (name == constructorName || name == "<clinit>") {
		return nil, errors.New("an initialiser cannot be called as a method")
	}
	id := methodID(e.Env, how, class, name, signature)
	if id == 0 {
		return nil, e.failure()
	}
	if method := knownMethod(id); method != nil {
		return method, nil
	}
	reflected, err := e.made(e.ToReflectedMethod(class, id, how == jni.Static))
	if err != nil {
		return nil, err
	}
	return e.reflectedMethod(reflected)
}

func knownMethod(id jni.Method) *Method {
	found, _ := methods.Load(id)
	method, _ := found.(*Method)
	return method
}

// reflectedMethod describes a java.lang.reflect.Method or Constructor.
func (e env) reflectedMethod(reflected jni.Ref) (*Method, error) {
	id := e.FromReflectedMethod(reflected)
	if id == 0 {
		return nil, e.failure()
	}
	if method := knownMethod(id); method != nil {
		return method, nil
	}
	m := &Method{id: id, how: jni.Constructor, name: constructorName, kind: 'L'}
	if err := e.discarding(func() error { return e.describeMethod(m, reflected) }); err != nil {
		return nil, err
	}
	methods.Store(id, m)
	return m, nil
}

func (e env) describeMethod(m *Method, reflected jni.Ref) error {
	s := script{env: e}
	m.owner = s.class(memberOwner, reflected)
	m.modifiers = int32(s.call(memberModifiers, reflected))
	if s.is(reflected, methodResult) {
		m.how, m.name, m.result = jni.Static, s.text(memberName, reflected), s.class(methodResult, reflected)
		if m.modifiers&staticModifier == 0 {
			m.how, m.parameters = jni.Virtual, []*class{m.owner}
		}
	}
	s.each(methodParameters, reflected, func(ref jni.Ref) error {
		parameter, err := e.class(ref)
		m.parameters = append(m.parameters, parameter)
		return err
	})
	if m.result != nil {
		m.kind = m.result.kind
	}
	return s.err
}

// Call calls the method. For an instance method the first argument is the receiver.
//
// When each primitive has exactly its parameter's type, and there are at most six arguments besides the
// receiver, a call crosses into C once and allocates nothing but an Object for its result. The first time
// that an Object is passed as a given type costs a check.
func (m *Method) Call(args ...Value) (Value, error) {
	var room [jni.InlineArgs + 1]jni.Value
	if len(args) != len(m.parameters) || len(args) > len(room) {
		return m.callChecking(args)
	}
	objects := false
	for i := range args {
		arg, parameter := &args[i], m.parameters[i]
		switch {
		case arg.kind == parameter.kind:
			room[i] = arg.bits
		case arg.object != nil && arg.object.checked.Load() == parameter:
			room[i], objects = jni.Value(arg.object.ref), true
		default:
			return m.callChecking(args)
		}
	}
	if objects {
		return m.callHolding(args, room[:len(args)])
	}
	return m.callChecked(room[:len(args)])
}

// callHolding keeps the arguments' references valid through the call.
func (m *Method) callHolding(args []Value, raw []jni.Value) (Value, error) {
	held := 0
	defer func() {
		for _, arg := range args[:held] {
			if arg.object != nil {
				arg.object.release()
			}
		}
	}()
	for ; held < len(args); held++ {
		if object := args[held].object; object != nil {
			if err := object.acquire(); err != nil {
				return Value{}, m.failed(err)
			}
		}
	}
	return m.callChecked(raw)
}

func (m *Method) callChecked(raw []jni.Value) (Value, error) {
	target, raw := m.split(raw)
	bits, thrown, err := jni.CallAnywhere(m.how, m.kind, target, m.id, raw...)
	switch {
	case err != nil:
		return Value{}, m.failed(err)
	case thrown != 0:
		return Value{}, m.failed(adoptException(thrown))
	case isReference(m.kind):
		return result(own(bits.Ref())), nil
	case m.kind == 'V':
		return Value{}, nil
	}
	return Value{kind: m.kind, bits: bits}, nil
}

// split separates what JNI calls the method on from what it passes.
func (m *Method) split(raw []jni.Value) (target jni.Ref, args []jni.Value) {
	if m.how == jni.Virtual {
		return raw[0].Ref(), raw[1:]
	}
	return m.owner.ref, raw
}

func (m *Method) callChecking(args []Value) (Value, error) {
	list := make([]any, len(args))
	for i, arg := range args {
		list[i] = arg
	}
	return theVM.keep(func(f *Frame) (Value, error) {
		value, err := f.step(func(e env) (jni.Value, byte, error) { return e.invoke(m, list) })
		if err != nil {
			return Value{}, m.failed(err)
		}
		return value, nil
	})
}

func (m *Method) failed(err error) error { return &callError{m.owner.name + "." + m.name, err} }

// invoke converts the arguments, of which the first is any receiver, and calls the method.
func (e env) invoke(m *Method, args []any) (jni.Value, byte, error) {
	receivers := m.receivers()
	if len(args) != len(m.parameters) {
		if len(args) < receivers {
			return 0, 0, errors.New("the first argument must be the receiver")
		}
		return 0, 0, fmt.Errorf("it takes %d arguments, not %d", len(m.parameters)-receivers, len(args)-receivers)
	}
	if len(args) > frameCapacity/2 && !e.EnsureLocalCapacity(frameCapacity+len(args)) {
		return 0, 0, e.failure()
	}
	raw := make([]jni.Value, len(args))
	for i, arg := range args {
		var err error
		raw[i], err = e.encode(arg, m.parameters[i])
		switch {
		case i < receivers && err != nil:
			return 0, 0, fmt.Errorf("receiver: %w", err)
		case i < receivers && raw[i] == 0:
			return 0, 0, errNull
		case err != nil:
			return 0, 0, fmt.Errorf("argument %d: %w", i+1-receivers, err)
		}
	}
	target, raw := m.split(raw)
	bits, threw := e.Call(m.how, m.kind, target, m.id, raw...)
	if threw {
		return 0, 0, e.failure()
	}
	return bits, m.kind, nil
}

// receivers returns how many of the parameters are the receiver.
func (m *Method) receivers() int {
	if m.how == jni.Virtual {
		return 1
	}
	return 0
}
