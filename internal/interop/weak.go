package interop

// #include "warm/interop.h"
import "C"
import (
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// weakWrappers holds the references of the wrappers that pin nothing, because a mirror in Java stands for them.
// Such a wrapper has no reference of its own, so no call can use it unawares.
type weakWrappers struct {
	sync.Mutex // nothing under it needs the GIL
	refs       map[cpy.Ptr]jni.Ref
}

func keptOf(wrapper cpy.Ptr) *int32 { return (*int32)(&cpy.Body[C.interop_wrapper](wrapper).kept) }

// HasCopies reports whether freeing a wrapper may write to its Java array.
func HasCopies(wrapper cpy.Ptr) bool { return *keptOf(wrapper)&C.INTEROP_COPIES != 0 }

// Loosen makes the reference of a wrapper that no Python code can reach weak.
func (b *Border) Loosen(env jni.Env, wrapper cpy.Ptr) {
	weak := env.NewWeakGlobalRef(*RefOf(wrapper))
	if weak == 0 {
		env.DeleteLocalRef(env.TakeException()) // it merely stays strong
		return
	}
	b.weak.Lock()
	defer b.weak.Unlock()
	if b.weak.refs == nil {
		b.weak.refs = map[cpy.Ptr]jni.Ref{}
	}
	b.weak.refs[wrapper] = weak
	atomic.OrInt32(keptOf(wrapper), C.INTEROP_WEAK)
	env.DeleteGlobalRef(*RefOf(wrapper))
	*RefOf(wrapper) = 0
}

// Tighten undoes Loosen, for those of the wrappers that still exist and are weak. The caller holds the GIL.
func (b *Border) Tighten(env jni.Env, wrappers ...cpy.Ptr) {
	b.weak.Lock()
	defer b.weak.Unlock()
	for _, wrapper := range wrappers {
		if weak, ok := b.weak.refs[wrapper]; ok {
			strong := env.NewGlobalRef(weak)
			atomic.StoreUintptr((*uintptr)(RefOf(wrapper)), uintptr(strong))
			b.weak.drop(env, wrapper, strong == 0)
		}
	}
}

// TightenAll is Tighten for every weak wrapper.
func (b *Border) TightenAll(env jni.Env) {
	b.weak.Lock()
	all := slices.Collect(maps.Keys(b.weak.refs))
	b.weak.Unlock()
	b.Tighten(env, all...)
}

// WeakWrappers returns how many there are.
func (b *Border) WeakWrappers() int {
	b.weak.Lock()
	defer b.weak.Unlock()
	return len(b.weak.refs)
}

func (w *weakWrappers) drop(env jni.Env, wrapper cpy.Ptr, gone bool) {
	if env != 0 {
		env.DeleteWeakGlobalRef(w.refs[wrapper])
	}
	delete(w.refs, wrapper)
	atomic.AndInt32(keptOf(wrapper), ^C.INTEROP_WEAK)
	if gone {
		C.cpy_count(C.cpy_self(), C.CPY_WRAPPERS, -1)
	}
}

// clear is for the wrappers that a finalised interpreter never freed.
func (w *weakWrappers) clear(env jni.Env) {
	w.Lock()
	defer w.Unlock()
	for _, weak := range w.refs {
		env.DeleteWeakGlobalRef(weak)
	}
	C.cpy_count(C.cpy_self(), C.CPY_WRAPPERS, C.int64_t(-len(w.refs)))
	w.refs = nil
}

// interopForgetWeak is called as a weak wrapper is freed. It cannot panic.
//
//export interopForgetWeak
func interopForgetWeak(self C.pyobj) {
	var env jni.Env
	if active.Linked() {
		env = jni.Current()
	}
	active.weak.Lock()
	defer active.weak.Unlock()
	active.weak.drop(env, cpy.Ptr(self), true)
}
