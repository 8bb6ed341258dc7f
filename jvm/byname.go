package jvm

import (
	"context"
	"errors"
	"fmt"
	"reflect"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// Target is what a member is looked up in: the name of a class, or an object.
type Target interface{ string | *Object }

// Call calls a public method of an object, or a static one of a class, and converts its result to T.
// The arguments choose the overload, as the package describes. For a void method T is any. [Start] must have been called.
func Call[T any, On Target](target On, name string, args ...any) (T, error) {
	return CallContext[T](context.Background(), target, name, args...)
}

// CallContext is [Call], and interrupts Java when ctx ends, as [VM.FrameContext] does.
func CallContext[T any, On Target](ctx context.Context, target On, name string, args ...any) (result T, err error) {
	err = onTarget(ctx, target, name, func(e env, c *class, object *Object) error {
		return e.callByName(c, object, name, args, reflect.ValueOf(&result).Elem())
	})
	return result, err
}

// New calls a public constructor, which the arguments choose. It is [Call] with the name "new".
func New(class string, args ...any) (*Object, error) { return Call[*Object](class, newName, args...) }

// Get reads a public field of an object, or a static one of a class, such as an enum constant.
func Get[T any, On Target](target On, name string) (result T, err error) {
	err = onField(target, name, func(e env, holder jni.Ref, f field) error {
		var value T
		bits, kind, err := e.get(holder, f)
		if err == nil {
			err = (&decoder{env: e}).value(kind, bits, reflect.ValueOf(&value).Elem())
		}
		if err == nil {
			result = value
		}
		return err
	})
	return result, err
}

// Set writes a field that [Get] reads, unless it is final.
func Set[On Target](target On, name string, value any) error {
	return onField(target, name, func(e env, holder jni.Ref, f field) error {
		_, _, err := setter(typed{value: value})(e, holder, f)
		return err
	})
}

// onTarget gives use the class of a Target, and the object if it is one. An error names the member.
func onTarget(ctx context.Context, target any, member string, use func(env, *class, *Object) error) error {
	owner, isClass := target.(string)
	err := admitted(ctx, func(e env) error {
		object, _ := target.(*Object)
		a, err := e.actual(object)
		if isClass {
			a.class, err = e.findClass(owner)
		}
		switch {
		case err != nil:
			return err
		case a.class == nil:
			return errNull
		}
		owner = a.class.name
		return use(e, a.class, object)
	})
	if err == nil {
		return nil
	}
	if owner != "" && member != "" {
		owner += "."
	}
	return &callError{owner + member, err}
}

func (e env) callByName(c *class, object *Object, name string, args []any, result reflect.Value) error {
	candidates, err := e.candidates(c, name)
	if err != nil {
		return err
	}
	actuals := make([]actual, len(args))
	for i, arg := range args {
		if actuals[i], err = e.actual(arg); err != nil {
			return fmt.Errorf("argument %d: %w", i+1, err)
		}
	}
	on := noReceiver
	if object != nil {
		on = boundReceiver
	}
	chosen, err := e.choose(candidates, actuals, on)
	if err == nil {
		err = e.checkResult(chosen.Method, result.Type())
	}
	if err != nil {
		return err
	}
	return chosen.call(e, object, args, result)
}

var (
	classField        = virtual("java/lang/Class", "getField", "(Ljava/lang/String;)Ljava/lang/reflect/Field;")
	classPublicFields = virtual("java/lang/Class", "getFields", "()[Ljava/lang/reflect/Field;")
)

func onField(target any, name string, use func(e env, holder jni.Ref, f field) error) error {
	return onTarget(context.Background(), target, name, func(e env, c *class, object *Object) error {
		text, err := e.made(e.NewString(name))
		if err != nil {
			return err
		}
		reflected := e.attempt(classField, c.ref, jni.Value(text))
		if reflected == 0 {
			return e.noSuchMember(c, "field", name, classPublicFields)
		}
		f, err := e.reflectedField(reflected)
		if err != nil {
			return err
		}
		f.typ = e.declared(f.typ, e.attempt(fieldGenericType, reflected))
		holder := c.ref
		if f.modifiers&staticModifier == 0 {
			if object == nil {
				return errors.New("the field is not static, so it needs an object")
			}
			if holder, err = e.reference(object.Value()); err != nil {
				return err
			}
		}
		return use(e, holder, f)
	})
}
