package host

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/gojpy/gojpy/internal/host/cyclepass"
	"github.com/gojpy/gojpy/internal/leaks"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// Leaks collects what can be collected without a cycle pass, and reports the rest.
func (h *Host) Leaks() (leaks.Report, error) { return h.leaks(false) }

func (h *Host) leaks(brief bool) (report leaks.Report, err error) {
	refused := interp.Hold(cpy.Caller, 0, func() {
		h.settle()
		report, err = h.report(0, brief)
	})
	return report, cmp.Or(refused, err)
}

// Watch starts to tell what is made from now on from what is older, and returns a number for LeaksSince.
// Neither runtime need run yet.
func (h *Host) Watch() int32 { return h.roots.Watch() }

// LeaksSince returns the message for a test that has left handles or wrappers alive, or nothing.
func (h *Host) LeaksSince(watch int32) (failure string, err error) {
	if !interp.Running() {
		if h.roots.OwnedSince(watch) > 0 {
			interp.CollectGo()
		}
		return leaks.Report{Wrappers: h.roots.OwnedSince(watch), Unseen: []string{"Each is a jvm.Object. Their types are known only after bridge.Start."}}.Failure(), nil
	}
	var report leaks.Report
	refused := interp.Hold(cpy.Caller, 0, func() {
		if !h.roots.AnySince(watch) {
			return
		}
		if h.settle(); h.roots.AnySince(watch) {
			report, err = h.report(watch, false)
		}
		avoidable := func(loop leaks.Loop) bool { return !leaks.Inherent(loop.Path) }
		if len(report.Loops) > 0 && !slices.ContainsFunc(report.Loops, avoidable) && h.cycles.Collect(cyclepass.Patience).Handles > 0 {
			h.settle()
			report, err = h.report(watch, false)
		}
	})
	return report.Failure(), cmp.Or(refused, err)
}

func (h *Host) report(watch int32, brief bool) (leaks.Report, error) {
	report, err := h.roots.Report(watch, brief)
	// Loops are not told apart by age, so a test hears of them only if something of its own has no root.
	if err == nil && (watch == 0 || len(report.Unseen) > 0) {
		var failure error
		if report.Loops, failure = h.cycles.Loops(); failure != nil {
			report.Note = failure.Error()
		}
	}
	return report, err
}

// NoteWrapper records where and when a wrapper was made.
func (h *Host) NoteWrapper(wrapper cpy.Ptr, born bool) bool { return h.roots.Note(wrapper, born) }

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
		interp.Drain()
		interp.CollectPython()
		before := interp.Stats()
		if before.Live > h.heap.Handles() || h.roots.OwnedSince(0) > 0 {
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
