package host

// #include <stdint.h>
import "C"

import (
	"errors"
	"fmt"
	"math"
	"time"
	"unsafe"

	"github.com/gojpy/gojpy/internal/abi"
	"github.com/gojpy/gojpy/internal/host/roots"
	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
	"github.com/gojpy/gojpy/internal/stats"
)

// request is a call of Natives.ask.
type request struct {
	*Host
	env      jni.Env
	number   int64
	argument jni.Ref
}

var (
	putCounter = interop.Static{Class: "org.jpy.Additions", Name: "put", Signature: "(Ljava/util/Map;" + jni.StringType + "J)V"}
	newCycles  = interop.Static{Class: "org.gojpy.Bridge$Cycles", Name: "<init>", Signature: "(JJI" + jni.StringType + ")V"}
)

// rethrow is an answer that is to be thrown.
type rethrow jni.Ref

//export hostAsk
func hostAsk(raw, _ C.uintptr_t, which C.int32_t, number C.int64_t, argument C.uintptr_t) C.uintptr_t {
	env, border := jni.Env(raw), Process.border
	defer func() {
		if cause := recover(); cause != nil && !env.ExceptionCheck() {
			border.ThrowRuntime(env, fmt.Sprint("Go panic: ", cause))
		}
	}()
	var result jni.Ref
	switch answer := (request{Process, env, int64(number), jni.Ref(argument)}).answer(int(which)).(type) {
	case error:
		border.ThrowRuntime(env, answer.Error())
	case rethrow:
		env.Throw(jni.Ref(answer))
	case jni.Ref:
		result = answer
	case string:
		result = env.NewString(answer)
	case bool:
		result = border.Box(env, 'Z', jni.Bool(answer))
	case int64:
		result = border.Box(env, 'J', jni.Value(answer))
	}
	return C.uintptr_t(result)
}

func (r request) answer(which int) any {
	switch which {
	case abi.AskStart, abi.AskVersion:
		return r.start(which == abi.AskVersion)
	case abi.AskStop:
		return r.stop()
	case abi.AskIsRunning:
		return interp.Running()
	case abi.AskHasGIL:
		return cpy.HasGIL()
	case abi.AskWithGIL:
		var answer any
		if err := interp.Hold(cpy.Caller, 0, func() { answer = r.callBack(0) }); err != nil {
			return err
		}
		return answer
	case abi.AskAssist:
		var answer any
		_ = interp.Assist(func() { answer = r.callBack(0) }) // stopped: nothing waits any more
		return answer
	case abi.AskInterruptibly:
		return r.interruptibly()
	case abi.AskInterrupt:
		if found, ok := r.interruptions.Load(r.number); ok {
			alarm, _ := found.(*interp.Alarm)
			alarm.Ring()
		}
	case abi.AskWithin:
		hadTurn := int64(jni.Bool(cpy.HasState()))
		alarm, err := interp.SetAlarm(time.Duration(r.number))
		if err != nil {
			return err
		}
		defer alarm.End()
		return r.callBack(hadTurn)
	case abi.AskSpare:
		return int64(interp.SpareAlarms(time.Duration(r.number)))
	case abi.AskAllocate:
		return r.allocate()
	case abi.AskFree:
		platform.Free(unsafe.Slice(cpy.At[byte](uintptr(r.number)), 1))
	case abi.AskAddress:
		return int64(uintptr(r.env.DirectBufferAddress(r.argument)))
	case abi.AskIncrement:
		if cpy.HasGIL() {
			cpy.Ptr(r.number).Retain() // a conversion needs this even while the gate is shut
			break
		}
		_ = interp.Hold(cpy.Caller, 0, func() { cpy.Ptr(r.number).Retain() }) // stopped: there is nothing to count
	case abi.AskDecrement:
		_ = interp.Hold(cpy.Closer, 0, cpy.Ptr(r.number).Release)
	case abi.AskNoticed:
		interp.Engine.Noticed(uint32(r.number), r.pointers())
	case abi.AskRelease:
		refs := r.pointers()
		if interp.Hold(cpy.Closer, uint32(r.number), func() { cpy.Release(refs) }) != nil {
			interp.Engine.Noticed(uint32(r.number), refs) // a stop that times out opens the gate again
		}
	case abi.AskTighten:
		r.border.Tighten(r.env, jni.TakeArray[cpy.Ptr](r.env, 'J', r.env.NewLocalRef(r.argument))...)
	case abi.AskLastHook:
		r.lastHook()
	case abi.AskConstructed:
		interp.Engine.Constructed()
	case abi.AskCleanup:
		r.Notice()
		return int64(interp.Engine.Cleanup())
	case abi.AskDiagnostics:
		return r.border.Diagnostics(r.number)
	case abi.AskStats:
		stats.Each(interp.Stats(), r.putCounter)
	case abi.AskStrategy:
		return string(interp.Settings().Strategy)
	case abi.AskCollectCycles:
		return r.freeCycles()
	case abi.AskLeakReport:
		text, err := r.leakText(r.number != 0)
		if err != nil {
			return err
		}
		return text
	case abi.AskStacks:
		return stacks()
	case abi.AskOuterStack:
		return roots.OuterStack()
	case abi.AskWatch:
		return int64(r.Watch())
	case abi.AskLeaksSince:
		failure, err := r.LeaksSince(int32(r.number))
		if err != nil {
			return err
		}
		return failure
	case abi.AskSettle:
		return interp.Hold(cpy.Caller, 0, r.settle)
	case abi.AskPeek:
		r.peek()
	case abi.AskRecordEvents:
		r.recordEvents()
	case abi.AskTrustedLookup:
		return r.trustedLookup()
	case abi.AskOpenLibrary:
		return r.openLibrary()
	case abi.AskCloseLibrary:
		if r.number == 0 {
			return int64(-1)
		}
		return int64(platform.Library(r.number).Close())
	case abi.AskLibraryError:
		if message := platform.LoaderError(); message != "" {
			return message
		}
	}
	return nil
}

func (r request) start(versionOnly bool) any {
	if !versionOnly && interp.Running() {
		return nil
	}
	s, err := r.readSettings()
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

func (h *Host) stop() error {
	if h.pythonIsMain() {
		return nil
	}
	h.beforeStop()
	if err := interp.Stop(); !errors.Is(err, interp.ErrMainProgram) {
		return err
	}
	return nil
}

// callBack takes any exception, because leaving Python afterwards may call Java.
func (r request) callBack(token int64) any {
	result, ok := r.java.callBack.Call(r.env, jni.Value(r.argument), jni.Value(token))
	if !ok {
		return rethrow(r.env.TakeException())
	}
	return result.Ref()
}

func (r request) interruptibly() any {
	alarm, err := interp.NewAlarm()
	if err != nil {
		return err
	}
	defer alarm.End()
	token := r.lastToken.Add(1)
	r.interruptions.Store(token, alarm)
	defer r.interruptions.Delete(token)
	return r.callBack(token)
}

// pointers reads a long[] that holds their count, and then them.
func (r request) pointers() []uintptr {
	var count int64
	r.env.GetRegion('J', r.argument, 0, 1, unsafe.Pointer(&count))
	refs := make([]uintptr, count)
	r.env.GetRegion('J', r.argument, 1, len(refs), unsafe.Pointer(&refs[0]))
	return refs
}

// allocate returns a direct ByteBuffer, whose memory stays until AskFree.
func (r request) allocate() any {
	if r.number > math.MaxInt32 {
		return errors.New("too many arguments for one call")
	}
	memory := platform.Allocate(int(r.number))
	if memory == nil {
		return errors.New("no memory for the arguments of a call")
	}
	buffer := r.env.NewDirectBuffer(unsafe.Pointer(&memory[0]), len(memory))
	if buffer == 0 {
		platform.Free(memory)
	}
	return buffer
}

func (r request) putCounter(name string, value int64) {
	if r.env.ExceptionCheck() {
		return
	}
	if key := r.env.NewString(name); key != 0 {
		r.border.CallStatic(r.env, putCounter, jni.Value(r.argument), jni.Value(key), jni.Value(value))
		r.env.DeleteLocalRef(key)
	}
}

func (r request) freeCycles() any {
	freed, err := r.FreeCycles()
	if err != nil {
		return err
	}
	var made jni.Value
	if reason := r.env.NewString(freed.Reason); reason != 0 {
		made, _ = r.border.CallStatic(r.env, newCycles,
			jni.Value(freed.Handles), jni.Value(freed.Wrappers), jni.Value(freed.JavaCollections), jni.Value(reason))
	}
	return made.Ref()
}

// peek takes a Field and an array, and replaces each object by the value of that field.
func (r request) peek() {
	reflected, _ := r.env.GetElement(r.argument, 0)
	objects, _ := r.env.GetElement(r.argument, 1)
	if field := r.env.FromReflectedField(reflected); field != 0 {
		r.env.ReadFields(objects, field)
	}
}

func (r request) openLibrary() int64 {
	flags := 0
	for jpys, ours := range map[int64]int{
		abi.LoadLazy: platform.Lazy, abi.LoadNow: platform.Now, abi.LoadLocal: platform.Local, abi.LoadGlobal: platform.Global,
	} {
		if r.number&jpys != 0 {
			flags |= ours
		}
	}
	return int64(platform.Open(r.env.String(r.argument), flags))
}

// trustedLookup returns the JDK's own MethodHandles.Lookup, which only JNI can read.
func (r request) trustedLookup() jni.Ref {
	const name = "java/lang/invoke/MethodHandles$Lookup"
	if class := r.env.FindClass(name); class != 0 {
		if field := r.env.StaticFieldID(class, "IMPL_LOOKUP", "L"+name+";"); field != 0 {
			return r.env.GetStaticField('L', class, field).Ref()
		}
	}
	return 0 // with an exception pending
}
