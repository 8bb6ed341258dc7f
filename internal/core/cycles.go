package core

import "errors"

// Cycles says what a cycle pass freed.
type Cycles struct {
	Handles, Wrappers, JavaCollections int
	Reason                             string
}

// LeakReport lists the live handles.
type LeakReport struct{ Handles int }

var errUnbuilt = errors.New("bridge: this build has no cycle collector")

// CollectCycles frees loops that cross the heaps.
func CollectCycles() (Cycles, error) { return Cycles{}, errUnbuilt }

// Leaks takes the leak report.
func Leaks() (LeakReport, error) { return LeakReport{}, errUnbuilt }

func leakText(bool) (string, error) { return "", errUnbuilt }

// CollectCycles is the automatic pass.
func (guest) CollectCycles() int { return 0 }
