package interp

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"time"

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
	call, err := os.ReadFile(fmt.Sprintf("/proc/self/task/%d/syscall", s.id))
	// Newer versions of CPython do not end such a thread, but leave it in pause(2) for ever.
	const pause = "34 "
	return os.IsNotExist(err) || runtime.GOARCH == "amd64" && strings.HasPrefix(string(call), pause)
}

// ThreadName describes a thread of this process by its kernel name and id.
func ThreadName(id int) string {
	name, _ := os.ReadFile(fmt.Sprintf("/proc/self/task/%d/comm", id))
	return fmt.Sprintf("thread %q (tid %d)", strings.TrimSpace(string(name)), id)
}
