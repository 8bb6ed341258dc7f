package host

import (
	"encoding/json"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"time"

	"github.com/gojpy/gojpy/internal/host/record"
	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

func usage(name, result string) interop.Static {
	return interop.Static{Class: "org.jpy.Usage", Name: name, Signature: "()" + result}
}

// look frees all garbage, whatever the strategy, and measures what the program still keeps.
func (h *Host) look() (kept record.Kept, waited time.Duration, ok bool) {
	if !interp.Running() {
		if h.finished.Load() || !h.heap.force() {
			return kept, 0, false
		}
		return h.measure(), 0, true
	}
	asked := time.Now()
	_ = interp.Hold(cpy.Cleaner, 0, func() { // refused while Python stops
		if waited, ok = time.Since(asked), !h.finished.Load(); !ok {
			return
		}
		h.settle()
		if s := interp.Stats(); s.Live > 0 && s.Wrappers > 0 && h.cycles.Collect(0).Handles > 0 {
			h.settle()
		}
		if h.heap.Handles() == 0 { // then settle has not run Java's collector
			h.heap.force()
		}
		kept = h.measure()
	})
	return kept, waited, ok
}

func (h *Host) measure() record.Kept {
	debug.FreeOSMemory()
	platform.TrimHeap()
	ofGo := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(ofGo)
	s := interp.Stats()
	kept := record.Kept{Handles: s.Live, Wrappers: s.Wrappers, Owned: int64(h.roots.OwnedSince(0)), Go: int64(ofGo[0].Value.Uint64())}
	others := int64(ofGo[1].Value.Uint64() - ofGo[2].Value.Uint64())
	if h.border.Linked() {
		survivors, managed := h.heap.call(usage("survivors", "J"))
		direct, _ := h.heap.call(usage("directBuffers", "J"))
		code, _ := h.heap.call(usage("code", "J"))
		if kept.Java = int64(survivors + direct); !managed {
			kept.Java, _ = h.heap.Heap()
		}
		kept.Code = int64(code)
		others += int64(direct + code)
	}
	kept.Python = max(h.residentBesideHeap()-others, 0)
	return kept
}

// residentBesideHeap takes two figures that must be of one moment, while G1 may be handing its free regions back.
func (h *Host) residentBesideHeap() (resident int64) {
	const tries, agreement = 5, 1 << 20
	if !h.border.Linked() || h.heap.uses("Z") { // whose heap is a file in memory
		return platform.Resident()
	}
	for range tries {
		before := platform.Resident()
		heap, _ := platform.ResidentWithin(jni.HeapRange())
		after := platform.Resident()
		if resident = (before+after)/2 - heap; max(before-after, after-before) < agreement {
			break
		}
	}
	return resident
}

// leaksNow returns the leak report of a program that goes on, as JSON, or nil.
func (h *Host) leaksNow() (text []byte) {
	_ = interp.Hold(cpy.Cleaner, 0, func() { // refused unless Python runs
		if h.finished.Load() {
			return
		}
		if report, err := h.Leaks(); err == nil {
			text, _ = json.Marshal(report) // it holds only text and numbers
		}
	})
	return text
}

// javaOptions returns those that tune the JVM. Properties and agents' arguments are left out, since they may hold secrets.
func (h *Host) javaOptions() []string {
	if !h.border.Linked() {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(h.java.options), func(option string) bool { return !strings.HasPrefix(option, "-X") })
}

func (h *Host) collector() (option string) {
	_ = h.border.InJava(func(env jni.Env) bool { // a JVM without management cannot say
		name, ok := h.border.CallStatic(env, usage("collector", jni.StringType))
		if ok {
			option = env.String(name.Ref())
		}
		return ok
	})
	return option
}
