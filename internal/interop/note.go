package interop

// #include "warm/interop.h"
import "C"
import (
	"sync/atomic"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// NoteWrappers says whether the owner is to hear of new wrappers.
func (b *Border) NoteWrappers(on bool) {
	atomic.StoreInt32((*int32)(&C.interop.noting), int32(jni.Bool(on)))
}

//export interopNote
func interopNote(self C.pyobj, born C.bool) {
	defer cpy.Recover()
	if active.owner.NoteWrapper(cpy.Ptr(self), bool(born)) {
		atomic.OrInt32(keptOf(cpy.Ptr(self)), C.INTEROP_NOTED)
	}
}

// Constants returns the references of the wrappers that the bridge keeps for static final fields.
func (b *Border) Constants() []jni.Ref { return b.current.Load().constants.all() }
