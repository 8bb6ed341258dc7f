package host

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gojpy/gojpy/internal/cleanup"
	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/stats"
)

// cyclePatience bounds the wait for G1, which starts no cycle while the machine's load is over G1PeriodicGCSystemLoadThreshold.
const cyclePatience = 5 * time.Minute

func collectors(name, signature string) interop.Static {
	return interop.Static{Class: "org.jpy.Collectors", Name: name, Signature: signature}
}

var (
	fillYoung     = collectors("young", "("+jni.BufferType+")Z")
	beginPeriodic = collectors("beginPeriodicCycles", "()Z")
	endPeriodic   = collectors("endPeriodicCycles", "()V")
	evacuations   = collectors("evacuations", "()J")

	exportArguments = collectors("export", "()["+jni.ObjectType)
	addExports      = interop.Static{
		Class: "jdk.internal.module.Modules", Name: "addExports", Signature: "(Ljava/lang/Module;" + jni.StringType + "Ljava/lang/Module;)V",
	}
)

// heap is the cleanup.Java and the cyclepass.Java.
type heap struct {
	host *Host

	forced, forcedFull atomic.Int64
	exporting          sync.Once
	cycling            sync.Mutex
}

// Java gives the governor Java's heap.
func (h *Host) Java() cleanup.Java { return &h.heap }

func (j *heap) uses(collectors ...string) bool {
	return j.host.border.Linked() && slices.ContainsFunc(collectors, func(name string) bool { return isOn(j.host.java.options, "Use"+name+"GC") })
}

func (j *heap) Notice()          { j.host.Notice() }
func (j *heap) Concurrent() bool { return j.uses("Z", "Shenandoah") }

func (j *heap) Handles() int64 {
	var s stats.Snapshot
	j.host.Count(&s)
	return s.Made - s.Closed - s.Noticed
}

func (j *heap) Heap() (used, limit int64) {
	return j.ask(&j.host.java.heapUsed), j.ask(&j.host.java.heapLimit)
}

func (j *heap) ask(routine *jni.Routine) int64 {
	var answer jni.Value
	_ = j.host.border.InJava(func(env jni.Env) (ok bool) { // without a JVM it is zero
		answer, ok = routine.Call(env)
		return ok
	})
	return int64(answer)
}

func (j *heap) Footprint() (within, beside int64) {
	if !j.host.border.Linked() {
		return 0, 0
	}
	if j.uses("Z") { // whose heap is a file in memory
		return 0, j.ask(&j.host.java.heapCommitted)
	}
	within, ok := platform.ResidentWithin(jni.HeapRange())
	if !ok {
		within = j.ask(&j.host.java.heapCommitted)
	}
	return within + within/8, 0 // the collector's tables grow with the heap
}

func (*heap) Collections() int64 { return jni.Collections() }

func (j *heap) Collect(effort cleanup.Effort) (pause time.Duration, ran bool) {
	before, _ := jni.Pauses()
	switch {
	case j.uses("Epsilon"):
	case effort == cleanup.Young:
		ran = !j.Concurrent() && j.young()
	case effort == cleanup.Concurrent && !j.Concurrent():
		ran = j.periodicCycle()
	default:
		ran = j.force()
		effort = cleanup.Full
	}
	after, _ := jni.Pauses()
	if ran {
		if effort == cleanup.Full {
			j.Forced(1)
		} else {
			j.forced.Add(1)
		}
		j.host.Notice()
	}
	return after - before, ran
}

func (j *heap) Forced(collections int) {
	j.forced.Add(int64(collections))
	if !j.Concurrent() {
		j.forcedFull.Add(int64(collections))
	}
}

func (j *heap) force() bool { return j.host.border.InJava(jni.Env.ForceCollection) == nil }

func (j *heap) call(method interop.Static) (answer jni.Value, ok bool) {
	_ = j.host.border.InJava(func(env jni.Env) bool { // a JVM without management, or without room, cannot help
		answer, ok = j.host.border.CallStatic(env, method)
		return ok
	})
	return answer, ok
}

func (j *heap) young() bool {
	j.exporting.Do(func() {
		_ = j.host.border.InJava(func(env jni.Env) bool { // without it the filler is cleared, and costs more
			array, ok := j.host.border.CallStatic(env, exportArguments)
			if ok {
				argument := func(i int) jni.Value {
					element, _ := env.GetElement(array.Ref(), i)
					return jni.Value(element)
				}
				_, ok = j.host.border.CallStatic(env, addExports, argument(0), argument(1), argument(2))
			}
			return ok
		})
	})
	var collected jni.Value
	_ = j.host.border.InJava(func(env jni.Env) (ok bool) { // a heap that is full collects by itself
		buffer := env.AllocationBuffer()
		env.DeleteLocalRef(env.TakeException())
		collected, ok = j.host.border.CallStatic(env, fillYoung, jni.Value(buffer))
		return ok
	})
	return collected.Bool()
}

// periodicCycle has G1 mark the whole heap while the program runs. No call asks for that, but a manageable flag does.
func (j *heap) periodicCycle() bool {
	j.cycling.Lock()
	defer j.cycling.Unlock()
	// Of the pauses, those that evacuate nothing belong to cycles. Each has two.
	marking := func() (pauses int64, ok bool) {
		pauses = jni.Collections()
		others, ok := j.call(evacuations)
		return pauses - int64(others), ok
	}
	before, ok := marking()
	if !ok {
		return false
	}
	if can, _ := j.call(beginPeriodic); !can.Bool() {
		return false
	}
	defer j.call(endPeriodic)
	for now, began := before, time.Now(); ok && now < before+2 && time.Since(began) < cyclePatience; now, ok = marking() {
		time.Sleep(10 * time.Millisecond)
	}
	return ok
}

func (j *heap) Mirror(all bool, stop func(slice func()) bool) cleanup.Mirrored {
	return j.host.cycles.Mirror(all, stop)
}

func (*heap) ExpectsLoops() bool { return interop.HasSubclasses() }

func (j *heap) CollectCycles() int { return j.host.cycles.Collect(0).Handles }
