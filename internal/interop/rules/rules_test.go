package rules

import (
	"math"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/abi"
)

var classes = func() map[string]*Class {
	const anything = abi.TakesString | abi.TakesBoolean | abi.TakesInteger | abi.TakesDouble | abi.TakesNarrowest
	traits := map[string]abi.Traits{
		"Object": anything, "String": abi.TakesString | abi.IsFinal, "Number": abi.TakesInteger | abi.TakesDouble | abi.TakesNarrowest,
		"Comparable": anything&^abi.TakesNarrowest | abi.IsInterface, "Runnable": abi.IsInterface, "Supplier": abi.IsInterface, "List": abi.IsInterface,
	}
	all := map[string]*Class{}
	for id, name := range strings.Fields(`void boolean byte char short int long float double
		Boolean Byte Character Short Integer Long Float Double String Object PyObject Class Loose
		Number Comparable Runnable Supplier List ArrayList byte[] int[] long[] double[] String[] Object[]`) {
		all[name] = NewClass(int32(id), name, traits[name])
		if item, isArray := strings.CutSuffix(name, "[]"); isArray {
			all[name].Item = all[item]
		}
	}
	all["ArrayList"].Base = all["List"]
	return all
}()

// value is a Python value, with all that a World can be asked of it.
type value struct {
	kind     abi.Kind
	bits     int64
	declared string // of a wrapper
	actual   string
	buffer   *Buffer
	list     string // the type of its items
	callable bool
}

var (
	none  = value{kind: abi.KindNone}
	truth = value{kind: abi.KindBool, bits: 1}
	real  = value{kind: abi.KindFloat}
	text  = value{kind: abi.KindStr}
	huge  = value{kind: abi.KindBigInt}
)

func integer(n int64) value { return value{kind: abi.KindInt, bits: n} }

type world []value

func (w world) of(a *Argument) value { return w[a.Object] }

func (world) Extends(sub, super *Class) bool {
	return sub == super || sub.Base == super || super.ID == abi.ClassObject
}
func (w world) IsInstance(a *Argument, c *Class) bool { return w.Extends(classes[w.of(a).actual], c) }
func (world) IsType(*Argument) bool                   { return false }
func (w world) IsFunction(a *Argument) bool           { return w.of(a).callable }
func (world) IsNumber(*Argument) bool                 { return false }
func (w world) HasBuffer(a *Argument) bool            { return w.of(a).buffer != nil }
func (w world) Buffer(a *Argument, _ bool) Buffer     { return *w.of(a).buffer }
func (w world) IsSequence(a *Argument, ofText bool) bool {
	return w.of(a).list == "str" || w.of(a).list != "" && !ofText
}
func (world) Fit(_ *Argument, c *Class) (Fit, bool) {
	return Fit{Functional: c.Name == "Runnable" || c.Name == "Supplier", TakesArguments: true, WantsResult: c.Name == "Supplier"}, true
}

// choose takes static overloads as "int,long|String...", and returns the chosen one in that form.
func choose(t *testing.T, overloads string, values ...value) (string, []Argument) {
	set := &Overloads{Owner: classes["Object"]}
	for signature := range strings.SplitSeq(overloads, "|") {
		m := &Member{Name: signature, Flags: abi.MemberStatic}
		if strings.HasSuffix(signature, "...") {
			m.Flags |= abi.MemberVarargs
		}
		for name := range strings.SplitSeq(strings.Replace(signature, "...", "[]", 1), ",") {
			require.Contains(t, classes, name)
			m.Parameters = append(m.Parameters, classes[name])
		}
		set.Variants = append(set.Variants, &Variant{Member: m, Marks: make([]atomic.Int32, len(m.Parameters))})
	}
	args := make([]Argument, len(values))
	for i, v := range values {
		args[i] = Argument{Object: uintptr(i), Kind: v.kind, Bits: v.bits, Band: SpanOf('J'), Class: classes[v.declared]}
		if v.declared != "" {
			args[i].Ref = 1
		}
	}
	m, ok := set.Choose(world(values), args)
	require.True(t, ok)
	switch {
	case m.Variant == nil:
		return "none", args
	case m.Rival != nil:
		return "ambiguous", args
	}
	return m.Name, args
}

func TestChoosingAnOverload(t *testing.T) {
	for _, c := range []struct {
		overloads string
		arg       value
		want      string
	}{
		{"long|int|short", integer(1), "int"},
		{"int|long", integer(math.MaxInt32 + 1), "long"},
		{"Integer|int", integer(1), "int"},
		{"int|boolean", truth, "boolean"},
		{"float|double", real, "double"},
		{"int", real, "none"},
		{"int|double", huge, "double"},
		{"byte|short", huge, "short"}, // whose conversion then names the number
		{"boolean|int", integer(1 << 40), "int"},
		{"Object|String", text, "String"},
		{"int", none, "none"},
		{"String|List", none, "ambiguous"},
		{"Object|List", value{declared: "List", actual: "ArrayList"}, "List"},
		{"ArrayList|String", value{declared: "List", actual: "ArrayList"}, "ArrayList"},
		{"ArrayList|String", value{declared: "List", actual: "List"}, "none"},
		{"long[]|double[]", value{buffer: &Buffer{ItemSize: 8, Format: 'd'}}, "double[]"},
		{"int[]", value{buffer: &Buffer{ItemSize: 8, Format: 'q'}}, "none"},
		{"int[]|String[]", value{list: "str"}, "String[]"},
		{"int[]|String[]", value{list: "int"}, "int[]"},
		{"Object|Runnable|Supplier", value{callable: true}, "Supplier"},
		{"String...|Object", text, "Object"}, // varargs come last
		{"String...|int", text, "String..."},
	} {
		got, _ := choose(t, c.overloads, c.arg)
		assert.Equal(t, c.want, got, "%s for %+v", c.overloads, c.arg)
	}
}

func TestAChoiceSaysForWhichIntsItHolds(t *testing.T) {
	_, args := choose(t, "int|long", integer(5))
	assert.Equal(t, SpanOf('I'), args[0].Band)
	_, args = choose(t, "int|long", integer(math.MinInt32-5))
	assert.Equal(t, Span{math.MinInt64, math.MinInt32 - 1}, args[0].Band)
}

func TestAChoiceThatLookedAtTheObjectIsParticular(t *testing.T) {
	_, args := choose(t, "List", value{declared: "ArrayList", actual: "ArrayList"})
	assert.False(t, args[0].Particular)
	_, args = choose(t, "ArrayList", value{declared: "List", actual: "ArrayList"})
	assert.True(t, args[0].Particular)
}

func TestWhichBoxAValueGets(t *testing.T) {
	for _, c := range []struct {
		arg    value
		target string
		want   byte
	}{
		{integer(127), "Object", 'B'}, {integer(128), "Object", 'S'}, {integer(1 << 15), "Number", 'I'}, {integer(1 << 31), "Object", 'J'},
		{integer(1), "Comparable", 'I'}, {integer(1), "Loose", 'I'}, {integer(1), "Double", 'D'}, {huge, "Object", 'J'},
		{truth, "Object", 'Z'}, {truth, "Number", 'B'}, {real, "Object", 'D'}, {real, "Float", 'F'},
		{real, "Integer", 0}, {integer(1), "String", 0}, {text, "Object", 0},
	} {
		got := BoxFor(c.arg.kind, classes[c.target], func(r Span) bool { return r.Has(c.arg.bits) })
		assert.Equal(t, string(c.want), string(got), "%+v as %s", c.arg, c.target)
	}
}
