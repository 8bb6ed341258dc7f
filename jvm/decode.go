package jvm

import (
	"fmt"
	"reflect"

	"github.com/gojpy/gojpy/internal/java/jni"
)

var (
	collectionToArray = virtual("java/util/Collection", "toArray", "()[Ljava/lang/Object;")
	mapEntrySet       = virtual("java/util/Map", "entrySet", "()Ljava/util/Set;")
	entryKey          = virtual("java/util/Map$Entry", "getKey", "()Ljava/lang/Object;")
	entryValue        = virtual("java/util/Map$Entry", "getValue", "()Ljava/lang/Object;")
)

// decoder converts Java values to Go.
type decoder struct {
	env
	path []jni.Ref // the objects being converted, outermost first
}

// value stores a value with the descriptor letter kind in to, which must be zero.
func (d *decoder) value(kind byte, bits jni.Value, to reflect.Value) error {
	switch {
	case isReference(kind):
		return d.decode(bits.Ref(), to)
	case to.Kind() != reflect.Pointer:
		return decodePrimitive(kind, bits, to)
	}
	box, err := d.box(kind, bits)
	if err != nil {
		return err
	}
	defer d.DeleteLocalRef(box)
	return d.decode(box, to)
}

// decode stores an object in to, which must be zero.
func (d *decoder) decode(ref jni.Ref, to reflect.Value) error {
	switch kind := to.Kind(); {
	case ref == 0 && (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map):
		return nil
	case ref == 0:
		return mismatch("null", to.Type().String())
	}
	whole := to
	for depth := 0; to.Kind() == reflect.Pointer && to.Type() != objectType; depth++ {
		if depth > maxDepth {
			return errTooDeep
		}
		to.Set(reflect.New(to.Type().Elem()))
		to = to.Elem()
	}
	if to.Type() == objectType {
		return d.keep(ref, to)
	}
	from, err := d.classOf(ref)
	if err != nil {
		return err
	}

	switch {
	case from.name == optionalClass && !isAny(to.Type()):
		return d.optional(ref, whole)
	case to.Type() == bigIntType, from.name == bigIntegerClass && naturalKind(to.Type()) != 0:
		return d.discarding(func() error { return d.bigInteger(ref, from, to) })
	case to.Type() == timeType:
		return d.discarding(func() error { return d.time(ref, from, to) })
	case to.Type() == durationType && from.name == durationClass:
		return d.duration(ref, to)
	case from.boxes != 0:
		bits, err := d.unbox(from.boxes, ref)
		if err != nil {
			return err
		}
		return decodePrimitive(from.boxes, bits, to)
	case isAny(to.Type()):
		return d.natural(ref, from, to)
	case from.shape == stringShape && to.Kind() == reflect.String:
		to.SetString(d.String(ref))
		return nil
	case to.Kind() == reflect.String:
		return d.discarding(func() error { return d.constant(ref, from, to) })
	}
	return d.inside(ref, func() error { return d.container(ref, from, to) })
}

// inside runs the work on an object's parts, unless they lie too deep.
func (d *decoder) inside(ref jni.Ref, work func() error) error {
	d.path = append(d.path, ref)
	defer func() { d.path = d.path[:len(d.path)-1] }()
	if err := checkDepth(d.path, d.IsSameObject); err != nil {
		return err
	}
	return d.discarding(work)
}

func (d *decoder) keep(ref jni.Ref, to reflect.Value) error {
	object, err := d.retain(ref)
	to.Set(reflect.ValueOf(object))
	return err
}

// natural picks the Go type for an object that is no box.
func (d *decoder) natural(ref jni.Ref, from *class, to reflect.Value) error {
	var chosen reflect.Type
	switch {
	case from.shape == stringShape:
		to.Set(reflect.ValueOf(d.String(ref)))
		return nil
	case from.shape == mapShape:
		var entries map[any]any
		err := d.decode(ref, reflect.ValueOf(&entries).Elem())
		to.Set(reflect.ValueOf(narrowKeys(entries)))
		return err
	case from.shape == collectionShape, from.kind == '[' && isReference(from.element.kind):
		chosen = reflect.TypeFor[[]any]()
	case from.kind == '[' && from.element.kind == 'B':
		chosen = reflect.TypeFor[[]byte]()
	case from.kind == '[':
		chosen = reflect.SliceOf(primitives[from.element.kind].goType)
	default:
		return d.keep(ref, to)
	}
	value := reflect.New(chosen).Elem()
	err := d.decode(ref, value)
	to.Set(value)
	return err
}

func narrowKeys(entries map[any]any) any {
	narrow := make(map[string]any, len(entries))
	for key, value := range entries {
		text, ok := key.(string)
		if !ok {
			return entries
		}
		narrow[text] = value
	}
	return narrow
}

func (d *decoder) container(ref jni.Ref, from *class, to reflect.Value) error {
	isSequence := to.Kind() == reflect.Slice || to.Kind() == reflect.Array
	switch {
	case isSequence && from.shape == collectionShape:
		s := script{env: d.env}
		array := s.ref(collectionToArray, ref)
		if s.err != nil {
			return s.err
		}
		if array == 0 {
			return errNull
		}
		return d.array(array, 'L', to)
	case isSequence && from.kind == '[':
		return d.array(ref, from.element.kind, to)
	case to.Kind() == reflect.Map && from.shape == mapShape:
		return d.mapping(ref, to)
	case to.Kind() == reflect.Struct:
		return d.structure(ref, from, to)
	}
	return mismatch(from.name, to.Type().String())
}

func (d *decoder) array(array jni.Ref, kind byte, to reflect.Value) error {
	length := d.ArrayLength(array)
	switch {
	case to.Kind() == reflect.Slice:
		to.Set(reflect.MakeSlice(to.Type(), length, length))
	case to.Len() != length:
		return mismatch(fmt.Sprintf("%d elements", length), to.Type().String())
	default:
		to = to.Slice(0, length)
	}
	if isReference(kind) {
		return d.each(array, func(i int, element jni.Ref) error { return at(d.decode(element, to.Index(i)), "[%d]", i) })
	}

	direct := sameLayout(to.Type().Elem(), kind)
	exact := to
	if !direct {
		exact = reflect.MakeSlice(reflect.SliceOf(primitives[kind].goType), length, length)
	}
	if !d.GetRegion(kind, array, 0, length, exact.UnsafePointer()) {
		return d.failure()
	}
	for i := 0; !direct && i < length; i++ {
		bits, err := encodePrimitive(exact.Index(i), kind)
		if err == nil {
			err = d.value(kind, bits, to.Index(i))
		}
		if err != nil {
			return at(err, "[%d]", i)
		}
	}
	return nil
}

// entries visits the keys and values of a Map.
func (d *decoder) entries(mapping jni.Ref, visit func(key, value jni.Ref) error) error {
	s := script{env: d.env}
	s.each(collectionToArray, s.ref(mapEntrySet, mapping), func(entry jni.Ref) error {
		s := script{env: d.env}
		if entry == 0 || !s.is(entry, entryKey) {
			return mismatch("a member of the entry set", "java.util.Map.Entry")
		}
		key, value := s.ref(entryKey, entry), s.ref(entryValue, entry)
		if s.err != nil {
			return s.err
		}
		return visit(key, value)
	})
	return s.err
}

func (d *decoder) mapping(ref jni.Ref, to reflect.Value) error {
	to.Set(reflect.MakeMap(to.Type()))
	return d.entries(ref, func(keyRef, valueRef jni.Ref) error {
		key, value := reflect.New(to.Type().Key()).Elem(), reflect.New(to.Type().Elem()).Elem()
		if err := d.decode(keyRef, key); err != nil {
			return at(err, "%s", "[key]")
		}
		if !key.Comparable() {
			return mismatch("a key that is a container", "a Go map key")
		}
		if to.MapIndex(key).IsValid() {
			return errSameKey
		}
		if err := d.decode(valueRef, value); err != nil {
			return at(err, "[%s]", keyText(key))
		}
		to.SetMapIndex(key, value)
		return nil
	})
}
