package roots

import (
	"errors"

	"github.com/gojpy/gojpy/internal/cleanup"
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

// census lists the live handles, none of which can be released between take and the end of withCensus.
type census struct {
	finder  *Finder
	env     jni.Env // zero without a JVM
	handles []handle
	cells   []*cleanup.Cell
	taken   jni.Value // what Java's Census gave
}

// withCensus lends one that has not been taken yet.
func (f *Finder) withCensus(use func(*census) error) (err error) {
	c := &census{finder: f}
	defer func() {
		for _, cell := range c.cells {
			if cell.Done() {
				interp.Release(cell.Ref, cell.Run)
			}
		}
	}()
	if !f.border.Linked() {
		return use(c)
	}
	failure := f.border.InJava(func(env jni.Env) (ok bool) {
		defer func() {
			if ok = c.taken == 0; !ok {
				_, ok = f.border.CallStatic(env, closeCensus, c.taken)
			}
		}()
		c.env = env
		err = use(c)
		return true
	})
	return errors.Join(err, failure)
}

// take runs no Python code.
func (c *census) take(watch int32) error {
	for _, cell := range interp.Cells.Live() {
		if cell.Run == cpy.Run() && cell.Acquire() {
			c.cells, c.handles = append(c.cells, cell), append(c.handles, handle{cpy.Ptr(cell.Ref), cell.Stack(), cell.MadeSince(watch), -1})
		}
	}
	if c.env == 0 {
		return nil
	}
	taken, ok := c.finder.border.CallStatic(c.env, takeCensus, jni.Value(cpy.Run()), jni.Value(watch))
	if !ok {
		return c.env.TakeError()
	}
	c.taken = taken
	stacks, young := c.env.Strings(c.part(2)), jni.TakeArray[bool](c.env, 'Z', c.part(3))
	for i, object := range jni.TakeArray[cpy.Ptr](c.env, 'J', c.part(1)) {
		if object != 0 {
			c.handles = append(c.handles, handle{object, stacks[i], young[i], i})
		}
	}
	return nil
}

func (c *census) part(i int) jni.Ref {
	array, _ := c.env.GetElement(c.taken.Ref(), i)
	return array
}

func (c *census) types() ([]leaks.Type, int) {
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
	_ = f.withCensus(func(c *census) (err error) { // a report fails likewise, and says so
		if err = c.take(0); err == nil {
			types, _ = c.types()
		}
		return err
	})
	return types
}

// Watch marks what is alive now as old, and returns the number by which to ask for what is younger.
func (f *Finder) Watch() int32 {
	f.watching.Lock()
	defer f.watching.Unlock()
	watch := f.watch.Add(1)
	f.border.NoteWrappers(true)
	f.listOwned()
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
	if owned := f.OwnedSince(watch) > 0; owned || !f.border.Linked() {
		return owned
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
