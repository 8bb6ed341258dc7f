package jvm

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/gojpy/gojpy/internal/java/jni"
)

var contextType = reflect.TypeFor[context.Context]()

// BindStruct fills the function fields of a struct, which it is given a pointer to, with public methods of a class
// or an object. Names, overloads and the types of parameters and results are all checked here, once. The error
// lists every field that is wrong, and the struct is then left as it was.
//
// An exported field stands for the method of its name, in any letter case, and New for a constructor. A tag such
// as `java:"valueOf"` or `java:"append(char)"` names another, and `java:"-"` skips the field.
//
// A function returns an error last, and before that the result, if it wants it. It may take a context.Context first,
// which works as in [VM.FrameContext]. If target is a class, an instance method then takes its receiver, as an *Object.
// If target is an object, the functions use it and work until it is closed.
//
// What an *Object or an interface holds is known only in the call. So such a parameter chooses an overload only
// if that takes any Object, or has no rival.
func BindStruct[On Target](target On, functions any) error {
	pointer := reflect.ValueOf(functions)
	if pointer.Kind() != reflect.Pointer || pointer.Elem().Kind() != reflect.Struct {
		return fmt.Errorf("jvm: BindStruct needs a pointer to a struct, not %T", functions)
	}
	return onTarget(context.Background(), target, "", func(e env, c *class, object *Object) error {
		filled := reflect.New(pointer.Type().Elem()).Elem()
		filled.Set(pointer.Elem())
		var failures []error
		for f, value := range filled.Fields() {
			if !f.IsExported() || f.Tag.Get("java") == "-" {
				continue
			}
			b := &binding{object: object}
			if err := e.discarding(func() error { return b.prepare(e, c, f) }); err != nil {
				failures = append(failures, fmt.Errorf("field %s: %w", f.Name, err))
				continue
			}
			value.Set(reflect.MakeFunc(f.Type, b.run))
		}
		if len(failures) == 0 {
			pointer.Elem().Set(filled)
		}
		return errors.Join(failures...)
	})
}

// A binding is the method behind one function field.
type binding struct {
	*choice
	object                      *Object
	result                      reflect.Type // nil if none is wanted
	takesContext, takesReceiver bool
	primitive                   bool // nothing needs a frame
}

func (b *binding) prepare(e env, c *class, f reflect.StructField) error {
	t := f.Type
	if t.Kind() != reflect.Func {
		return errors.New(`it is no function (skip it with the tag java:"-")`)
	}
	values, fails := results(t)
	if !fails || values > 1 {
		return errors.New("it must return an error, or a value and an error")
	}
	var args []actual
	for i := range t.NumIn() {
		switch {
		case i == 0 && t.In(i) == contextType:
			b.takesContext = true
		case !isConvertible(t.In(i), map[reflect.Type]bool{}):
			return fmt.Errorf("a Go %s cannot be converted to Java", t.In(i))
		default:
			args = append(args, actual{goType: t.In(i)})
		}
	}
	name, err := e.methodFor(c, f)
	if err != nil {
		return err
	}
	candidates, err := e.candidates(c, name)
	if err != nil {
		return err
	}
	on := firstArgument
	if b.object != nil {
		on = boundReceiver
	}
	if b.choice, err = e.choose(candidates, args, on); err != nil {
		return err
	}
	b.takesReceiver = on == firstArgument && b.how == jni.Virtual
	if values == 1 {
		if b.result = t.Out(0); b.kind == 'V' {
			return fmt.Errorf("%s is void, so the function must return only an error", b.heading())
		}
		if err := e.checkResult(b.Method, b.result); err != nil {
			return err
		}
	}
	b.primitive = !b.takesContext && !b.gathers && !isReference(b.kind) && (values == 0 || naturalKind(b.result) != 0)
	for i, formal := range b.formals() {
		b.primitive = b.primitive && !isReference(formal.kind) && naturalKind(args[len(args)-len(b.formals())+i].goType) != 0
	}
	return nil
}

func (e env) methodFor(c *class, f reflect.StructField) (string, error) {
	if tag := f.Tag.Get("java"); tag != "" {
		return tag, nil
	}
	name := javaStyle(f.Name)
	names, err := e.memberNames(c, classMethods)
	if i := match(names, name, func(name string) string { return name }); i >= 0 {
		name = names[i]
	}
	return name, err
}

// isConvertible is false for a type with a part that no Java type can take.
func isConvertible(t reflect.Type, seen map[reflect.Type]bool) bool {
	if seen[t] || t == objectType || t == valueType || t == timeType || t == bigIntType {
		return true
	}
	seen[t] = true
	switch t.Kind() {
	case reflect.Pointer, reflect.Slice, reflect.Array:
		return isConvertible(t.Elem(), seen)
	case reflect.Map:
		return isConvertible(t.Key(), seen) && isConvertible(t.Elem(), seen)
	case reflect.Struct:
		list, err := members(t)
		for _, m := range list {
			if !isConvertible(t.FieldByIndex(m.index).Type, seen) {
				return false
			}
		}
		return err == nil
	case reflect.String, reflect.Interface, reflect.Func:
		return true
	default:
		return naturalKind(t) != 0
	}
}

var noError = reflect.Zero(errorType)

func (b *binding) run(in []reflect.Value) []reflect.Value {
	ctx, object := context.Background(), b.object
	if b.takesContext {
		if given, ok := reflect.TypeAssert[context.Context](in[0]); ok {
			ctx = given
		}
		in = in[1:]
	}
	if b.takesReceiver {
		object, _ = reflect.TypeAssert[*Object](in[0])
		in = in[1:]
	}
	var result reflect.Value
	if b.result != nil {
		result = reflect.New(b.result).Elem()
	}
	var err error
	if b.primitive {
		err = b.callPrimitive(object, in, result)
	} else {
		err = b.callConverting(ctx, object, in, result)
	}
	failure := noError
	if err != nil {
		failure = reflect.ValueOf(new(err)).Elem()
	}
	if b.result == nil {
		return []reflect.Value{failure}
	}
	return []reflect.Value{result, failure}
}

func (b *binding) callConverting(ctx context.Context, object *Object, in []reflect.Value, result reflect.Value) error {
	args := make([]any, len(in))
	for i, arg := range in {
		args[i] = arg.Interface()
	}
	if err := admitted(ctx, func(e env) error { return b.call(e, object, args, result) }); err != nil {
		return b.failed(err)
	}
	return nil
}

func (b *binding) callPrimitive(object *Object, in []reflect.Value, result reflect.Value) error {
	args := make([]Value, 0, jni.InlineArgs+1)
	if b.how == jni.Virtual {
		args = append(args, object.Value())
	}
	for i, formal := range b.formals() {
		bits, err := encodePrimitive(in[i], formal.kind)
		if err != nil {
			return b.failed(fmt.Errorf("argument %d: %w", i+1, err))
		}
		args = append(args, Value{kind: formal.kind, bits: bits})
	}
	value, err := b.Call(args...)
	if err != nil || b.result == nil {
		return err
	}
	if err := decodePrimitive(value.kind, value.bits, result); err != nil {
		result.SetZero()
		return b.failed(fmt.Errorf("result: %w", err))
	}
	return nil
}
