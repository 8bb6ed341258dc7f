package jvm

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// A choice is a method that can take certain arguments.
type choice struct {
	*Method
	gathers bool // the last arguments go into an array
	fits    []fit
	round   int // the lowest wins
}

// formal returns the parameter that takes an argument.
func (c *choice) formal(i int) *class {
	formals := c.formals()
	if last := len(formals) - 1; c.gathers && i >= last {
		return formals[last].element
	}
	return formals[i]
}

// try returns nil if the method cannot take the arguments in that way.
func (e env) try(m *Method, gathers bool, args []actual) *choice {
	if n := len(m.formals()); gathers && (!m.isVariadic() || len(args) < n-1) || !gathers && len(args) != n {
		return nil
	}
	c, worst := &choice{Method: m, gathers: gathers}, strict
	for i, arg := range args {
		f := e.fit(arg, c.formal(i))
		if f.phase == unfit {
			return nil
		}
		c.fits, worst = append(c.fits, f), max(worst, f.phase)
	}
	// Java's three rounds come first.
	rounds := [...][2]int{strict: {1, 3}, loose: {2, 3}, converted: {4, 5}, cast: {4, 5}}[worst]
	if c.round = rounds[0]; gathers {
		c.round = rounds[1]
	}
	return c
}

// choose picks the overload that Java's compiler would.
func (e env) choose(candidates []*Method, args []actual, on receiver) (*choice, error) {
	var best []*choice
	for _, m := range candidates {
		args := args
		if m.how == jni.Virtual && on != boundReceiver {
			if on == noReceiver || len(args) == 0 || args[0].goType != objectType {
				continue
			}
			args = args[1:]
		}
		for _, gathers := range []bool{false, true} {
			switch c := e.try(m, gathers, args); {
			case c == nil:
			case len(best) == 0 || c.round < best[0].round:
				best = []*choice{c}
			case c.round == best[0].round:
				best = append(best, c)
			}
		}
	}
	var unbeaten []*Method
	var chosen *choice
	for _, c := range best {
		if !slices.ContainsFunc(best, func(other *choice) bool { return e.suits(other, c) && !e.suits(c, other) }) {
			unbeaten, chosen = append(unbeaten, c.Method), c
		}
	}
	if len(unbeaten) == 1 {
		return chosen, nil
	}
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.String()
	}
	if len(best) == 0 {
		kind := "overload"
		if on == noReceiver && slices.ContainsFunc(candidates, func(m *Method) bool { return m.how == jni.Virtual }) {
			kind = "static overload"
		}
		return nil, fmt.Errorf("no %s takes (%s); there are:%s", kind, strings.Join(names, ", "), listed(candidates))
	}
	if len(unbeaten) == 0 {
		unbeaten = candidates
	}
	return nil, fmt.Errorf("the call with (%s) is ambiguous; use one of these as the name:%s", strings.Join(names, ", "), listed(unbeaten))
}

// receiver says where an instance method gets its object from.
type receiver int

const (
	noReceiver    receiver = iota // nowhere, so it cannot be called
	boundReceiver                 // the target
	firstArgument
)

// suits reports whether a is at least as specific as b.
func (e env) suits(a, b *choice) bool {
	if len(a.fits) != len(b.fits) {
		return false
	}
	for i := range a.fits {
		if !e.asSpecific(a.formal(i), b.formal(i), a.fits[i], b.fits[i]) {
			return false
		}
	}
	next := len(a.fits)
	return !a.gathers || len(b.formals()) <= next || e.asSpecific(a.formal(next), b.formal(next), fit{}, fit{})
}

func (e env) asSpecific(p, q *class, pFit, qFit fit) bool {
	switch {
	case e.isSubclass(p, q) && (pFit.phase < converted || pFit.phase == converted && qFit.phase == converted), e.isSame(p, q):
		return true
	case (pFit.phase >= converted) != (qFit.phase >= converted):
		return qFit.phase >= converted
	case pFit.phase == cast, qFit.phase == cast, e.isSubclass(q, p):
		return false
	case pFit.rank != qFit.rank:
		return pFit.rank < qFit.rank
	}
	for p.kind == '[' && q.kind == '[' && pFit.rank > 0 { // only a slice has a rank here
		p, q = p.element, q.element
	}
	return !isReference(p.kind) && widens(p.kind, q.kind)
}

// checkResult reports why the method's result can never be a t.
func (e env) checkResult(m *Method, t reflect.Type) error {
	returned := m.result
	if m.how == jni.Constructor {
		returned = m.owner
	}
	if !e.mayDecode(returned, t) {
		return fmt.Errorf("%s returns %s, which cannot become a Go %s", m.heading(), returned.name, t)
	}
	return nil
}

// call calls the chosen method, and stores its result in to unless that is the zero Value.
func (c *choice) call(e env, object any, args []any, to reflect.Value) (err error) {
	if !c.needsCaller || slices.ContainsFunc(args, func(arg any) bool { return reflect.TypeOf(arg) == valueType }) {
		return c.callDirectly(e, object, args, to)
	}
	// Class.forName and Logger.getLogger look at their caller, and through JNI there is none. Under a proxy it is
	// the handler, whose loader sees the class path. The Values of a Frame cannot go there.
	work := func(f *Frame) error { return c.callDirectly(f.env(), object, args, to) }
	defer func() { work = nil }() // the proxy lasts until Java collects it
	s := script{env: e}
	s.call(runnableRun, e.proxy(&s, runnableRun, func() { err = openFrame(work) }).Ref())
	return cmp.Or(s.err, err)
}

func (c *choice) callDirectly(e env, object any, args []any, to reflect.Value) error {
	if c.gathers {
		fixed := len(c.formals()) - 1
		args = append(args[:fixed:fixed], args[fixed:])
	}
	if c.how == jni.Virtual {
		args = append([]any{object}, args...)
	}
	e.byName = true
	bits, kind, err := e.invoke(c.Method, args)
	if err != nil || kind == 'V' || !to.IsValid() {
		return err
	}
	if err := (&decoder{env: e}).value(kind, bits, to); err != nil {
		to.SetZero()
		return fmt.Errorf("result: %w", err)
	}
	return nil
}
