// Package roots finds out what holds the live handles and wrappers. It copies the shape of both heaps for package leaks,
// and names what lies on the paths. It runs none of the program's code.
package roots

import (
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

const (
	mostRoots   = 200
	largeSearch = 200_000   // objects, from which the memory that it took is worth handing back
	briefBudget = 128 << 20 // about a million objects, or a second
)

var errLarge = errors.New("too large")

// Finder holds what outlasts one report. The callers of its methods hold the GIL, but for Sample and Watch.
type Finder struct {
	border  *interop.Border
	history leaks.History

	watching sync.Mutex // orders the watches
	watch    atomic.Int32

	noting   sync.Mutex // nothing under it needs the GIL
	wrappers map[cpy.Ptr]note
	stacks   map[string]string // so that equal ones share memory

	owned     owned
	isCommand func() bool // whose own jvm.Objects are no part of the program that it runs
}

// New returns the Finder of a border.
func New(border *interop.Border, isCommand func() bool) *Finder {
	return &Finder{
		border: border, isCommand: isCommand,
		wrappers: map[cpy.Ptr]note{}, stacks: map[string]string{}, owned: owned{notes: map[jni.Ref]note{}},
	}
}

// search is the making of one report.
type search struct {
	*Finder
	*census
	since  int32
	brief  bool  // it gives up on roots where the budget is too small
	budget int64 // the memory that each walk may take
	report leaks.Report
	graph  leaks.Graph

	// expected counts the wrappers that the report is about. The constants of Java's types are not among them.
	expected  int
	constants map[jni.Ref]bool
}

// Report describes what has been made since a watch began, or with 0 everything. It has no loops yet.
// A brief one has roots only if the heaps are small.
func (f *Finder) Report(watch int32, brief bool) (leaks.Report, error) {
	s := &search{Finder: f, since: watch, brief: brief, budget: budget(), constants: f.constants()}
	if brief {
		s.budget = min(s.budget, briefBudget)
	}
	s.report = leaks.Report{Types: []leaks.Type{}, Loops: []leaks.Loop{}, JavaTypes: []leaks.Type{}, Roots: []leaks.Root{}, Unseen: []string{}}
	if s.countWrappers(); s.expected == 0 && interp.Stats().Live == 0 {
		return s.report, nil
	}
	err := f.withCensus(func(c *census) (err error) {
		s.census = c
		err = s.explain()
		s.report.Types, s.report.Handles = c.types()
		s.report.Wrappers = max(s.report.Wrappers, s.expected)
		return err
	})
	if len(s.graph.Heaps[leaks.InPython].Objects)+len(s.graph.Heaps[leaks.InJava].Objects) > largeSearch {
		s.graph = leaks.Graph{}
		cpy.WithoutGIL(func() {
			debug.FreeOSMemory()
			platform.TrimHeap()
		})
	}
	if watch == 0 {
		f.history.Compare(s.report.Roots)
	}
	if left := len(s.report.Roots) - mostRoots; left > 0 {
		s.report.Roots = s.report.Roots[:mostRoots]
		s.unseen("The smallest paths are left out: %d.", left)
	}
	return s.report, err
}

func (s *search) countWrappers() {
	if s.since > 0 {
		s.expected = s.wrappersSince(s.since, s.constants)
	} else {
		s.expected = max(0, int(interp.Stats().Wrappers)-len(s.constants))
	}
	s.expected += s.OwnedSince(s.since)
}

func (s *search) unseen(format string, args ...any) {
	s.report.Unseen = append(s.report.Unseen, leaks.Printable(fmt.Sprintf(format, args...)))
}

// budget is the memory that a walk may take. A process that leaks may have little left.
func budget() int64 {
	limit := platform.MachineMemory()
	if set := interp.Settings().Memory; set > 0 {
		limit = min(limit, set)
	}
	return max((limit-platform.Resident())/2, 32<<20)
}

// explain takes the census, and fails only if it cannot.
func (s *search) explain() (err error) {
	python, failure := newPythonHeap(s)
	if failure != nil {
		s.unseen("Roots were not looked for: %v.", failure)
		return s.take(s.since)
	}
	defer python.close()
	java := &javaHeap{search: s}
	defer cpy.WithoutGIL(java.close) // the JVM takes long to drop its tags

	var tree *leaks.Tree
	python.whileStopped(func() {
		// The reference of a handle that was made after the census would seem to be held by compiled code.
		if err = s.take(s.since); err != nil {
			return
		}
		s.countWrappers()
		if failure = python.walk(); failure == nil {
			failure = java.walk(python)
		}
		if errors.Is(failure, errLarge) {
			s.unseen(leaks.TooLarge)
			return
		} else if failure != nil {
			s.unseen("Roots were not looked for: %v.", failure)
			return
		}
		tree = s.graph.Search()
		python.keep(tree)
		java.measureBuffers(tree)
	})
	if tree == nil {
		return err
	}
	python.measureBuffers()
	s.report.Roots = tree.Roots([2]leaks.Namer{leaks.InPython: python, leaks.InJava: java})

	var types leaks.Census
	for _, w := range python.wrappers {
		if w.counted {
			types.Add(java.Type(w.target), w.stack)
		}
	}
	s.report.JavaTypes, s.report.Wrappers = types.Types()
	if missing := s.expected - s.report.Wrappers; missing > 0 {
		s.unseen("No path was found to %s, which compiled code or an unfinished expression may hold.", leaks.Counted(missing, "wrapper"))
	}
	s.explainGaps(tree, java)
	return nil
}

func (s *search) explainGaps(tree *leaks.Tree, java *javaHeap) {
	pathless, inGo := 0, 0
	for _, h := range s.handles {
		switch {
		case !h.counted:
		case h.place < 0 && h.stack == "":
			inGo++
		case h.place >= 0 && !tree.Reached(leaks.InJava.Node(java.owners[h.place])):
			pathless++
		}
	}
	if pathless > 0 {
		s.unseen("No root leads to %s, as in a dead loop.", leaks.Counted(pathless, "handle"))
	}
	if inGo > 0 && interp.Cells.Sample.Load() == 0 {
		s.unseen("Go's variables cannot be named. Set gojpy.leaks.sample=1 to see where its handles were made.")
	}
}
