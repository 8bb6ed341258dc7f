// Package leaks groups what is still held into a report. It needs neither runtime.
package leaks

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Report lists the live handles, in Java and in Go. Each list has its largest count first.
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

// Type counts the handles to objects of one Python type.
type Type struct {
	Type  string `json:"type"`
	Count int    `json:"count"`
	Sites []Site `json:"sites,omitempty"`
}

// Site counts the sampled handles or wrappers that were made by one chain of calls.
type Site struct {
	Site  string   `json:"site"` // the innermost frame of the user's
	Count int      `json:"count"`
	Stack []string `json:"stack,omitempty"` // innermost first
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

// String gives the report for people, with its lists cut short.
func (r Report) String() string {
	const mostTypes, mostSites = 20, 5
	var text strings.Builder
	fmt.Fprintf(&text, "gojpy leak report: live handles: %d\n", r.Handles)
	for _, t := range r.Types[:min(len(r.Types), mostTypes)] {
		fmt.Fprintf(&text, "%9d  %s\n", t.Count, t.Type)
		for _, site := range t.Sites[:min(len(t.Sites), mostSites)] {
			fmt.Fprintf(&text, "%11s%d sampled at %s\n", "", site.Count, site.Site)
		}
	}
	if len(r.Types) > mostTypes {
		fmt.Fprintf(&text, "%11sand %d more types\n", "", len(r.Types)-mostTypes)
	}
	if len(r.Loops) > 0 {
		text.WriteString("Dead loops across the heaps, which only a cycle pass frees:\n")
	}
	for _, loop := range r.Loops {
		fmt.Fprintf(&text, "%9d  %s\n", loop.Count, loop.Path)
	}
	if r.Note != "" {
		fmt.Fprintf(&text, "Loops were not looked for: %s\n", r.Note)
	}
	return text.String()
}

// Census counts live handles. The zero value is empty.
type Census struct {
	counts map[string]int
	sites  map[string]map[string]int
}

// Add counts one handle. Its site is empty unless it was sampled.
func (c *Census) Add(pythonType, site string) {
	if c.counts == nil {
		c.counts, c.sites = map[string]int{}, map[string]map[string]int{}
	}
	if c.counts[pythonType]++; site != "" {
		if c.sites[pythonType] == nil {
			c.sites[pythonType] = map[string]int{}
		}
		c.sites[pythonType][site]++
	}
}

// Report has no loops yet.
func (c *Census) Report() Report {
	report := Report{Types: []Type{}, Loops: []Loop{}}
	for _, name := range largestFirst(c.counts) {
		t := Type{Type: name, Count: c.counts[name]}
		for _, site := range largestFirst(c.sites[name]) {
			t.Sites = append(t.Sites, Site{Site: site, Count: c.sites[name][site]})
		}
		report.Types, report.Handles = append(report.Types, t), report.Handles+t.Count
	}
	return report
}

func largestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
}
