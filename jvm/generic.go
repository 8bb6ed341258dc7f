package jvm

import (
	"reflect"

	"github.com/gojpy/gojpy/internal/java/jni"
)

var (
	fieldGenericType  = virtual("java/lang/reflect/Field", "getGenericType", "()Ljava/lang/reflect/Type;")
	genericParameters = virtual("java/lang/reflect/Executable", "getGenericParameterTypes", "()[Ljava/lang/reflect/Type;")
	typeArguments     = virtual("java/lang/reflect/ParameterizedType", "getActualTypeArguments", "()[Ljava/lang/reflect/Type;")
	rawType           = virtual("java/lang/reflect/ParameterizedType", "getRawType", "()Ljava/lang/reflect/Type;")
	upperBounds       = virtual("java/lang/reflect/WildcardType", "getUpperBounds", "()[Ljava/lang/reflect/Type;")
)

// typed is a Go value that goes where Java has erased its class, which is nil for Object.
type typed struct {
	value any
	class *class
}

var typedType = reflect.TypeFor[typed]()

func (c *class) argument(i int) *class {
	if i < len(c.arguments) {
		return c.arguments[i]
	}
	return nil
}

func (c *class) with(arguments []*class) *class {
	return &class{ref: c.ref, name: c.name, kind: c.kind, shape: c.shape, arguments: arguments}
}

// declared adds to a class the arguments of a java.lang.reflect.Type. If they cannot be loaded it stays raw,
// which is all that the JVM needs.
func (e env) declared(raw *class, generic jni.Ref) *class {
	s := script{env: e}
	if generic == 0 || !s.is(generic, typeArguments) {
		return raw
	}
	var arguments []*class
	s.each(typeArguments, generic, func(argument jni.Ref) error {
		c, err := e.typeArgument(argument)
		arguments = append(arguments, c)
		return err
	})
	if s.err != nil {
		return raw
	}
	return raw.with(arguments)
}

// typeArgument returns nil for a type variable.
func (e env) typeArgument(generic jni.Ref) (c *class, err error) {
	s := script{env: e}
	switch {
	case s.is(generic, className):
		return e.class(generic)
	case s.is(generic, rawType):
		if c = s.class(rawType, generic); c != nil {
			c = e.declared(c, generic)
		}
	case s.is(generic, upperBounds):
		s.each(upperBounds, generic, func(bound jni.Ref) error {
			c, err = e.typeArgument(bound)
			return err
		})
	}
	return c, s.err
}
