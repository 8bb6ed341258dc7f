package jvm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform/pull"
)

var (
	newList       = constructor("java/util/ArrayList", "()V")
	newSet        = constructor("java/util/LinkedHashSet", "()V")
	newMap        = constructor("java/util/LinkedHashMap", "()V")
	collectionAdd = virtual("java/util/Collection", "add", "(Ljava/lang/Object;)Z")
	mapPut        = virtual("java/util/Map", "put", "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;")
	mapSize       = virtual("java/util/Map", "size", "()I")
)

var (
	objectType = reflect.TypeFor[*Object]()
	valueType  = reflect.TypeFor[Value]()
)

var (
	errSameKey = errors.New("two keys of the map become the same")
	errTooLong = errors.New("the value is longer than Java allows")
)

// encoder converts Go values to Java.
type encoder struct {
	env
	path   []reflect.Value // the values being converted, outermost first
	object *class
}

// encode converts a Go value to a primitive or a new local reference.
func (e env) encode(value any, to *class) (jni.Value, error) {
	return (&encoder{env: e}).encode(reflect.ValueOf(value), to)
}

func (c *encoder) encode(from reflect.Value, to *class) (jni.Value, error) {
	if err := checkDepth(c.path, sameGoValue); err != nil {
		return 0, err
	}
	if from.Kind() == reflect.Interface {
		from = from.Elem()
	}
	c.path = append(c.path, from)
	defer func() { c.path = c.path[:len(c.path)-1] }()

	switch kind := from.Kind(); {
	case !from.IsValid(), (kind == reflect.Pointer || kind == reflect.Func) && from.IsNil():
		return c.java(Value{}, to)
	case from.Type() == objectType:
		object, _ := reflect.TypeAssert[*Object](from)
		return c.java(object.Value(), to)
	case from.Type() == valueType:
		value, _ := reflect.TypeAssert[Value](from)
		return c.java(value, to)
	case from.Type() == typedType:
		value, _ := reflect.TypeAssert[typed](from)
		c.byName = true
		return c.encode(reflect.ValueOf(value.value), cmp.Or(value.class, to))
	case kind == reflect.Pointer:
		return c.encode(from.Elem(), to)
	case from.Type() == bigIntType && (!isReference(to.kind) || to.boxes != 0):
		return c.smallInteger(from, to)
	case !isReference(to.kind):
		return encodePrimitive(from, to.kind)
	}
	ref, err := c.scoped(func() (jni.Ref, error) { return c.newObject(from, to) })
	return jni.Value(ref), err
}

func sameGoValue(a, b reflect.Value) bool {
	kind := a.Kind()
	return (kind == reflect.Pointer || kind == reflect.Map || kind == reflect.Slice) &&
		b.IsValid() && a.Type() == b.Type() && a.UnsafePointer() == b.UnsafePointer()
}

// java converts what already is a Java value.
func (c *encoder) java(value Value, to *class) (jni.Value, error) {
	if value.kind != 0 {
		return c.encode(goPrimitive(value.kind, value.bits), to)
	}
	ref, err := c.reference(value)
	switch {
	case err != nil:
		return 0, err
	case isReference(to.kind) && c.IsInstanceOf(ref, to.ref):
		if value.object != nil {
			value.object.checked.Store(to)
		}
		return jni.Value(ref), nil
	case ref == 0:
		return 0, mismatch("nil", "Java "+to.name)
	}
	defer c.DeleteLocalRef(ref)
	from, err := c.classOf(ref)
	if err != nil {
		return 0, err
	}
	if from.boxes == 0 || isReference(to.kind) {
		return 0, mismatch(from.name, to.name)
	}
	bits, err := c.unbox(from.boxes, ref)
	if err != nil {
		return 0, err
	}
	return encodePrimitive(goPrimitive(from.boxes, bits), to.kind)
}

// accepts reports whether the class that declares the method can be assigned to a class.
func (e env) accepts(to *class, method *builtin) bool {
	s := script{env: e}
	owner := s.owner(method)
	return owner != 0 && e.IsAssignableFrom(owner, to.ref)
}

func (c *encoder) newObject(from reflect.Value, to *class) (jni.Ref, error) {
	switch kind := from.Kind(); {
	case from.Type() == timeType:
		return c.time(from, to)
	case from.Type() == durationType && c.accepts(to, durationOfNanos) && (c.byName || !c.accepts(to, primitives['J'].box)):
		s := script{env: c.env}
		duration := s.ref(durationOfNanos, 0, jni.Value(from.Int()))
		return duration, s.err
	case from.Type() == bigIntType, isInteger(from.Type()) && isBigNumber(to):
		return c.bigNumber(from, to)
	case kind == reflect.String && to.isEnum:
		return c.constant(from.String(), to)
	case kind == reflect.String && to.name == classClass:
		return c.classRef(from.String())
	case pull.Item(from.Type()) != nil:
		return c.iterator(from, to)
	case naturalKind(from.Type()) != 0:
		letter := to.boxes
		if letter == 0 {
			letter = naturalKind(from.Type())
		}
		if c.accepts(to, primitives[letter].box) {
			bits, err := encodePrimitive(from, letter)
			if err != nil {
				return 0, err
			}
			return c.box(letter, bits)
		}
	case kind == reflect.String && c.accepts(to, stringValueOf):
		if from.Len() > math.MaxInt32 {
			return 0, errTooLong
		}
		return c.made(c.NewString(from.String()))
	case kind == reflect.Slice || kind == reflect.Array:
		return c.sequence(from, to)
	case kind == reflect.Map && c.accepts(to, newMap):
		return c.mapping(from, to)
	case kind == reflect.Struct:
		return c.structure(from, to)
	case kind == reflect.Func && to.shape == interfaceShape:
		return c.implement(to, from)
	}
	return 0, mismatch(from.Type().String(), to.name)
}

func (c *encoder) sequence(from reflect.Value, to *class) (jni.Ref, error) {
	switch {
	case from.Len() > math.MaxInt32:
		return 0, errTooLong
	case to.kind == '[' && isReference(to.element.kind):
		return c.objectArray(from, to.element)
	case to.kind == '[':
		return c.primitiveArray(from, to.element)
	case from.Type().Elem().Kind() == reflect.Uint8 && c.accepts(to, objectToString):
		return c.primitiveArray(from, &class{kind: 'B', name: "byte"})
	case c.accepts(to, newList):
		return c.collection(from, to, newList)
	case c.accepts(to, newSet):
		return c.collection(from, to, newSet)
	}
	return 0, mismatch(from.Type().String(), to.name)
}

func (c *encoder) primitiveArray(from reflect.Value, element *class) (jni.Ref, error) {
	if from.Kind() != reflect.Slice || !sameLayout(from.Type().Elem(), element.kind) {
		exact := reflect.MakeSlice(reflect.SliceOf(primitives[element.kind].goType), from.Len(), from.Len())
		for i := range from.Len() {
			bits, err := c.encode(from.Index(i), element)
			if err != nil {
				return 0, at(err, "[%d]", i)
			}
			exact.Index(i).Set(goPrimitive(element.kind, bits))
		}
		from = exact
	}
	array := c.NewArray(element.kind, from.Len())
	if array == 0 || !c.SetRegion(element.kind, array, 0, from.Len(), from.UnsafePointer()) {
		return 0, c.failure()
	}
	return array, nil
}

func (c *encoder) objectArray(from reflect.Value, element *class) (jni.Ref, error) {
	array, err := c.made(c.NewObjectArray(element.ref, from.Len()))
	for i := 0; err == nil && i < from.Len(); i++ {
		var item jni.Value
		if item, err = c.encode(from.Index(i), element); err == nil && !c.SetElement(array, i, item.Ref()) {
			err = c.failure()
		}
		c.DeleteLocalRef(item.Ref())
		err = at(err, "[%d]", i)
	}
	return array, err
}

// item converts a member of a container, to its declared type or, if that is nil, to Object.
func (c *encoder) item(s *script, from reflect.Value, declared *class) (item jni.Value) {
	if declared == nil && c.object == nil {
		if object := s.owner(objectToString); object != 0 {
			c.object, s.err = c.class(object)
		}
	}
	if s.err == nil {
		item, s.err = c.encode(from, cmp.Or(declared, c.object))
	}
	return item
}

func (c *encoder) collection(from reflect.Value, to *class, create *builtin) (jni.Ref, error) {
	s := script{env: c.env}
	collection := s.ref(create, 0)
	for i := 0; s.err == nil && i < from.Len(); i++ {
		item := c.item(&s, from.Index(i), to.argument(0))
		s.call(collectionAdd, collection, item)
		c.DeleteLocalRef(item.Ref())
		s.err = at(s.err, "[%d]", i)
	}
	return collection, s.err
}

func (c *encoder) mapping(from reflect.Value, to *class) (jni.Ref, error) {
	s := script{env: c.env}
	mapping := s.ref(newMap, 0)
	for entry := from.MapRange(); s.err == nil && entry.Next(); {
		if s.err = c.put(mapping, to, entry.Key(), entry.Value()); s.err != nil {
			return 0, at(s.err, "[%s]", keyText(entry.Key()))
		}
	}
	if size := s.call(mapSize, mapping); s.err == nil && int(int32(size)) != from.Len() {
		return 0, errSameKey
	}
	return mapping, s.err
}

func (c *encoder) put(mapping jni.Ref, to *class, key, value reflect.Value) error {
	return c.discarding(func() error {
		s := script{env: c.env}
		s.call(mapPut, mapping, c.item(&s, key, to.argument(0)), c.item(&s, value, to.argument(1)))
		return s.err
	})
}

// keyText shows a simple key. Printing any other might never end.
func keyText(key reflect.Value) string {
	if key.Kind() == reflect.Interface {
		key = key.Elem()
	}
	switch {
	case key.Kind() == reflect.String:
		return fmt.Sprintf("%q", key.String())
	case key.IsValid() && naturalKind(key.Type()) != 0:
		return fmt.Sprint(key)
	}
	return "…"
}
