package host

/*
#include <stdint.h>
extern uintptr_t hostAsk(uintptr_t env, uintptr_t class, int32_t request, int64_t number, uintptr_t argument);
*/
import "C"
import (
	"errors"
	"os"
	"unsafe"

	"github.com/gojpy/gojpy/internal/java/jni"
)

// routines is the Java half of the host.
type routines struct {
	configure, nameWorker, heapUsed, heapCommitted, heapLimit, scan, callBack, property, propertyNames, shutDown, isShutDown jni.Routine

	version string
	options []string
}

// bind needs the lock for starting. If jar is set, it is added to the class path first.
func (h *Host) bind(jar string) (err error) {
	failure := jni.InFrame(32, func(env jni.Env) bool {
		if !jni.Watch(h) {
			err = errors.New("bridge: this JVM lacks the tool interface, JVMTI (use a full HotSpot JDK)")
		} else if jar != "" {
			err = env.AddToClassPath(jar)
		}
		if l := (&jni.Linker{Env: env}); err == nil {
			if preload := l.Routine(l.Class("org/jpy/Preload"), "launch", "()V"); l.Err == nil && !preload.Do(env) {
				env.DeleteLocalRef(env.TakeException()) // the start is merely slower
			}
			err = h.border.Link(l, func() { h.link(l) })
		}
		return true
	})
	if err = errors.Join(failure, err); err != nil {
		return err
	}
	h.spent = true
	if h.heap.Concurrent() {
		_ = h.border.InJava(h.addLastHook) // it fails only if Java is ending already
	}
	h.observing.Do(h.observe)
	return h.border.Announce()
}

func (h *Host) link(l *jni.Linker) {
	j, natives, run, vm := &h.java, l.Class("org/jpy/Natives"), l.Class("org/jpy/Run"), l.Class("jdk/internal/misc/VM")
	j.configure, j.nameWorker = l.Routine(run, "configure", "(ZI)V"), l.Routine(run, "nameWorker", "()V")
	j.heapUsed, j.heapLimit = l.Routine(run, "heapUsed", "()J"), l.Routine(run, "heapLimit", "()J")
	j.heapCommitted = l.Routine(run, "heapCommitted", "()J")
	j.propertyNames = l.Routine(run, "propertyNames", "()["+jni.StringType)
	j.scan = l.Routine(l.Class("org/jpy/Noticer"), "scan", "()V")
	j.callBack = l.Routine(natives, "callBack", "(Ljava/util/function/LongFunction;J)"+jni.ObjectType)
	j.property = l.Routine(l.Class("java/lang/System"), "getProperty", "("+jni.StringType+")"+jni.StringType)
	j.shutDown, j.isShutDown = l.Routine(l.Class("java/lang/Shutdown"), "shutdown", "()V"), l.Routine(vm, "isShutdown", "()Z")
	arguments, bound := l.Routine(vm, "getRuntimeArguments", "()["+jni.StringType), l.Routine(natives, "markBound", "("+jni.BufferType+"I)V")
	l.Bind(natives, jni.Native{Name: "ask0", Signature: "(IJ" + jni.ObjectType + ")" + jni.ObjectType, Function: C.hostAsk})
	if l.Err != nil {
		return
	}
	j.version, _ = h.property(l.Env, "java.version")
	options, ok := arguments.Call(l.Env)
	if l.Check(ok, "the JVM's options"); ok {
		j.options = l.Env.Strings(options.Ref())
		counters := l.Env.NewDirectBuffer(unsafe.Pointer(h.stripes), int(unsafe.Sizeof(*h.stripes)))
		l.Check(counters != 0 && bound.Do(l.Env, jni.Value(counters), jni.Value(os.Getpid())), "room for the counters")
	}
}
