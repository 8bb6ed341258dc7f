package jvm

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/gojpy/gojpy/internal/java/jni"
)

var (
	classFields         = virtual("java/lang/Class", "getDeclaredFields", "()[Ljava/lang/reflect/Field;")
	classIsRecord       = virtual("java/lang/Class", "isRecord", "()Z")
	classComponents     = virtual("java/lang/Class", "getRecordComponents", "()[Ljava/lang/reflect/RecordComponent;")
	classLoader         = virtual("java/lang/Class", "getClassLoader", "()Ljava/lang/ClassLoader;")
	componentName       = virtual("java/lang/reflect/RecordComponent", "getName", "()Ljava/lang/String;")
	componentType       = virtual("java/lang/reflect/RecordComponent", "getType", "()Ljava/lang/Class;")
	platformClassLoader = static("java/lang/ClassLoader", "getPlatformClassLoader", "()Ljava/lang/ClassLoader;")
)

// member is a field of a Go struct that takes part in conversion.
type member struct {
	index        []int
	goName, name string
}

var knownMembers sync.Map // reflect.Type → []member

// members lists a struct's exported fields. Those of an embedded struct count as its own.
func members(t reflect.Type) ([]member, error) {
	if known, ok := knownMembers.Load(t); ok {
		list, _ := known.([]member)
		return list, nil
	}
	var list []member
	var whole [][]int // embedded fields whose own fields are not listed
	for _, f := range reflect.VisibleFields(t) {
		within := func(outer []int) bool { return len(outer) < len(f.Index) && slices.Equal(outer, f.Index[:len(outer)]) }
		name := f.Tag.Get("java")
		hasParts := f.Type.Kind() == reflect.Struct && f.Type != timeType && f.Type != bigIntType
		if slices.ContainsFunc(whole, within) || f.Anonymous && name == "" && hasParts {
			continue
		}
		whole = append(whole, f.Index)
		if name == "" {
			name = javaStyle(f.Name)
		}
		if !f.IsExported() || name == "-" {
			continue
		}
		if slices.ContainsFunc(list, func(m member) bool { return m.name == name }) {
			return nil, fmt.Errorf("two fields of %s have the Java name %q", t, name)
		}
		list = append(list, member{f.Index, f.Name, name})
	}
	if t.String() == "py.Object" { // this package may not import that one
		return nil, errors.New("a Python object needs bridge.ToJava first")
	}
	if len(list) == 0 && t.NumField() > 0 {
		return nil, fmt.Errorf("%s has no exported fields to convert", t)
	}
	knownMembers.Store(t, list)
	return list, nil
}

// javaStyle lowers a name's first word: URLPath becomes urlPath.
func javaStyle(name string) string {
	runes := []rune(name)
	for i := 0; i < len(runes) && unicode.IsUpper(runes[i]); i++ {
		if i > 0 && i+1 < len(runes) && unicode.IsLower(runes[i+1]) {
			break
		}
		runes[i] = unicode.ToLower(runes[i])
	}
	return string(runes)
}

// match finds a name in a list, preferring the same letter case. It returns -1 if there is none.
func match[T any](list []T, name string, nameOf func(T) string) int {
	if i := slices.IndexFunc(list, func(item T) bool { return nameOf(item) == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(list, func(item T) bool { return strings.EqualFold(nameOf(item), name) })
}

// layout is the state of a Java class that conversion may touch.
type layout struct {
	fields     []field
	record     bool
	components []string // of a record, in the order of its constructor
	signature  string   // of the constructor to use
}

func (l *layout) find(m member, owner *class) (field, error) {
	i := match(l.fields, m.name, func(f field) string { return f.name })
	if i < 0 {
		return field{}, fmt.Errorf(`%s has no field %s (rename it or skip it with a tag such as java:"-")`, owner.name, m.name)
	}
	return l.fields[i], nil
}

func (e env) layout(c *class) (*layout, error) {
	if l := c.layout.Load(); l != nil {
		return l, nil
	}
	l := &layout{signature: "("}
	s := script{env: e}
	if l.record = s.call(classIsRecord, c.ref).Bool(); l.record {
		s.each(classComponents, c.ref, func(component jni.Ref) error {
			s := script{env: e}
			l.components = append(l.components, s.text(componentName, component))
			l.signature += s.text(classDescriptor, s.ref(componentType, component))
			return s.err
		})
	}
	l.signature += ")V"
	if s.err == nil {
		s.err = e.addFields(l, c.ref)
	}
	if s.err != nil {
		return nil, s.err
	}
	c.layout.Store(l)
	return l, nil
}

// addFields adds the instance fields of a class, then those that it inherits.
func (e env) addFields(l *layout, class jni.Ref) error {
	return e.discarding(func() error {
		// The JDK's private fields are off limits: a wrong value in one can crash the JVM.
		s := script{env: e}
		loader := s.ref(classLoader, class)
		open := l.record || loader != 0 && !e.IsSameObject(loader, s.ref(platformClassLoader, 0))
		s.each(classFields, class, func(reflected jni.Ref) error {
			f, err := e.reflectedField(reflected)
			if err == nil && f.modifiers&staticModifier == 0 && (open || f.modifiers&publicModifier != 0) {
				f.typ = e.declared(f.typ, e.attempt(fieldGenericType, reflected))
				l.fields = append(l.fields, f)
			}
			return err
		})
		if super := e.GetSuperclass(class); s.err == nil && super != 0 {
			return e.addFields(l, super)
		}
		return s.err
	})
}

func (c *encoder) structure(from reflect.Value, to *class) (jni.Ref, error) {
	list, err := members(from.Type())
	if err != nil {
		return 0, err
	}
	if c.accepts(to, newMap) {
		s := script{env: c.env}
		mapping := s.ref(newMap, 0)
		for i := 0; s.err == nil && i < len(list); i++ {
			m := list[i]
			s.err = at(c.put(mapping, to, reflect.ValueOf(m.name), from.FieldByIndex(m.index)), ".%s", m.goName)
		}
		return mapping, s.err
	}
	if to.kind != 'L' || to.shape != otherShape || to.boxes != 0 {
		return 0, mismatch(from.Type().String(), to.name)
	}
	l, err := c.layout(to)
	if err != nil {
		return 0, err
	}
	create, err := c.method(jni.Constructor, to.ref, constructorName, l.signature)
	if err != nil {
		return 0, fmt.Errorf("%s is no record, and has no constructor without parameters: %w", to.name, err)
	}
	if !c.EnsureLocalCapacity(frameCapacity + len(list)) {
		return 0, c.failure()
	}
	fields, values := make([]field, len(list)), make([]jni.Value, len(list))
	for i, m := range list {
		if fields[i], err = l.find(m, to); err == nil {
			values[i], err = c.encode(from.FieldByIndex(m.index), fields[i].typ)
		}
		if err == nil && slices.Contains(fields[:i], fields[i]) {
			err = fmt.Errorf("another field also stands for %s", fields[i].name)
		}
		if err != nil {
			return 0, at(err, ".%s", m.goName)
		}
	}
	return c.construct(create, l, fields, values)
}

// construct makes a record from the values, or else makes an object and sets its fields.
func (c *encoder) construct(create *Method, l *layout, fields []field, values []jni.Value) (jni.Ref, error) {
	args := make([]jni.Value, len(l.components))
	for i, name := range l.components {
		source := slices.IndexFunc(fields, func(f field) bool { return f.name == name })
		if source < 0 {
			return 0, fmt.Errorf("the struct has no field for %s of the record %s", name, create.owner.name)
		}
		args[i] = values[source]
	}
	object, threw := c.Call(jni.Constructor, 'L', create.owner.ref, create.id, args...)
	if threw {
		return 0, c.failure()
	}
	for i := 0; !l.record && i < len(fields); i++ {
		if err := c.set(object.Ref(), fields[i], values[i]); err != nil {
			return 0, at(err, ".%s", fields[i].name)
		}
	}
	return object.Ref(), nil
}

func (d *decoder) structure(ref jni.Ref, from *class, to reflect.Value) error {
	list, err := members(to.Type())
	if err != nil {
		return err
	}
	if from.shape == mapShape {
		return d.structFromMap(ref, list, to)
	}
	l, err := d.layout(from)
	if err != nil {
		return err
	}
	for _, m := range list {
		err := d.discarding(func() error {
			f, err := l.find(m, from)
			if err != nil {
				return err
			}
			return d.value(f.typ.kind, d.GetField(f.typ.kind, ref, f.id), to.FieldByIndex(m.index))
		})
		if err != nil {
			return at(err, ".%s", m.goName)
		}
	}
	return nil
}

// structFromMap ignores keys without a field, and leaves fields without a key zero.
func (d *decoder) structFromMap(ref jni.Ref, list []member, to reflect.Value) error {
	filled := make([]bool, len(list))
	return d.entries(ref, func(key, value jni.Ref) error {
		var name string
		if err := d.decode(key, reflect.ValueOf(&name).Elem()); err != nil {
			return at(err, "%s", "[key]")
		}
		i := match(list, name, func(m member) string { return m.name })
		if i < 0 {
			return nil
		}
		if filled[i] {
			return at(errSameKey, ".%s", list[i].goName)
		}
		filled[i] = true
		return at(d.decode(value, to.FieldByIndex(list[i].index)), ".%s", list[i].goName)
	})
}
