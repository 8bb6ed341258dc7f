package core

// #include "core.h"
import "C"

import (
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// The numbers that org.jpy.Types fixes. The primitives and their boxes are in JNI's order.
const (
	voidID   = 0
	boxesID  = C.CORE_FIRST_SCALAR
	stringID = C.CORE_STRING
	objectID = C.CORE_OBJECT
	handleID = 19
	classID  = 20
	looseID  = 21
)

// traits are the bits of Types.describe.
type traits uint32

const (
	isInterface traits = 1 << iota
	isFinal
	mayBeProxy
	isHandle
	takesString
	takesBoolean
	takesInteger
	takesDouble
	takesNarrowest
	isByteBuffer
	protocolShift = iota // the rest are for Python
)

// class describes a Java class or primitive type. It lives, and keeps its class loaded, for ever.
type class struct {
	id         int32
	ref        jni.Ref
	name       string
	base, item *class
	traits     traits
	letter     byte // of the descriptor; L for any reference
	boxes      byte // the letter of the primitive that it boxes, or 0

	typeName func() *C.char
	members  atomic.Pointer[[]*member]
	shape    atomic.Pointer[int32] // as Member.functionShape
}

var classes sync.Map // number → *class

func (c *class) is(t traits) bool { return c.traits&t != 0 }

func (c *class) primitive() bool { return c.letter != 'L' }

func boxer(letter byte) *routine { return &java.valueOf[strings.IndexByte(jni.Primitives, letter)] }

// class returns nil if it fails.
func (s scope) class(id int32) *class {
	c := loadClass(s.Env, id)
	if c == nil {
		s.raise()
	}
	return c
}

// loadClass runs none of the user's code. If it fails, a Java exception is pending.
func loadClass(env jni.Env, id int32) *class {
	if known, ok := classes.Load(id); ok {
		c, _ := known.(*class)
		return c
	}
	if !env.PushLocalFrame(localRoom) {
		return nil
	}
	defer env.PopLocalFrame(0)
	var parts [3]jni.Value
	for i, r := range []*routine{&java.byID, &java.className, &java.describe} {
		var ok bool
		if parts[i], ok = r.call(env, jni.Value(id)); !ok {
			return nil
		}
	}
	shape := scope{Env: env}.ints(parts[2].Ref())
	c := &class{id: id, name: env.String(parts[1].Ref()), traits: traits(shape[2]), letter: 'L'}
	for i, related := range []**class{&c.base, &c.item} {
		if shape[i] >= 0 {
			if *related = loadClass(env, shape[i]); *related == nil {
				return nil
			}
		}
	}
	if id < boxesID {
		c.letter = ("V" + jni.Primitives)[id]
	} else if id < stringID {
		c.boxes = jni.Primitives[id-boxesID]
	}
	c.typeName = sync.OnceValue(func() *C.char {
		if !strings.Contains(c.name, ".") {
			return C.CString("builtins." + c.name) // CPython warns of a type without a module
		}
		return C.CString(c.name)
	})
	c.ref = env.NewGlobalRef(parts[0].Ref())
	winner, lost := classes.LoadOrStore(id, c)
	if lost {
		env.DeleteGlobalRef(c.ref)
	}
	c, _ = winner.(*class)
	return c
}

func (s scope) extends(sub, super *class) bool {
	return sub == super || super.id == objectID && !sub.primitive() || s.IsAssignableFrom(sub.ref, super.ref)
}

// functionShape returns -1 for anything but a functional interface.
func (s scope) functionShape(c *class) (shape int32, ok bool) {
	if known := c.shape.Load(); known != nil {
		return *known, true
	}
	if !c.is(isInterface) {
		return -1, true
	}
	answer, ok := s.callOutside(&java.functionShape, jni.Value(c.id))
	if shape = int32(answer); ok {
		c.shape.Store(&shape)
	}
	return shape, ok
}

// pythonType returns the class's type in this run, borrowed. A new one is not resolved.
func (s scope) pythonType(c *class) cpy.Ptr {
	if c == nil {
		return 0
	}
	if known, ok := s.pythonTypes.Load(c); ok {
		p, _ := known.(cpy.Ptr)
		return p
	}
	base := s.jtype
	if c.base != nil {
		if base = s.pythonType(c.base); base == 0 {
			return 0
		}
	}
	exports := c.item != nil && c.item.primitive() || c.is(isByteBuffer)
	made := cpy.Ptr(C.core_new_type(c.typeName(), C.pyobj(base), C.bool(exports)))
	if made == 0 || !s.types.Call("prepare", made.Retain(), cpy.Int(c.id), cpy.Str(c.name), cpy.Int(int(c.traits>>protocolShift))).Discard() {
		made.Release()
		return 0
	}
	winner, lost := s.pythonTypes.LoadOrStore(c, made)
	p, _ := winner.(cpy.Ptr)
	if lost {
		made.Release()
	}
	if !s.types.Call("publish", p.Retain()).Discard() {
		return 0
	}
	return p
}

// classOfType returns the class behind a Java type or a subclass of one. For any other object it
// returns nil, with no exception.
func (s scope) classOfType(p cpy.Ptr) *class {
	if !p.Is(cpy.TypeType) || C.PyType_IsSubtype(C.pyobj(p), C.pyobj(s.jtype)) == 0 {
		return nil
	}
	number := p.Attr("__jid__")
	if number == 0 {
		cpy.ClearError()
		return nil
	}
	defer number.Release()
	known, _ := classes.Load(int32(number.Classify().Bits))
	c, _ := known.(*class)
	return c
}

// findType is jpy.get_type without the resolving.
func (s scope) findType(args []cpy.Ptr) cpy.Ptr {
	name, ok := s.newString(args[0])
	if !ok {
		return 0
	}
	id, ok := s.callOutside(&java.find, jni.Value(name))
	if !ok {
		return 0
	}
	return s.pythonType(s.class(int32(id))).Retain()
}
