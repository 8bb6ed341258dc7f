package cleanup

import (
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"runtime"
	"strings"
	"sync"

	"github.com/gojpy/gojpy/internal/abi"
)

// note is what leak reports know of a cell. It never changes, so cells share it.
type note struct {
	stack string
	watch int32 // the first that began while the cell was alive, or 0
}

var (
	notes    sync.Map // by stack
	plumbing = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(runtime\.|reflect\.|testing\.|_cgoexp|github\.com/gojpy/gojpy/((py|jvm|bridge)\.|internal/))`)
	})
)

func (c *Cell) sample(every int32) {
	if rand.Int32N(every) == 0 {
		stack := strings.Join(GoStack(), "\n")
		shared, _ := notes.LoadOrStore(stack, &note{stack: stack})
		c.note.Store(shared.(*note))
	}
}

// GoStack lists the innermost frames of the program's own Go code on this goroutine.
func GoStack() (stack []string) {
	var callers [64]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers[:])])
	for more := true; more && len(stack) < abi.SiteFrames; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.HasPrefix(frame.Function, "github.com/gojpy/gojpy/internal/cli/") {
			break // what called the command is no part of the program that it runs
		}
		if !plumbing().MatchString(frame.Function) {
			stack = append(stack, fmt.Sprintf("%s(%s:%d)", path.Base(frame.Function), path.Base(frame.File), frame.Line))
		}
	}
	return stack
}

// Stack returns the frames that made the cell, a line each, if it was sampled.
func (c *Cell) Stack() string {
	if n := c.note.Load(); n != nil {
		return n.stack
	}
	return ""
}

// MadeSince reports whether the cell is younger than a watch. All are younger than watch 0.
func (c *Cell) MadeSince(watch int32) bool {
	n := c.note.Load()
	return n == nil || n.watch == 0 || n.watch > watch
}

// Watch marks the live cells as older than a watch, whose number exceeds all before it.
func (cs *Cells) Watch(watch int32) {
	for _, c := range cs.Live() {
		if c.MadeSince(watch) {
			c.note.Store(&note{c.Stack(), watch})
		}
	}
}
