package settings

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
)

// keys lists every property with one of our prefixes: those that Read asks for, and two that it need not.
var keys = sync.OnceValue(func() []string {
	all := []string{"gojpy.loaded", "PyObject.reference_type"}
	_, _ = read(func(key string) (string, bool) {
		all = append(all, key)
		return "", false
	}, "")
	return all
})

// Names returns those of the properties that JVM options set.
func Names(options []string) (names []string) {
	for _, option := range options {
		if property, ok := strings.CutPrefix(option, "-D"); ok {
			name, _, _ := strings.Cut(property, "=")
			names = append(names, name)
		}
	}
	return names
}

// Misspelt returns a message for each of the names, and of those in OverrideVariable, that looks like ours but is not.
func Misspelt(names []string) (messages []string) {
	names = slices.AppendSeq(slices.Clone(names), maps.Keys(overrides(os.Getenv(OverrideVariable))))
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		lower := strings.ToLower(name)
		if (strings.HasPrefix(lower, "gojpy.") || strings.HasPrefix(lower, "pyobject.")) && !slices.Contains(keys(), name) {
			nearest := slices.MinFunc(keys(), func(a, b string) int {
				return distance(lower, strings.ToLower(a)) - distance(lower, strings.ToLower(b))
			})
			messages = append(messages, fmt.Sprintf("the property %q does not exist, and is ignored (the nearest is %s)", name, nearest))
		}
	}
	return messages
}

var warned sync.Map

// Warn prints each message of Misspelt on standard error, once in the life of the process.
func Warn(names []string) {
	for _, message := range Misspelt(names) {
		if _, again := warned.LoadOrStore(message, true); !again {
			fmt.Fprintln(os.Stderr, "gojpy:", message)
		}
	}
}

// distance counts the bytes that must be added, removed or changed to turn a into b.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			if a[i] != b[j] {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
