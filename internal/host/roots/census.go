package roots

import (
	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

var (
	takeCensus  = interop.Static{Class: "org.jpy.Census", Name: "take", Signature: "(II)[" + jni.ObjectType}
	closeCensus = interop.Static{Class: "org.jpy.Census", Name: "close", Signature: "([" + jni.ObjectType + ")V"}
	beginWatch  = interop.Static{Class: "org.jpy.Census", Name: "watch", Signature: "(I)V"}
	anySince    = interop.Static{Class: "org.jpy.Census", Name: "anySince", Signature: "(II)Z"}
)

type handle struct {
	object  cpy.Ptr
	stack   string
	counted bool // it is younger than the watch
	place   int  // in the array of Java's, or -1 for one of Go's
}

// census lists the live handles, none of which can be released while it is in use.
type census struct {
	handles []handle
	env     jni.Env // zero without a JVM
	array   jni.Ref
}

func (c census) types() ([]leaks.Type, int) {
	var types leaks.Census
	for _, h := range c.handles {
		if h.counted {
			types.Add(h.object.TypeName(), h.stack)
		}
	}
	return types.Types()
}

// HandleTypes counts the live handles, and walks no heap.
func (f *Finder) HandleTypes() (types []leaks.Type) {
	_ = f.withCensus(0, func(c census) { types, _ = c.types() }) // a report fails likewise, and says so
	return types
}

func (f *Finder) withCensus(watch int32, use func(census)) error {
	var c census
	cells := interp.Cells.Live()
	for i, cell := range cells {
		if cell.Run == cpy.Run() && cell.Acquire() {
			c.handles = append(c.handles, handle{cpy.Ptr(cell.Ref), cell.Stack(), cell.MadeSince(watch), -1})
		} else {
			cells[i] = nil
		}
	}
	defer func() {
		for _, cell := range cells {
			if cell != nil && cell.Done() {
				interp.Release(cell.Ref, cell.Run)
			}
		}
	}()
	if !f.border.Linked() {
		use(c)
		return nil
	}
	return f.border.InJava(func(env jni.Env) (ok bool) {
		taken, ok := f.border.CallStatic(env, takeCensus, jni.Value(cpy.Run()), jni.Value(watch))
		if !ok {
			return false
		}
		defer func() { _, ok = f.border.CallStatic(env, closeCensus, taken) }()
		part := func(i int) jni.Ref {
			array, _ := env.GetElement(taken.Ref(), i)
			return array
		}
		c.env, c.array = env, part(0)
		stacks, young := env.Strings(part(2)), jni.TakeArray[bool](env, 'Z', part(3))
		for i, object := range jni.TakeArray[cpy.Ptr](env, 'J', part(1)) {
			if object != 0 {
				c.handles = append(c.handles, handle{object, stacks[i], young[i], i})
			}
		}
		use(c)
		return true
	})
}

// Watch marks what is alive now as old, and returns the number by which to ask for what is younger.
func (f *Finder) Watch() int32 {
	f.watching.Lock()
	defer f.watching.Unlock()
	watch := f.watch.Add(1)
	f.border.NoteWrappers(true)
	interp.Cells.Watch(watch)
	_ = f.border.InJava(func(env jni.Env) bool { // without a JVM there is nothing old in it
		_, ok := f.border.CallStatic(env, beginWatch, jni.Value(watch))
		return ok
	})
	return watch
}

// AnySince reports whether a handle or wrapper that is younger than a watch may be alive.
func (f *Finder) AnySince(watch int32) bool {
	for _, cell := range interp.Cells.Live() {
		if cell.Run == cpy.Run() && cell.MadeSince(watch) {
			return true
		}
	}
	if !f.border.Linked() {
		return false
	}
	var found jni.Value
	err := f.border.InJava(func(env jni.Env) (ok bool) {
		found, ok = f.border.CallStatic(env, anySince, jni.Value(cpy.Run()), jni.Value(watch))
		return ok
	})
	return err != nil || found.Bool() || f.wrappersSince(watch, f.constants()) > 0
}

func (f *Finder) constants() map[jni.Ref]bool {
	constants := map[jni.Ref]bool{}
	for _, ref := range f.border.Constants() {
		constants[ref] = true
	}
	return constants
}
