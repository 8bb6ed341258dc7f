package jvm

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// newName is what users call a constructor. No method can have that name.
const newName = "new"

var (
	classConstructors = virtual("java/lang/Class", "getConstructors", "()[Ljava/lang/reflect/Constructor;")
	classModifiers    = virtual("java/lang/Class", "getModifiers", "()I")
)

// formals returns the parameters without any receiver.
func (m *Method) formals() []*class { return m.parameters[m.receivers():] }

func (m *Method) isVariadic() bool { return m.modifiers&varargsModifier != 0 }

// heading is the method as errors list it, and as a user may name it.
func (m *Method) heading() string {
	var names []string
	for _, parameter := range m.formals() {
		names = append(names, parameter.name)
	}
	list := strings.Join(names, ", ")
	if m.isVariadic() {
		list = strings.TrimSuffix(list, "[]") + "..."
	}
	if m.how == jni.Constructor {
		return newName + "(" + list + ")"
	}
	return m.name + "(" + list + ")"
}

func listed(methods []*Method) string {
	lines := make([]string, len(methods))
	for i, m := range methods {
		lines[i] = "\n\t" + m.heading()
		if m.how == jni.Static {
			lines[i] += ", static"
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

// candidates returns the public methods that a name such as "append" or "append(char)" stands for.
func (e env) candidates(c *class, name string) ([]*Method, error) {
	bare, _, exact := strings.Cut(name, "(")
	all, err := e.overloads(c, bare)
	switch {
	case err != nil:
		return nil, err
	case len(all) == 0 && bare == newName:
		return nil, fmt.Errorf("%s has no public constructor", c.name)
	case len(all) == 0:
		return nil, e.noSuchMember(c, "method", bare, classMethods)
	case !exact:
		return all, nil
	}
	plain := strings.NewReplacer(" ", "", "...", "[]").Replace
	if i := slices.IndexFunc(all, func(m *Method) bool { return plain(m.heading()) == plain(name) }); i >= 0 {
		return all[i : i+1], nil
	}
	return nil, fmt.Errorf("no overload has those parameters; there are:%s", listed(all))
}

// memberNames lists, in order, the names of the members that a method of Class returns.
func (e env) memberNames(c *class, members *builtin) ([]string, error) {
	var names []string
	s := script{env: e}
	s.each(members, c.ref, func(member jni.Ref) error {
		s := script{env: e}
		names = append(names, s.text(memberName, member))
		return s.err
	})
	slices.Sort(names)
	return slices.Compact(names), s.err
}

func (e env) noSuchMember(c *class, kind, name string, members *builtin) error {
	names, err := e.memberNames(c, members)
	if err != nil {
		return err
	}
	if len(names) == 0 {
		names = []string{"none"}
	}
	return fmt.Errorf("%s has no public %s %q; it has %s", c.name, kind, name, strings.Join(names, ", "))
}

// overloads returns the public methods of one name that Java source could call, with their declared types.
func (e env) overloads(c *class, name string) (found []*Method, err error) {
	if known, ok := c.overloads.Load(name); ok {
		found, _ = known.([]*Method)
		return found, nil
	}
	err = e.discarding(func() error {
		s := script{env: e}
		add := func(reflected jni.Ref) error {
			s := script{env: e}
			if name != newName && s.text(memberName, reflected) != name {
				return s.err
			}
			m, err := e.reflectedMethod(reflected)
			if err == nil {
				found = append(found, e.declaredMethod(m, reflected))
			}
			return err
		}
		if name == newName {
			s.each(classConstructors, c.ref, add)
			return s.err
		}
		if s.each(classMethods, c.ref, add); s.call(classIsInterface, c.ref).Bool() {
			s.each(classMethods, s.owner(objectToString), add)
		}
		found = e.withoutDoubles(found)
		return s.err
	})
	if err == nil && len(found) > 0 {
		c.overloads.Store(name, found)
	}
	return found, err
}

func (e env) declaredMethod(m *Method, reflected jni.Ref) *Method {
	generic := e.attempt(genericParameters, reflected)
	if generic == 0 {
		return m
	}
	declared := *m
	if m.how != jni.Constructor {
		var ok bool
		if declared.needsCaller, ok = e.IsCallerSensitive(reflected); !ok {
			e.DeleteLocalRef(e.TakeException())
		}
	}
	declared.parameters = slices.Clone(m.parameters)
	// The constructor of an inner class has a first parameter that was not declared.
	hidden := len(m.formals()) - e.ArrayLength(generic)
	if hidden != 0 && hidden != 1 {
		return m
	}
	formals := declared.formals()[hidden:]
	_ = e.each(generic, func(i int, parameter jni.Ref) error { // what fails stays raw
		formals[i] = e.declared(formals[i], parameter)
		return nil
	})
	return &declared
}

// withoutDoubles drops the methods that are hidden, and the bridges that the compiler made to others in the list.
func (e env) withoutDoubles(all []*Method) (kept []*Method) {
	for _, m := range all {
		if m.modifiers&bridgeModifier != 0 && !e.publishes(m) && slices.ContainsFunc(all, func(other *Method) bool {
			return other.modifiers&bridgeModifier == 0 && slices.EqualFunc(other.formals(), m.formals(), e.isSubclass)
		}) {
			continue
		}
		i := slices.IndexFunc(kept, func(other *Method) bool { return slices.EqualFunc(other.formals(), m.formals(), e.isSame) })
		switch {
		case i < 0:
			kept = append(kept, m)
		case e.isSubclass(m.owner, kept[i].owner) && e.isSubclass(m.result, kept[i].result):
			kept[i] = m
		}
	}
	return kept
}

// publishes reports whether a bridge only stands for the same method of a superclass that is not public.
func (e env) publishes(bridge *Method) bool {
	ref := e.GetSuperclass(bridge.owner.ref)
	defer e.DeleteLocalRef(ref)
	s := script{env: e}
	if ref == 0 || s.call(classModifiers, ref)&publicModifier != 0 {
		return false
	}
	super, err := e.class(ref)
	if err != nil {
		return false
	}
	inherited, _ := e.overloads(super, bridge.name) // on failure there are none
	return slices.ContainsFunc(inherited, func(m *Method) bool {
		return m.modifiers&abstractModifier == 0 && slices.EqualFunc(m.formals(), bridge.formals(), e.isSame)
	})
}

func (e env) isSame(a, b *class) bool           { return a.name == b.name && e.IsSameObject(a.ref, b.ref) }
func (e env) isSubclass(sub, super *class) bool { return e.IsAssignableFrom(sub.ref, super.ref) }
