package jvm

import (
	"cmp"
	"reflect"
	"strings"

	"github.com/gojpy/gojpy/internal/platform/pull"
)

// An actual is the type of an argument: a Go type or the class of a Java object. The zero actual is null.
type actual struct {
	goType reflect.Type
	class  *class
}

func (a actual) String() string {
	switch {
	case a.goType != nil:
		return a.goType.String()
	case a.class != nil:
		return a.class.name
	}
	return "nil"
}

func (e env) actual(arg any) (actual, error) {
	value, isJava := arg.(Value)
	if object, ok := arg.(*Object); ok {
		value, isJava = object.Value(), true
	}
	switch {
	case !isJava:
		return actual{goType: reflect.TypeOf(arg)}, nil
	case value.kind != 0:
		return actual{goType: primitives[value.kind].goType}, nil
	}
	ref, err := e.reference(value)
	if ref == 0 {
		return actual{}, err
	}
	defer e.DeleteLocalRef(ref)
	c, err := e.classOf(ref)
	return actual{class: c}, err
}

// A phase says what an argument needs to fit a parameter. The first two are Java's (its specification, 15.12.2).
type phase int

const (
	unfit     phase = iota
	strict          // subtyping and widening
	loose           // boxing and unboxing
	converted       // what Java would refuse
	cast            // luck: the type is not known until the call
)

// fit is how well an argument suits a parameter. The lower rank wins where Java has no rule.
type fit struct {
	phase phase
	rank  int
}

func fitIf(ok bool, p phase, rank int) fit {
	if !ok {
		return fit{}
	}
	return fit{p, rank}
}

// widens reports whether Java lets one primitive stand for another.
func widens(from, to byte) bool {
	const order = "BSIJFD"
	if from == 'C' && to != 'C' {
		from = 'I'
	}
	i := strings.IndexByte(order, from)
	return from == to || i >= 0 && i < strings.IndexByte(order, to)
}

func (e env) fit(a actual, to *class) fit {
	switch {
	case a.goType != nil:
		return e.fitType(a.goType, to)
	case a.class == nil:
		return fitIf(isReference(to.kind), strict, 0)
	case isReference(to.kind):
		return fitIf(e.isSubclass(a.class, to), strict, 0)
	}
	return fitIf(widens(a.class.boxes, to.kind), loose, 0)
}

func pointee(t reflect.Type) reflect.Type {
	for depth := 0; t.Kind() == reflect.Pointer && t != objectType && depth < maxDepth; depth++ {
		t = t.Elem()
	}
	return t
}

func (e env) fitType(t reflect.Type, to *class) fit {
	t = pointee(t)
	switch kind := t.Kind(); {
	case t == objectType, t == valueType, kind == reflect.Interface:
		return cmp.Or(fitIf(to.name == objectClass, strict, 0), fitIf(t != objectType || isReference(to.kind), cast, 0))
	case t == durationType:
		return fitIf(e.accepts(to, durationOfNanos), strict, 0)
	case t == timeType:
		i := e.timeMaker(to)
		return fitIf(i >= 0, strict, i)
	case t == bigIntType:
		return cmp.Or(fitIf(e.accepts(to, newBigInteger), strict, 0), fitConverted('J', to))
	case naturalKind(t) != 0:
		return e.fitNumber(t, to)
	case kind == reflect.String:
		return cmp.Or(fitIf(e.accepts(to, stringValueOf), strict, 0), fitIf(to.isEnum || to.name == classClass, converted, 0))
	case kind == reflect.Slice, kind == reflect.Array:
		return e.fitSequence(t.Elem(), to)
	case kind == reflect.Map:
		return fitIf(e.accepts(to, newMap) && e.holds(to, t.Key(), t.Elem()), strict, 0)
	case kind == reflect.Struct:
		return cmp.Or(fitIf(e.accepts(to, newMap), strict, 1), fitIf(e.mirrors(t, to, true), strict, 0))
	case pull.Item(t) != nil:
		if e.accepts(to, iterableIterator) || e.accepts(to, iteratorNext) || e.accepts(to, streamToList) {
			return fitIf(e.holds(to, pull.Item(t)), strict, 0)
		}
		f := e.fitSequence(pull.Item(t), to)
		return fitIf(f.phase != unfit, max(f.phase, converted), f.rank)
	case kind == reflect.Func && to.shape == interfaceShape:
		body := implementation{reflect.MakeFunc(t, nil)}
		return fitIf(e.discarding(func() error { return e.checkImplementation(to, body) }) == nil, strict, 0)
	}
	return fit{}
}

func (e env) fitNumber(t reflect.Type, to *class) fit {
	kind := naturalKind(t)
	if t.Kind() == reflect.Int { // which is also the type of a literal
		if rank := strings.IndexByte("JIDF", to.kind); rank >= 0 {
			return fit{strict, rank}
		}
		if rank := strings.IndexByte("JI", to.boxes); rank >= 0 {
			return fit{loose, rank}
		}
		return cmp.Or(fitIf(e.accepts(to, primitives[kind].box), loose, 4), fitConverted(kind, to))
	}
	if widens(kind, to.kind) {
		return fit{strict, 0}
	}
	return cmp.Or(fitIf(e.accepts(to, primitives[kind].box), loose, 0), fitConverted(kind, to))
}

// fitConverted prefers the type that is least likely to lose the number.
func fitConverted(kind byte, to *class) fit {
	order := "JISBCDF"
	switch {
	case kind == 'Z':
		return fit{}
	case isFloating(kind):
		order = "DF"
	case to.name == bigIntegerClass:
		return fit{converted, 0}
	case to.name == bigDecimalClass:
		return fit{converted, 1}
	}
	rank := strings.IndexByte(order, cmp.Or(to.boxes, to.kind))
	if rank >= 0 && to.boxes != 0 {
		return fit{converted, 3 + 2*rank}
	}
	return fitIf(rank >= 0, converted, 2+2*rank)
}

func (e env) fitSequence(item reflect.Type, to *class) fit {
	isBytes := item.Kind() == reflect.Uint8
	if to.kind != '[' {
		isList := e.accepts(to, newList)
		switch {
		case !isList && !e.accepts(to, newSet), !e.holds(to, item):
			return fit{}
		case isList && (!isBytes || to.name == objectClass):
			return fit{strict, 0}
		}
		return fit{converted, 0}
	}
	f := e.fitType(item, to.element)
	natural := naturalKind(item) == to.element.kind || item.Kind() == reflect.Int && to.element.kind == 'I'
	switch {
	case f.phase == unfit, f.phase == cast:
		return f
	case f.phase != converted && (natural || isReference(to.element.kind) && !isBytes):
		return fit{strict, 1 + f.rank + 8*int(f.phase-strict)}
	}
	return fit{converted, 1 + f.rank + 8*int(f.phase-strict)}
}

// holds reports whether Go types can fit the type arguments of a container.
func (e env) holds(container *class, types ...reflect.Type) bool {
	for i, t := range types {
		if declared := container.argument(i); declared != nil && e.fitType(t, declared).phase == unfit {
			return false
		}
	}
	return true
}

// mirrors reports whether a class has a field for each of a struct's. To be made, a record must have no more.
func (e env) mirrors(t reflect.Type, c *class, toMake bool) bool {
	list, err := members(t)
	if err != nil || c.kind != 'L' || c.shape != otherShape || c.boxes != 0 || toMake && len(list) == 0 {
		return false
	}
	var l *layout
	if e.discarding(func() error { l, err = e.layout(c); return err }) != nil {
		return false
	}
	for _, m := range list {
		if _, err := l.find(m, c); err != nil {
			return false
		}
	}
	return !toMake || !l.record || len(list) == len(l.components)
}

// mayDecode is false if no value of a declared class, except null, converts to a Go type.
func (e env) mayDecode(from *class, t reflect.Type) bool {
	t = pointee(t)
	kind := t.Kind()
	switch {
	case from.kind == 'V':
		return isAny(t)
	case t == objectType, isAny(t), from.name == optionalClass:
		return true
	case !isReference(from.kind), from.boxes != 0:
		return decodePrimitive(cmp.Or(from.boxes, from.kind), 0, reflect.New(t).Elem()) == nil
	case t == timeType:
		return e.timeMaker(from) >= 0 || from.shape == interfaceShape
	case t == durationType && e.accepts(from, durationOfNanos):
		return true
	case t == bigIntType, naturalKind(t) != 0:
		return e.accepts(from, newBigInteger) || e.accepts(from, primitives['J'].box)
	case kind == reflect.String:
		return from.isEnum || from.shape == interfaceShape || e.accepts(from, stringValueOf) || e.accepts(from, enumName)
	case from.kind == '[':
		return (kind == reflect.Slice || kind == reflect.Array) && e.mayDecode(from.element, t.Elem())
	case from.shape == collectionShape:
		return kind == reflect.Slice || kind == reflect.Array
	case from.shape == mapShape:
		return kind == reflect.Map || kind == reflect.Struct
	}
	s := script{env: e}
	if s.call(classModifiers, from.ref)&finalModifier != 0 {
		return kind == reflect.Struct && e.mirrors(t, from, false)
	}
	return kind == reflect.Slice || kind == reflect.Array || kind == reflect.Map || kind == reflect.Struct // of a subclass
}
