package roots

import (
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/cleanup"
	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// note is what is known of a wrapper that was sampled, or made after the first watch began.
type note struct {
	stack string
	watch int32 // the last to begin before it was made
	run   uint32
}

var javaStack = interop.Static{Class: "org.jpy.Sites", Name: "stack", Signature: "()" + jni.StringType}

// Sample has the stack recorded for one in so many of Go's handles and of the wrappers. Zero is none.
func (f *Finder) Sample(every int) {
	f.watching.Lock()
	defer f.watching.Unlock()
	interp.Cells.Sample.Store(int32(every))
	f.border.NoteWrappers(every > 0 || f.watch.Load() > 0)
	if every > 0 {
		f.listOwned()
	}
}

func sampled() bool {
	every := interp.Cells.Sample.Load()
	return every > 0 && rand.Int32N(every) == 0
}

// Note is told of a wrapper's birth, and of its end if it returned true.
func (f *Finder) Note(wrapper cpy.Ptr, born bool) bool {
	n := note{watch: f.watch.Load(), run: cpy.Run()}
	if born && sampled() {
		n.stack = f.stack()
	}
	f.noting.Lock()
	defer f.noting.Unlock()
	if !born || n.stack == "" && n.watch == 0 {
		delete(f.wrappers, wrapper)
		return false
	}
	if _, known := f.stacks[n.stack]; !known {
		f.stacks[n.stack] = n.stack
	}
	n.stack = f.stacks[n.stack]
	f.wrappers[wrapper] = n
	return true
}

func (f *Finder) noteOf(wrapper cpy.Ptr) note {
	f.noting.Lock()
	defer f.noting.Unlock()
	if n := f.wrappers[wrapper]; n.run == cpy.Run() {
		return n
	}
	return note{}
}

func (f *Finder) wrappersSince(watch int32, constants map[jni.Ref]bool) (count int) {
	f.noting.Lock()
	defer f.noting.Unlock()
	for wrapper, n := range f.wrappers {
		if n.run == cpy.Run() && n.watch >= watch && !constants[*interop.RefOf(wrapper)] {
			count++
		}
	}
	return count
}

// stack lists the frames that are making a wrapper: Python's, then those of the Java or Go that called it.
func (f *Finder) stack() string {
	frames := pythonStack()
	if len(frames) < abi.SiteFrames && !jni.Current().ExceptionCheck() {
		_ = f.border.InJava(func(env jni.Env) bool { // the stack is merely shorter
			text, ok := f.border.CallStatic(env, javaStack)
			if ok {
				frames = append(frames, strings.FieldsFunc(env.String(text.Ref()), func(r rune) bool { return r == '\n' })...)
			}
			return ok
		})
	}
	return join(frames, cleanup.GoStack())
}

// OuterStack lists the frames of Python and Go for which Java is making a handle.
func OuterStack() string {
	if !cpy.HasGIL() {
		return join(cleanup.GoStack())
	}
	return join(pythonStack(), cleanup.GoStack())
}

func join(stacks ...[]string) string {
	frames := slices.Concat(stacks...)
	return strings.Join(frames[:min(len(frames), abi.SiteFrames)], "\n")
}

// pythonStack leaves the frames of libraries out, unless there are no others.
func pythonStack() []string {
	const mostSeen = 64
	if cpy.Failed() {
		return nil
	}
	defer cpy.ClearError()
	var own, libraries []string
	seen := 0
	for at := range cpy.Frames {
		file, frame := at.File, fmt.Sprintf("%s(%s:%d)", at.Function, path.Base(at.File), at.Line)
		switch {
		case path.Base(path.Dir(file)) == "jpy" || strings.HasPrefix(file, "<frozen "):
		case strings.Contains(file, "/lib/python3") || strings.Contains(file, "/lib64/python3"):
			libraries = append(libraries, frame)
		default:
			own = append(own, frame)
		}
		if seen++; seen == mostSeen || len(own) == abi.SiteFrames {
			break
		}
	}
	if len(own) == 0 {
		return libraries
	}
	return own
}
