package core

// #include <dlfcn.h>
// #include <stdlib.h>
// #include "core.h"
import "C"

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/stats"
)

// request is a call of Natives.control.
type request struct {
	env      jni.Env
	number   int64
	argument jni.Ref
}

// The requests, in the order of Natives.Request.
const (
	askStart = iota
	askStop
	askIsRunning
	askVersion
	askHasGIL
	askWithGIL
	askInterruptibly
	askInterrupt
	askAddress
	askIncrement
	askDecrement
	askNoticed
	askConstructed
	askCleanup
	askDiagnostics
	askStats
	askStrategy
	askCollectCycles
	askLeakReport
	askSettle
	askPeek
	askRecordEvents
	askDLOpen
	askDLClose
	askDLError
)

// rethrow is an answer that is to be thrown.
type rethrow jni.Ref

//export coreControl
func coreControl(raw C.uintptr_t, which C.int, number C.int64_t, argument C.uintptr_t) C.uintptr_t {
	env := jni.Env(raw)
	defer func() {
		if cause := recover(); cause != nil && !env.ExceptionCheck() {
			env.ThrowNew(java.runtimeException, fmt.Sprint("Go panic: ", cause))
		}
	}()
	var boxed jni.Value
	switch answer := (request{env, int64(number), jni.Ref(argument)}).answer(int(which)).(type) {
	case error:
		env.ThrowNew(java.runtimeException, answer.Error())
	case rethrow:
		env.Throw(jni.Ref(answer))
	case jni.Ref:
		return C.uintptr_t(answer)
	case string:
		return C.uintptr_t(env.NewString(answer))
	case bool:
		boxed, _ = boxer('Z').call(env, jni.Bool(answer))
	case int64:
		boxed, _ = boxer('J').call(env, jni.Value(answer))
	}
	return C.uintptr_t(boxed)
}

func (r request) answer(which int) any {
	switch which {
	case askStart, askVersion:
		return r.start(which == askVersion)
	case askStop:
		return stop()
	case askIsRunning:
		return interp.Running()
	case askHasGIL:
		return cpy.HasGIL()
	case askWithGIL:
		var answer any
		if err := interp.Hold(cpy.Caller, 0, func() { answer = r.callBack(0) }); err != nil {
			return err
		}
		return answer
	case askInterruptibly:
		return r.interruptibly()
	case askInterrupt:
		if found, ok := interruptions.Load(r.number); ok {
			interruption, _ := found.(*interp.Interruption)
			go interruption.Fire() // the poller serves all threads, so it must not wait for the GIL
		}
	case askAddress:
		return int64(uintptr(r.env.DirectBufferAddress(r.argument)))
	case askIncrement:
		if cpy.HasGIL() {
			cpy.Ptr(r.number).Retain() // a conversion needs this even while the gate is shut
			break
		}
		_ = interp.Hold(cpy.Caller, 0, func() { cpy.Ptr(r.number).Retain() }) // stopped: there is nothing to count
	case askDecrement:
		_ = interp.Hold(cpy.Closer, 0, cpy.Ptr(r.number).Release)
	case askNoticed:
		var count int64
		r.env.GetRegion('J', r.argument, 0, 1, unsafe.Pointer(&count))
		refs := make([]uintptr, count)
		r.env.GetRegion('J', r.argument, 1, len(refs), unsafe.Pointer(&refs[0]))
		interp.Engine.Noticed(uint32(r.number), refs)
	case askConstructed:
		interp.Engine.Constructed()
	case askCleanup:
		guest{}.Notice()
		return int64(interp.Engine.Cleanup())
	case askDiagnostics:
		return diagnostics(r.number)
	case askStats:
		var text strings.Builder
		stats.Each(interp.Stats(), func(name string, value int64) { fmt.Fprintln(&text, name, value) })
		return text.String()
	case askStrategy:
		return string(interp.Settings().Strategy)
	case askCollectCycles:
		freed, err := CollectCycles()
		if err != nil {
			return err
		}
		return fmt.Sprintf("%d %d %d %s", freed.Handles, freed.Wrappers, freed.JavaCollections, freed.Reason)
	case askLeakReport:
		text, err := leakText(r.number != 0)
		if err != nil {
			return err
		}
		return text
	case askSettle:
		return interp.Hold(cpy.Caller, 0, settle)
	case askPeek:
		r.peek()
	case askRecordEvents:
		recordEvents()
	default:
		return r.dynamicLoader(which)
	}
	return nil
}

func (r request) start(versionOnly bool) any {
	if !versionOnly && interp.Running() {
		return nil
	}
	s, err := readSettings()
	if err != nil {
		return err
	}
	if s.Python == "" {
		s.Python = r.env.String(r.argument)
	}
	if !versionOnly {
		return interp.StartHere(s)
	}
	banner, err := interp.Banner(s.Python)
	if err != nil {
		return err
	}
	return banner
}

func stop() error {
	if pythonIsMain {
		return nil
	}
	beforeStop()
	if err := interp.Stop(); !errors.Is(err, interp.ErrMainProgram) {
		return err
	}
	return nil
}

// callBack takes any exception, because leaving Python afterwards may call Java.
func (r request) callBack(token int64) any {
	result, ok := java.callBack.call(r.env, jni.Value(r.argument), jni.Value(token))
	if !ok {
		return rethrow(r.env.TakeException())
	}
	return result.Ref()
}

var (
	interruptions sync.Map // token → *interp.Interruption
	lastToken     atomic.Int64
)

func (r request) interruptibly() any {
	// Entering once gives the thread the Python state that an interruption is aimed at.
	if err := interp.Hold(cpy.Caller, 0, func() {}); err != nil {
		return err
	}
	token, interruption := lastToken.Add(1), interp.Interruptible()
	interruptions.Store(token, interruption)
	defer interruptions.Delete(token)
	answer := r.callBack(token)
	if interp.Hold(cpy.Caller, 0, interruption.End) != nil {
		interruption.End() // stopped: the exception went with the thread's state
	}
	return answer
}

func (r request) dynamicLoader(which int) any {
	switch which {
	case askDLOpen:
		var flags C.int
		for bit, flag := range []C.int{C.RTLD_LAZY, C.RTLD_NOW, C.RTLD_LOCAL, C.RTLD_GLOBAL} {
			flags |= C.int(r.number>>bit&1) * flag
		}
		var name *C.char
		if r.argument != 0 {
			name = C.CString(r.env.String(r.argument))
			defer C.free(unsafe.Pointer(name))
		}
		return int64(uintptr(C.dlopen(name, flags)))
	case askDLClose:
		if r.number == 0 {
			return int64(-1)
		}
		return int64(C.dlclose(unsafe.Pointer(cpy.At[byte](uintptr(r.number)))))
	case askDLError:
		if message := C.dlerror(); message != nil {
			return C.GoString(message)
		}
	}
	return nil
}

// coreRefused queues the reference of a closed handle, since a stop that times out opens the gate again.
//
//export coreRefused
func coreRefused(pointer C.pyobj, run C.uint32_t) {
	interp.Engine.Noticed(uint32(run), []uintptr{uintptr(pointer)})
}
