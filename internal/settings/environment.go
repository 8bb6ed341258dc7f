package settings

import (
	"os"
	"slices"
	"strings"
)

// WithEnvironment returns all the options that a JVM created with these would read, in the order in which it would.
func WithEnvironment(options []string) []string {
	return slices.Concat(words(os.Getenv("JAVA_TOOL_OPTIONS")), options, words(os.Getenv("_JAVA_OPTIONS")))
}

// words splits a variable of options as the JVM does: at spaces, except inside quotes.
func words(text string) []string {
	var all []string
	var word []byte
	var quote byte
	for _, c := range []byte(text + " ") {
		switch {
		case quote != 0 && c == quote:
			quote = 0
		case quote == 0 && (c == '"' || c == '\''):
			quote = c
		case quote != 0 || !strings.ContainsRune(" \t\r\n\f", rune(c)):
			word = append(word, c)
		case word != nil:
			all, word = append(all, string(word)), nil
		}
	}
	return all
}
