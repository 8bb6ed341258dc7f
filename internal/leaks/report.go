// Package leaks groups what is still held into a report. It needs neither runtime.
package leaks

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
)

// Report lists the live handles, in Java and in Go, the live wrappers, and what holds them. Each list has its largest first.
type Report struct {
	Handles int    `json:"handles"`
	Types   []Type `json:"types"`
	Loops   []Loop `json:"loops"`
	// Wrappers and JavaTypes are as Handles and Types, for the Java objects that Python holds.
	Wrappers  int    `json:"wrappers"`
	JavaTypes []Type `json:"java_types"`
	// Roots has the most bytes first.
	Roots []Root `json:"roots"`
	// Unseen has a sentence for each thing that the search for roots could not see.
	Unseen []string `json:"unseen"`
	// Note says why loops could not be looked for, if so.
	Note string `json:"note,omitempty"`
}

// TooLarge is among the sentences of a report that was to be quick, and so has no roots.
const TooLarge = "The heaps are too large to look for roots after every run. -Dgojpy.leaks=true does so anyway."

// Type counts the handles or wrappers for objects of one type.
type Type struct {
	Type  string `json:"type"`
	Count int    `json:"count"`
	Sites []Site `json:"sites,omitempty"`
}

// Site counts the sampled handles or wrappers that were made by one chain of calls.
type Site struct {
	Site  string `json:"site"` // the innermost frame of the user's
	Count int    `json:"count"`
	Stack Stack  `json:"stack,omitempty"`
}

// Stack has a line for each frame, innermost first. It is a list in JSON, but text here so that sites can be compared.
type Stack string

// Frames lists them.
func (s Stack) Frames() []string {
	return strings.FieldsFunc(string(s), func(r rune) bool { return r == '\n' })
}

// MarshalJSON writes the list.
func (s Stack) MarshalJSON() ([]byte, error) { return json.Marshal(s.Frames()) }

// UnmarshalJSON reads it.
func (s *Stack) UnmarshalJSON(text []byte) error {
	var frames []string
	err := json.Unmarshal(text, &frames)
	*s = Stack(strings.Join(frames, "\n"))
	return err
}

// The heaps, as Root.Held names them.
const (
	Python = "python"
	Java   = "java"
)

// Root counts the objects of one type that one shape of path keeps alive across the border.
type Root struct {
	Held  string `json:"held"` // the heap in which they live
	Type  string `json:"type"`
	Count int    `json:"count"`
	Bytes int64  `json:"bytes"` // an estimate of what they retain
	Path  string `json:"path"`
	// Growing says that an earlier report of this process had fewer.
	Growing bool   `json:"growing,omitempty"`
	Sites   []Site `json:"sites,omitempty"`
}

// Loop counts the handles in dead loops of one shape. In the path, → is a reference in Python
// and ⇒ a chain of references in Java.
type Loop struct {
	Path  string `json:"path"`
	Count int    `json:"count"`
}

// Inherent reports whether the loop is only the two halves of one object, whose Python class extends a Java class.
// The program has no way to break it.
func Inherent(loopPath string) bool {
	python, java, _ := strings.Cut(loopPath, across)
	return python == java
}

func (r Root) key() string { return r.Path + "\n" + r.Held + r.Type }

// History remembers the last report's roots. The zero value is ready for use.
type History struct {
	mutex sync.Mutex
	last  counts
}

// Compare sets Growing on the roots that the last report had fewer of.
func (h *History) Compare(roots []Root) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	now := counts{}
	for i, root := range roots {
		before, seen := h.last[root.key()]
		roots[i].Growing, now[root.key()] = seen && before < root.Count, root.Count
	}
	h.last = now
}

// Census counts live handles, or live wrappers. The zero value is empty.
type Census struct {
	types  counts
	stacks map[string]counts
}

// Add counts one. Its stack is empty unless it was sampled, and has a line for each frame, innermost first.
func (c *Census) Add(typeName, stack string) {
	if c.types == nil {
		c.types, c.stacks = counts{}, map[string]counts{}
	}
	if c.types[typeName]++; stack != "" {
		if c.stacks[typeName] == nil {
			c.stacks[typeName] = counts{}
		}
		c.stacks[typeName][stack]++
	}
}

// Types lists them.
func (c *Census) Types() (types []Type, total int) {
	types = []Type{}
	for _, name := range largestFirst(c.types) {
		types, total = append(types, Type{Printable(name), c.types[name], c.stacks[name].sites()}), total+c.types[name]
	}
	return types, total
}

type counts map[string]int

// sites takes the keys for stacks.
func (c counts) sites() (sites []Site) {
	const mostSites = 20
	for _, stack := range largestFirst(c)[:min(len(c), mostSites)] {
		frames := strings.Split(stack, "\n")
		for i, frame := range frames {
			frames[i] = Printable(frame)
		}
		sites = append(sites, Site{frames[0], c[stack], Stack(strings.Join(frames, "\n"))})
	}
	return sites
}

func largestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
}
