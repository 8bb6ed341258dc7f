// Command abigen writes the copies of package abi for C, Java and Python. go generate runs it in that package's folder.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const notice = "Code generated from internal/abi/abi.go by go generate. DO NOT EDIT.\n"

func main() {
	files, err := copies(".")
	for name, text := range files {
		err = errors.Join(err, os.WriteFile(name, []byte(text), 0o644))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// copies returns the generated files by their paths, given the folder of package abi.
func copies(dir string) (map[string]string, error) {
	positions := token.NewFileSet()
	source, err := parser.ParseFile(positions, filepath.Join(dir, "abi.go"), nil, 0)
	if err != nil {
		return nil, err
	}
	config := types.Config{Importer: importer.ForCompiler(positions, "source", nil)}
	pkg, err := config.Check("abi", positions, []*ast.File{source}, nil)
	if err != nil {
		return nil, err
	}
	scope := pkg.Scope()
	names := slices.SortedFunc(slices.Values(scope.Names()), func(a, b string) int {
		return cmp.Compare(scope.Lookup(a).Pos(), scope.Lookup(b).Pos())
	})
	var w writer
	for _, name := range names {
		if c, ok := scope.Lookup(name).(*types.Const); ok {
			w.constant(strings.ToUpper(snake(name)), c.Val())
		} else if s, ok := scope.Lookup(name).Type().Underlying().(*types.Struct); ok {
			w.layout(snake(name), s)
		}
	}
	return map[string]string{
		filepath.Join(dir, "abi.h"): "// " + notice + "// clang-format off\n#pragma once\n#include <stdint.h>\n\n" + w.c,
		filepath.Join(dir, "../../java/src/org/jpy/Abi.java"): "// " + notice +
			"package org.jpy;\n\nfinal class Abi {\n" + w.java + "\n  private Abi() {}\n}\n",
		filepath.Join(dir, "../../python/jpy/_abi.py"): "# " + notice + w.python,
	}, nil
}

var wordEnd = regexp.MustCompile(`([a-z])([A-Z])`)

func snake(name string) string { return strings.ToLower(wordEnd.ReplaceAllString(name, "${1}_$2")) }

type writer struct{ c, java, python string }

func (w *writer) constant(name string, value constant.Value) {
	text := value.ExactString()
	w.python += fmt.Sprintf("%s = %s\n", name, text)
	if value.Kind() == constant.String {
		w.c += fmt.Sprintf("#define ABI_%s %s\n", name, text)
		w.java += fmt.Sprintf("  static final String %s = %s;\n", name, text)
		return
	}
	w.c += fmt.Sprintf("enum { ABI_%s = %s };\n", name, value)
	w.number(name, value)
}

func (w *writer) number(name string, value any) {
	w.java += fmt.Sprintf("  static final int %s = %v;\n", strings.ToUpper(name), value)
}

// layout also has the C compiler confirm each offset.
func (w *writer) layout(name string, s *types.Struct) {
	sizes, fields := types.SizesFor("gc", "amd64"), slices.Collect(s.Fields())
	members, checks := "", ""
	for i, offset := range sizes.Offsetsof(fields) {
		field := snake(fields[i].Name())
		members += "  " + declare(fields[i].Type(), field) + ";\n"
		if field != "_" {
			checks += fmt.Sprintf("_Static_assert(__builtin_offsetof(abi_%s, %s) == %d, \"as in Go\");\n", name, field, offset)
			w.number(name+"_"+field, offset)
		}
	}
	w.c += fmt.Sprintf("typedef struct {\n%s} abi_%s;\n%s", members, name, checks)
	w.number(name+"_bytes", sizes.Sizeof(s))
}

// declare knows integers, atomic ones, arrays, and the package's own structs.
func declare(t types.Type, name string) string {
	switch under := t.Underlying().(type) {
	case *types.Array:
		return declare(under.Elem(), fmt.Sprintf("%s[%d]", name, under.Len()))
	case *types.Basic:
		return under.Name() + "_t " + name
	}
	if integer, ok := strings.CutPrefix(t.String(), "sync/atomic."); ok {
		return strings.ToLower(integer) + "_t " + name
	}
	return "abi_" + snake(strings.TrimPrefix(t.String(), "abi.")) + " " + name
}
