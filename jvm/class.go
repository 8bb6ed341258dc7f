package jvm

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"
	"unicode/utf8"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// class is what is known of a Java type. There is one for each type met, and it keeps that type loaded.
type class struct {
	ref     jni.Ref
	name    string // as in Java source
	kind    byte   // the descriptor letter
	boxes   byte   // the letter of the primitive that it wraps, if any
	shape   shape
	element *class // of an array
	isEnum  bool
	// arguments are those of a declared type such as List<Long>, which is a copy of its class. Nil stands for Object.
	arguments []*class
	layout    atomic.Pointer[layout]
	overloads sync.Map // from a name to its []*Method
}

type shape int

const (
	otherShape shape = iota
	stringShape
	collectionShape
	mapShape
	interfaceShape // an interface that is none of the above
)

type primitive struct {
	name       string
	goType     reflect.Type
	box, unbox *builtin
}

func newPrimitive[T any](name, letter, box string) primitive {
	box = "java/lang/" + box
	return primitive{name, reflect.TypeFor[T](), static(box, "valueOf", "("+letter+")L"+box+";"), virtual(box, name+"Value", "()"+letter)}
}

var primitives = map[byte]primitive{
	'Z': newPrimitive[bool]("boolean", "Z", "Boolean"),
	'B': newPrimitive[int8]("byte", "B", "Byte"),
	'C': newPrimitive[uint16]("char", "C", "Character"),
	'S': newPrimitive[int16]("short", "S", "Short"),
	'I': newPrimitive[int32]("int", "I", "Integer"),
	'J': newPrimitive[int64]("long", "J", "Long"),
	'F': newPrimitive[float32]("float", "F", "Float"),
	'D': newPrimitive[float64]("double", "D", "Double"),
}

var (
	classTypeName      = virtual("java/lang/Class", "getTypeName", "()Ljava/lang/String;")
	classDescriptor    = virtual("java/lang/Class", "descriptorString", "()Ljava/lang/String;")
	classComponentType = virtual("java/lang/Class", "getComponentType", "()Ljava/lang/Class;")
	classIsInterface   = virtual("java/lang/Class", "isInterface", "()Z")
	classIsEnum        = virtual("java/lang/Class", "isEnum", "()Z")
	identityHashCode   = static("java/lang/System", "identityHashCode", "(Ljava/lang/Object;)I")
	objectToString     = virtual("java/lang/Object", "toString", "()Ljava/lang/String;")
	stringValueOf      = static("java/lang/String", "valueOf", "(Ljava/lang/Object;)Ljava/lang/String;")
)

var classes = struct {
	sync.RWMutex
	byHash map[int32][]*class
}{byHash: map[int32][]*class{}}

// class returns the description of a Class object.
func (e env) class(ref jni.Ref) (*class, error) {
	s := script{env: e}
	hash := int32(s.call(identityHashCode, 0, jni.Value(ref)))
	if s.err != nil {
		return nil, s.err
	}
	classes.RLock()
	candidates := classes.byHash[hash]
	classes.RUnlock()
	for _, c := range candidates {
		if e.IsSameObject(c.ref, ref) {
			return c, nil
		}
	}

	// Two threads may both get here. That only wastes a description, which beats a lock held across Java.
	c := &class{}
	if err := e.discarding(func() error { return e.describeClass(c, ref) }); err != nil {
		return nil, err
	}
	if c.ref = e.NewGlobalRef(ref); c.ref == 0 {
		return nil, errNoMemory
	}
	classes.Lock()
	defer classes.Unlock()
	classes.byHash[hash] = append(classes.byHash[hash], c)
	return c, nil
}

func (e env) describeClass(c *class, ref jni.Ref) error {
	s := script{env: e}
	c.name = s.text(classTypeName, ref)
	c.element = s.class(classComponentType, ref)
	descriptor := s.text(classDescriptor, ref)
	isInterface := s.call(classIsInterface, ref).Bool()
	c.isEnum = s.call(classIsEnum, ref).Bool()
	collection, mapping := s.owner(collectionToArray), s.owner(mapEntrySet)
	if s.err != nil {
		return s.err
	}
	c.kind = descriptor[0]
	for kind, p := range primitives {
		if descriptor == "L"+p.box.class+";" {
			c.boxes = kind
		}
	}
	switch {
	case c.kind != 'L':
	case c.name == "java.lang.String":
		c.shape = stringShape
	case e.IsAssignableFrom(ref, collection):
		c.shape = collectionShape
	case e.IsAssignableFrom(ref, mapping):
		c.shape = mapShape
	case isInterface:
		c.shape = interfaceShape
	}
	return nil
}

// classOf returns the class of an object that is not null.
func (e env) classOf(object jni.Ref) (*class, error) {
	ref := e.GetObjectClass(object)
	defer e.DeleteLocalRef(ref)
	return e.class(ref)
}

// classRef is FindClass for a name that a user gave.
func (e env) classRef(name string) (jni.Ref, error) {
	internal, err := internalName(name)
	if err != nil {
		return 0, err
	}
	ref, err := e.made(e.FindClass(internal))
	if cause, ok := errors.AsType[*Exception](errors.Unwrap(err)); ok && cause.Class == "java.lang.ClassNotFoundException" {
		return 0, fmt.Errorf("loading the class (%s): %w", whyNotFound(name), err)
	}
	return ref, err
}

func whyNotFound(name string) string {
	const question = "is it on Config.ClassPath?"
	words := strings.FieldsFunc(name, func(r rune) bool { return r == '.' || r == '/' })
	if len(words) < 2 {
		return "a string here names a class, with its package; " + question
	}
	if first, _ := utf8.DecodeRuneInString(words[len(words)-2]); unicode.IsUpper(first) {
		return "a nested class is written as in java.util.Map$Entry; " + question
	}
	return question
}

func (e env) findClass(name string) (*class, error) {
	ref, err := e.classRef(name)
	if err != nil {
		return nil, err
	}
	return e.class(ref)
}

func (e env) box(kind byte, bits jni.Value) (jni.Ref, error) {
	s := script{env: e}
	ref := s.ref(primitives[kind].box, 0, bits)
	return ref, s.err
}

func (e env) unbox(kind byte, ref jni.Ref) (jni.Value, error) {
	s := script{env: e}
	bits := s.call(primitives[kind].unbox, ref)
	return bits, s.err
}
