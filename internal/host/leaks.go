package host

import (
	"cmp"
	"encoding/json"

	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// Leaks collects what can be collected without a cycle pass, and reports the rest.
func (h *Host) Leaks() (report leaks.Report, err error) {
	refused := interp.Hold(cpy.Caller, 0, func() {
		h.settle()
		if report, err = h.census(); err != nil {
			return
		}
		var failure error
		if report.Loops, failure = h.cycles.Loops(); failure != nil {
			report.Note = failure.Error()
		}
	})
	return report, cmp.Or(refused, err)
}

func (h *Host) leakText(asJSON bool) (string, error) {
	report, err := h.Leaks()
	if err != nil || !asJSON {
		return report.String(), err
	}
	text, err := json.Marshal(report)
	return string(text), err
}

// settle runs all collectors until they find no more dead handles. The caller holds the GIL.
func (h *Host) settle() {
	const mostRounds = 8 // each frees one more link of a chain that alternates sides
	for range mostRounds {
		interp.CollectPython()
		before := interp.Stats()
		if before.Live > h.heap.Handles() {
			interp.CollectGo()
		}
		if h.heap.Handles() > 0 && h.heap.force() {
			h.Notice()
		}
		if interp.Engine.DrainAll() == 0 && interp.Stats().Live >= before.Live {
			return
		}
	}
}

var (
	takeCensus  = interop.Static{Class: "org.jpy.Census", Name: "take", Signature: "(I)[" + jni.ObjectType}
	closeCensus = interop.Static{Class: "org.jpy.Census", Name: "close", Signature: "([" + jni.ObjectType + ")V"}
)

func (h *Host) census() (_ leaks.Report, err error) {
	var census leaks.Census
	for _, cell := range interp.Cells.Live() {
		if cell.Run == cpy.Run() && cell.Acquire() {
			if census.Add(cpy.Ptr(cell.Ref).TypeName(), ""); cell.Done() {
				interp.Release(cell.Ref, cell.Run)
			}
		}
	}
	if h.border.Linked() {
		err = h.border.InJava(func(env jni.Env) bool { return h.countJavas(env, &census) })
	}
	return census.Report(), err
}

func (h *Host) countJavas(env jni.Env, census *leaks.Census) bool {
	taken, ok := h.border.CallStatic(env, takeCensus, jni.Value(cpy.Run()))
	if !ok {
		return false
	}
	pointers, _ := env.GetElement(taken.Ref(), 1)
	names, _ := env.GetElement(taken.Ref(), 2)
	sites := env.Strings(names)
	for i, pointer := range jni.TakeArray[cpy.Ptr](env, 'J', pointers) {
		if pointer != 0 {
			census.Add(pointer.TypeName(), sites[i])
		}
	}
	_, ok = h.border.CallStatic(env, closeCensus, taken)
	return ok
}
