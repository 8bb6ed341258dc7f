package jvm

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

// The grammar of the JVM specification, 4.3, as an independent judge.
var (
	fieldGrammar  = `\[{0,255}(?:[ZBCSIJFD]|L[^.;\[/]+(?:/[^.;\[/]+)*;)`
	methodGrammar = regexp.MustCompile(`^\((?:` + fieldGrammar + `)*\)(?:V|` + fieldGrammar + `)$`)
)

func FuzzSignature(f *testing.F) {
	for _, seed := range []string{
		"()V", "(I[[JLjava/lang/String;)[Z", "(La)b;)La(;", "", "(", "()", "(V)V", "()[V", "(L;)V", "(La//b;)V", "(La.b;)V", "()VV",
		"(L\xff;)V", "(" + strings.Repeat("[", 255) + "I)V", "(" + strings.Repeat("[", 256) + "I)V",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, signature string) {
		parameters, result, err := parseSignature(signature)
		require.Equal(t, utf8.ValidString(signature) && methodGrammar.MatchString(signature), err == nil, "error: %v", err)
		if err == nil {
			require.Equal(t, signature, "("+strings.Join(parameters, "")+")"+result)
		}
	})
}
