package api_test

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"iter"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

func goFacts(t *testing.T, s subject) []string {
	const module = "github.com/gojpy/gojpy/"
	paths := []string{module + "bridge", module + "jvm", module + "py"}
	exports := map[string]string{}
	for _, line := range lines(testenv.MustRun(t, testenv.Command{
		Args: slices.Concat([]string{"go", "list", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, paths),
		Dir:  s.root, Limit: buildLimit,
	}).Stdout) {
		path, file, _ := strings.Cut(line, " ")
		exports[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exports[path])
	})
	var packages []*types.Package
	for _, path := range paths {
		pkg, err := compiled.Import(path)
		require.NoError(t, err)
		packages = append(packages, pkg)
	}
	if s.commit == "" {
		return describeGo(readListing(t, "go"), packages...)
	}
	facts := describeGo(nil, packages...)
	for _, fact := range facts {
		assert.NotContains(t, fact, module, "this type has no public name, so its members would go unchecked")
	}
	return facts
}

func TestGoChangesAreToldApart(t *testing.T) {
	const old = "type R struct{ N int `json:\"n\"` }; func (R) M(a int) {}; type I interface{ A() }; func F[T int](r []R, t T) {}"
	describe := func(released []string, source string) []string {
		files := token.NewFileSet()
		file, err := parser.ParseFile(files, "", "package p; "+source, 0)
		require.NoError(t, err)
		pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
		require.NoError(t, err)
		return describeGo(released, pkg)
	}
	released := describe(nil, old)
	for _, c := range []struct{ from, to, want string }{
		{"type R ", "type R = moved; type Also = R; type moved ", ""},
		{"{ N int `json:\"n\"` }", "{ inner }; type inner struct{ N int `json:\"n\"` }", "lost: p.R.N can be set in a literal"},
		{"{ N", "{ More int; N", ""},
		{"a int", "b int", ""},
		{"[T int](r []R, t T)", "[U int | uint](r []R, t U)", ""},
		{`"n"`, `"count"`, `lost: p.R.N has the JSON tag "n"`},
		{"N int", "N int64", "lost: p.R.N is a field of type int"},
		{"{ N", "{ hidden []int; N", "lost: p.R is comparable"},
		{"(R) M", "(*R) M", "lost: p.R has the method M(int)"},
		{"A()", "A(); B()", "new demand: p.I needs the method B"},
		{"T int", "T uint", "lost: p.F admits int for T0"},
		{"t T)", "t T, more ...int)", "lost: p.F is a func[T0]([]p.R, T0)"},
	} {
		require.Contains(t, old, c.from)
		assert.Equal(t, c.want, strings.Join(breaks(released, describe(released, strings.Replace(old, c.from, c.to, 1))), "\n"), c.to)
	}
}

// goDescriber calls each type by its public name, so that it does not matter which package declares it.
type goDescriber struct {
	names map[*types.TypeName]string
	facts []string
}

// describeGo returns the facts of the packages. Of several names for one type it prefers a released one.
func describeGo(released []string, packages ...*types.Package) []string {
	var objects []types.Object
	d := goDescriber{names: map[*types.TypeName]string{}}
	for _, pkg := range packages {
		for _, name := range slices.DeleteFunc(pkg.Scope().Names(), func(name string) bool { return !token.IsExported(name) }) {
			object := pkg.Scope().Lookup(name)
			objects = append(objects, object)
			_, isType := object.(*types.TypeName)
			if named, isNamed := types.Unalias(object.Type()).(*types.Named); isType && isNamed && named.TypeArgs() == nil {
				first := d.names[named.Obj()]
				if first == "" || !slices.Contains(released, first) && slices.Contains(released, publicName(object)) {
					d.names[named.Obj()] = publicName(object)
				}
			}
		}
	}
	for _, object := range objects {
		d.object(object)
	}
	return d.facts
}

func publicName(object types.Object) string { return object.Pkg().Name() + "." + object.Name() }

func (d *goDescriber) add(format string, args ...any) {
	d.facts = append(d.facts, fmt.Sprintf(format, args...))
}

func (d *goDescriber) object(object types.Object) {
	name, t := publicName(object), types.Unalias(object.Type())
	d.add("%s", name)
	switch object := object.(type) {
	case *types.Const:
		d.add("%s is the constant %s of type %s", name, object.Val().ExactString(), d.text(t))
	case *types.Var:
		d.add("%s is a variable of type %s", name, d.text(t))
	case *types.Func:
		d.add("%s is a %s", name, d.text(t))
		d.constraints(name, object.Signature().TypeParams())
	case *types.TypeName:
		if same := d.text(t); same != name {
			d.add("%s is the same type as %s", name, same)
		} else {
			d.definedType(name, t.(*types.Named))
		}
	}
}

// constraints lists a union term by term, since it may grow.
func (d *goDescriber) constraints(name string, parameters *types.TypeParamList) {
	for p := range parameters.TypeParams() {
		constraint := types.Unalias(p.Constraint())
		if literal, ok := constraint.(*types.Interface); ok && literal.NumEmbeddeds() == 1 && literal.NumMethods() == 0 {
			constraint = literal.EmbeddedType(0)
		}
		union, isUnion := constraint.(*types.Union)
		if !isUnion {
			d.add("%s admits %s for %s", name, d.text(constraint), d.text(p))
			continue
		}
		for term := range union.Terms() {
			d.add("%s admits %s for %s", name, d.term(term), d.text(p))
		}
	}
}

func (d *goDescriber) definedType(name string, t *types.Named) {
	d.constraints(name, t.TypeParams())
	if types.Comparable(t) {
		d.add("%s is comparable", name)
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		d.add("%s is a struct%s", name, d.parameters(t.TypeParams()))
		d.fields(name, t, underlying, map[*types.Struct]bool{})
	case *types.Interface:
		d.add("%s is an interface%s", name, d.parameters(t.TypeParams()))
		for method := range underlying.Methods() {
			d.add("%s needs the method %s", name, method.Name())
		}
		if !underlying.IsMethodSet() {
			d.add("%s is the constraint %s", name, d.text(underlying))
		}
	default:
		d.add("%s%s is a %s", name, d.parameters(t.TypeParams()), d.text(underlying))
	}
	for _, receiver := range []types.Type{t, types.NewPointer(t)} {
		for method := range types.NewMethodSet(receiver).Methods() {
			if method.Obj().Exported() {
				d.add("%s has the method %s", d.text(receiver), d.method(method.Obj().Name(), method.Type()))
			}
		}
	}
}

// fields lists those fields of s, and of the structs embedded in it, that can be selected from owner.
func (d *goDescriber) fields(name string, owner types.Type, s *types.Struct, seen map[*types.Struct]bool) {
	seen[s] = true
	for i := range s.NumFields() {
		field := s.Field(i)
		if selected, _, _ := types.LookupFieldOrMethod(owner, true, nil, field.Name()); selected == field {
			d.add("%s.%s is a field of type %s", name, field.Name(), d.text(field.Type()))
			if tag, ok := reflect.StructTag(s.Tag(i)).Lookup("json"); ok {
				d.add("%s.%s has the JSON tag %q", name, field.Name(), tag)
			} else {
				d.add("%s.%s has no JSON tag", name, field.Name())
			}
			if s == owner.Underlying() {
				d.add("%s.%s can be set in a literal", name, field.Name())
			}
		}
		inner := field.Type().Underlying()
		if pointer, ok := inner.(*types.Pointer); ok {
			inner = pointer.Elem().Underlying()
		}
		if inner, ok := inner.(*types.Struct); ok && field.Embedded() && !seen[inner] {
			d.fields(name, owner, inner, seen)
		}
	}
}

// text writes a type without what programs cannot see: aliases, and the names of parameters.
func (d *goDescriber) text(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Named:
		name, isPublic := d.names[t.Obj()]
		if !isPublic {
			name = t.Obj().Name()
			if t.Obj().Pkg() != nil {
				name = t.Obj().Pkg().Path() + "." + name
			}
		}
		return name + enclose("[", mapped(t.TypeArgs().Types(), d.text), "]")
	case *types.Basic:
		return types.Typ[t.Kind()].Name() // byte is uint8
	case *types.TypeParam:
		return fmt.Sprint("T", t.Index())
	case *types.Pointer:
		return "*" + d.text(t.Elem())
	case *types.Slice:
		return "[]" + d.text(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), d.text(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", d.text(t.Key()), d.text(t.Elem()))
	case *types.Chan:
		return map[types.ChanDir]string{types.SendRecv: "chan ", types.SendOnly: "chan<- ", types.RecvOnly: "<-chan "}[t.Dir()] + d.text(t.Elem())
	case *types.Union:
		return strings.Join(slices.Sorted(slices.Values(mapped(t.Terms(), d.term))), " | ")
	case *types.Interface:
		if t.Empty() {
			return "any"
		}
		methods := mapped(t.ExplicitMethods(), func(m *types.Func) string { return d.method(m.Name(), m.Type()) })
		return "interface{" + strings.Join(append(mapped(t.EmbeddedTypes(), d.text), methods...), "; ") + "}"
	case *types.Signature:
		typeOf := func(v *types.Var) string { return d.text(v.Type()) }
		in := mapped(t.Params().Variables(), typeOf)
		if t.Variadic() {
			in[len(in)-1] = "..." + strings.TrimPrefix(in[len(in)-1], "[]")
		}
		return "func" + d.parameters(t.TypeParams()) + "(" + strings.Join(in, ", ") + ")" +
			enclose(" (", mapped(t.Results().Variables(), typeOf), ")")
	default:
		return t.String()
	}
}

func (d *goDescriber) method(name string, signature types.Type) string {
	return name + strings.TrimPrefix(d.text(signature), "func")
}

func (d *goDescriber) parameters(list *types.TypeParamList) string {
	return enclose("[", mapped(list.TypeParams(), func(p *types.TypeParam) string { return d.text(p) }), "]")
}

func (d *goDescriber) term(term *types.Term) string {
	if term.Tilde() {
		return "~" + d.text(term.Type())
	}
	return d.text(term.Type())
}

func mapped[T any](items iter.Seq[T], text func(T) string) []string {
	var texts []string
	for item := range items {
		texts = append(texts, text(item))
	}
	return texts
}

func enclose(left string, items []string, right string) string {
	if len(items) == 0 {
		return ""
	}
	return left + strings.Join(items, ", ") + right
}
