package interp

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// survivor is a daemon thread of Python's that outlived its run. If it woke during the next
// run, it would use a freed thread state.
type survivor struct {
	id   int // 0 if unknown
	name string
}

// survivors is guarded by life.
var survivors []survivor

func noteSurvivors() {
	list := Support().Call("survivors")
	defer list.Release()
	pairs, tuple := list.Items()
	defer tuple.Release()
	for _, pair := range pairs {
		if fields, holder := pair.Items(); holder != 0 {
			name, _ := fields[1].Text()
			survivors = append(survivors, survivor{int(fields[0].Classify().Bits), name})
			holder.Release()
		}
	}
	if cpy.Failed() {
		cpy.ReportError()
	}
}

// checkSurvivors gives them a moment: each ends or parks as soon as it wants the GIL.
func checkSurvivors() error {
	deadline := time.Now().Add(exitWait)
	for {
		if survivors = slices.DeleteFunc(survivors, survivor.harmless); len(survivors) == 0 {
			return nil
		}
		if time.Now().After(deadline) {
			var names []string
			for _, s := range survivors {
				names = append(names, fmt.Sprintf("%q", s.name))
			}
			return fmt.Errorf("py: cannot restart while threads of the last interpreter survive: %s (end daemon threads before stopping)",
				strings.Join(names, ", "))
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func (s survivor) harmless() bool {
	if s.id == 0 {
		return false
	}
	// A thread in Java or Go checks the run before it retakes the GIL.
	if slices.ContainsFunc(cpy.Threads(), func(t cpy.Thread) bool {
		return t.ID == s.id && (t.Activity == cpy.Parked || t.Activity == cpy.InForeignCode)
	}) {
		return true
	}
	// Newer versions of CPython do not end such a thread, but leave it paused for ever.
	return platform.GoneOrPaused(s.id)
}
