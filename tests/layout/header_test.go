// Package layout compares what gojpy has compiled in about CPython and the JVM with their own headers.
package layout

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/gojpy/gojpy/internal/dev/testenv"
)

// A fact is a number, as C expressions under our header and under the real ones.
type fact struct{ ours, real string }

func same(expression string) fact { return fact{expression, expression} }

// header is what a layout.h declares.
type header struct {
	constants []string
	scalars   []string
	structs   map[string][]string // the fields of each, without those that only take up room
}

var (
	comment    = regexp.MustCompile(`//.*`)
	constant   = regexp.MustCompile(`(\w+) = |#define (\w+)`)
	scalar     = regexp.MustCompile(`(?m)^typedef \w+ (j\w+);`)
	structure  = regexp.MustCompile(`typedef (?:struct|union)[ \w]*\{([^}]*)\} (\w+);`)
	decoration = regexp.MustCompile(`\)\([^)]*\)|\[\d+\]`)
	field      = regexp.MustCompile(`(\w+)[,;]`)
	filler     = regexp.MustCompile(`^_(\d|room)$`)
)

func parse(t *testing.T, path string) header {
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	text, h := comment.ReplaceAllString(string(data), ""), header{structs: map[string][]string{}}
	for _, match := range constant.FindAllStringSubmatch(text, -1) {
		h.constants = append(h.constants, match[1]+match[2])
	}
	for _, match := range scalar.FindAllStringSubmatch(text, -1) {
		h.scalars = append(h.scalars, match[1])
	}
	for _, match := range structure.FindAllStringSubmatch(text, -1) {
		for _, name := range field.FindAllStringSubmatch(decoration.ReplaceAllString(match[1], ""), -1) {
			if !filler.MatchString(name[1]) {
				h.structs[match[2]] = append(h.structs[match[2]], name[1])
			}
		}
	}
	require.Equal(t, strings.Count(text, "} ")-strings.Count(text, "} \n"), len(h.structs), "a struct of %s was not understood", path)
	return h
}

// fields compares the place and size of each field of our struct with the real one's, less a leading part.
func fields(ours, real, less string, names []string) (facts []fact) {
	for _, name := range names {
		facts = append(facts,
			fact{fmt.Sprintf("offsetof(%s, %s)", ours, name), fmt.Sprintf("offsetof(%s, %s) - %s", real, name, less)},
			fact{fmt.Sprintf("sizeof ((%s *)0)->%s", ours, name), fmt.Sprintf("sizeof ((%s *)0)->%s", real, name)})
	}
	return facts
}

// evaluate compiles and runs a program that prints the expressions.
func evaluate(t *testing.T, prelude string, expressions, flags []string) []string {
	source := prelude + "\n#include <stddef.h>\n#include <stdio.h>\nint main(void) {\n"
	for _, expression := range expressions {
		source += fmt.Sprintf("printf(\"%%lld\\n\", (long long)(%s));\n", expression)
	}
	program := filepath.Join(t.TempDir(), "facts")
	testenv.MustRun(t, testenv.Command{
		Args: slices.Concat([]string{"cc", "-w", "-o", program}, flags, []string{testenv.WriteFile(t, program+".c", source+"}\n")}),
	})
	return strings.Fields(testenv.MustRun(t, testenv.Command{Args: []string{program}}).Stdout)
}

// disagreements returns a line for each fact that has another value under the real headers.
func disagreements(t *testing.T, facts []fact, ourPrelude, realPrelude string, flags ...string) (lines []string) {
	var ours, real []string
	for _, f := range facts {
		ours, real = append(ours, f.ours), append(real, f.real)
	}
	have, want := evaluate(t, ourPrelude, ours, nil), evaluate(t, realPrelude, real, flags)
	require.Len(t, have, len(facts))
	for i, f := range facts {
		if have[i] != want[i] {
			lines = append(lines, fmt.Sprintf("%s is %s, but %s is %s", f.ours, have[i], f.real, want[i]))
		}
	}
	return lines
}

func include(paths ...string) (text string) {
	for _, path := range paths {
		text += fmt.Sprintf("#include %q\n", path)
	}
	return text
}

func TestAMovedFieldIsNoticed(t *testing.T) {
	ours := testenv.WriteFile(t, filepath.Join(t.TempDir(), "layout.h"), "typedef struct { int _0[2], rem; } div_start;\n")
	facts := fields("div_start", "div_t", "0", parse(t, ours).structs["div_start"])
	assert.Equal(t, []string{"offsetof(div_start, rem) is 8, but offsetof(div_t, rem) - 0 is 4"},
		disagreements(t, facts, include(ours), include("stdlib.h")))
}
