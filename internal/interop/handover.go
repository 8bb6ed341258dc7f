package interop

import (
	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
)

// ToPython converts a Java object, given as a global reference, as a result of type Object is
// converted. The caller holds the GIL. Zero means that an exception is pending.
func (b *Border) ToPython(object uintptr) uintptr {
	return uintptr(b.withJava(func(s scope) cpy.Ptr { return s.toPython(jni.Ref(object), s.class(abi.ClassObject)) }))
}

// ToJava returns a global reference to the Java form of a Python object, which is a handle if
// there is no other. The caller holds the GIL. False means that an exception is pending.
func (b *Border) ToJava(object uintptr) (global uintptr, ok bool) {
	b.withJava(func(s scope) cpy.Ptr {
		var local jni.Ref
		if local, ok = s.deliver(cpy.Ptr(object), abi.ClassLoose); ok && local != 0 {
			global = uintptr(s.NewGlobalRef(local))
		}
		return 0
	})
	return global, ok
}
