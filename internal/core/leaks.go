package core

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// LeakReport lists the live handles, in Java and in Go. Each list has its largest count first.
type LeakReport struct {
	Handles int        `json:"handles"`
	Types   []LeakType `json:"types"`
	Loops   []LeakLoop `json:"loops"`
	// Note says why loops could not be looked for, if so.
	Note string `json:"note,omitempty"`
}

// LeakType counts the handles to objects of one Python type.
type LeakType struct {
	Type  string     `json:"type"`
	Count int        `json:"count"`
	Sites []LeakSite `json:"sites,omitempty"`
}

// LeakSite counts the sampled handles that were made at one line of Java.
type LeakSite struct {
	Site  string `json:"site"`
	Count int    `json:"count"`
}

// LeakLoop counts the handles in dead loops of one shape. In the path, → is a reference in Python
// and ⇒ a chain of references in Java.
type LeakLoop struct {
	Path  string `json:"path"`
	Count int    `json:"count"`
}

// String gives the report for people, with its lists cut short.
func (r LeakReport) String() string {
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

func leakText(asJSON bool) (string, error) {
	report, err := Leaks()
	if err != nil || !asJSON {
		return report.String(), err
	}
	text, err := json.Marshal(report)
	return string(text), err
}

// Leaks collects what can be collected without a cycle pass, and reports the rest.
func Leaks() (report LeakReport, err error) {
	refused := interp.Hold(cpy.Caller, 0, func() {
		settle()
		if report, err = census(); err != nil {
			return
		}
		report.Loops = []LeakLoop{}
		if failure := exclusively(patience, func(s scope) error {
			return s.examine(func(r *round) (err error) {
				if m := r.graph.Mirror(); len(m.Handles) > 0 {
					if err = r.judge(m); err == nil {
						report.Loops = r.loops()
					}
				}
				return err
			})
		}); failure != nil {
			report.Note = failure.Error()
		}
	})
	return report, cmp.Or(refused, err)
}

// settle runs all collectors until they find no more dead handles. The caller holds the GIL.
func settle() {
	const mostRounds = 8 // each frees one more link of a chain that alternates sides
	for range mostRounds {
		collectPython()
		before := interp.Stats()
		if before.Live > javaHandles() {
			interp.CollectGo()
		}
		if javaHandles() > 0 && collectJava() == nil {
			guest{}.Notice()
		}
		if interp.Engine.DrainAll() == 0 && interp.Stats().Live >= before.Live {
			return
		}
	}
}

var (
	takeCensus  = later{class: "org.jpy.Census", name: "take", signature: "(I)[" + objectType}
	closeCensus = later{class: "org.jpy.Census", name: "close", signature: "([" + objectType + ")V"}
)

func census() (report LeakReport, err error) {
	counts, sites := map[string]int{}, map[string]map[string]int{}
	count := func(pointer uintptr, site string) {
		name := cpy.Ptr(pointer).TypeName()
		report.Handles++
		if counts[name]++; site != "" {
			if sites[name] == nil {
				sites[name] = map[string]int{}
			}
			sites[name][site]++
		}
	}
	for _, cell := range interp.Cells.Live() {
		if cell.Run == cpy.Run() && cell.Acquire() {
			if count(cell.Ref, ""); cell.Done() {
				interp.Release(cell.Ref, cell.Run)
			}
		}
	}
	if linked.Load() {
		err = inJava(func(env jni.Env) bool { return countJavas(env, count) })
	}
	report.Types = []LeakType{}
	for _, name := range largestFirst(counts) {
		t := LeakType{Type: name, Count: counts[name]}
		for _, site := range largestFirst(sites[name]) {
			t.Sites = append(t.Sites, LeakSite{site, sites[name][site]})
		}
		report.Types = append(report.Types, t)
	}
	return report, err
}

func countJavas(env jni.Env, count func(pointer uintptr, site string)) bool {
	taken, ok := takeCensus.call(env, jni.Value(cpy.Run()))
	if !ok {
		return false
	}
	pointers, _ := env.GetElement(taken.Ref(), 1)
	names, _ := env.GetElement(taken.Ref(), 2)
	sites := readStrings(env, names)
	for i, pointer := range (scope{Env: env}).pointers(pointers) {
		if pointer != 0 {
			count(pointer, sites[i])
		}
	}
	_, ok = closeCensus.call(env, taken)
	return ok
}

func largestFirst(counts map[string]int) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})
}
