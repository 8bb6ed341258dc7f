package host

import (
	"bytes"
	"fmt"
	"os"
	"os/signal"
	"runtime/pprof"
	"slices"
	"syscall"
	"time"

	"github.com/gojpy/gojpy/internal/host/visit"
	"github.com/gojpy/gojpy/internal/interop"
	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/platform"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// listenForDumps makes SIGQUIT print the stacks under a Python main program. Under a Java one the
// JVM has the signal, and calls Dump. A Go program keeps it, and so does a Python one that already handles it.
func (h *Host) listenForDumps() {
	if !h.pythonIsMain() || h.main == pythonGuest && platform.IsHandled(syscall.SIGQUIT) {
		return
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGQUIT)
	go func() {
		for range signals {
			h.dumpJava()
			dump()
		}
	}()
}

var printStacks = interop.Static{Class: "org.jpy.Stacks", Name: "print", Signature: "()V"}

// dumpJava prints the JVM's threads. The JVM then calls Dump, which finds it is not wanted.
func (h *Host) dumpJava() {
	h.dumping.Lock()
	defer h.dumping.Unlock()
	_ = h.border.InJava(func(env jni.Env) bool { // without a JVM there is nothing to print
		if !env.DumpThreads() {
			h.border.CallStatic(env, printStacks)
		}
		return !env.ExceptionCheck()
	})
}

// Dump follows the JVM's own dump. It is also how gojpy inspect knocks.
func (h *Host) Dump() {
	if !visit.Answer(h.askBean) && h.dumping.TryLock() {
		defer h.dumping.Unlock()
		dump()
	}
}

// dump needs no GIL, so it works in a deadlock.
func dump() {
	var text bytes.Buffer
	fmt.Fprintf(&text, "=== gojpy dump ===\n--- GIL ---\n%s--- Python ---\n", describeGIL(cpy.Threads()))
	_, _ = text.WriteTo(os.Stderr)
	if interp.Running() {
		platform.RaiseHere(platform.SpareSignal)
	}
	fmt.Fprintf(os.Stderr, "--- Go ---\n%s=== end of gojpy dump ===\n", goStacks())
}

func goStacks() string {
	var text bytes.Buffer
	_ = pprof.Lookup("goroutine").WriteTo(&text, 2) // a buffer does not fail
	return text.String()
}

// stacks is dump for the JMX bean, which adds Java's.
func stacks() string {
	threads := cpy.Threads()
	gil := describeGIL(threads)
	return fmt.Sprintf("--- GIL ---\n%s--- Python ---\n%s--- Go ---\n%s", gil, pythonStacks(threads), goStacks())
}

// pythonStacks asks Python if the GIL is to be had. Otherwise faulthandler reads them, which is safe only while they stand still.
func pythonStacks(threads []cpy.Thread) string {
	if !interp.Running() {
		return "Python is not running\n"
	}
	if !slices.ContainsFunc(threads, func(t cpy.Thread) bool { return t.Activity == cpy.HoldingOutside }) {
		answer := make(chan string, 1)
		go func() {
			var text string
			_ = interp.Hold(cpy.Caller, 0, func() { // stopped: there are none
				text, _ = interp.Support().Call("all_stacks").TakeText()
				cpy.ClearError()
			})
			answer <- text
		}()
		select {
		case text := <-answer:
			return text
		case <-time.After(2 * time.Second):
		}
	}
	if text, ok := platform.CaptureRaise(platform.SpareSignal); ok {
		return text
	}
	platform.RaiseHere(platform.SpareSignal)
	return "they could not be captured, and went to the program's standard error\n"
}

var beanAnswer = interop.Static{Class: "org.jpy.StatsBean", Name: "answer", Signature: "(" + jni.StringType + ")" + jni.StringType}

func (h *Host) askBean(question string) (answer string, err error) {
	err = h.border.InJava(func(env jni.Env) bool {
		name := env.NewString(question)
		if name == 0 {
			return false
		}
		text, ok := h.border.CallStatic(env, beanAnswer, jni.Value(name))
		if ok {
			answer = env.String(text.Ref())
		}
		return ok
	})
	return answer, err
}

func describeGIL(threads []cpy.Thread) string {
	var holders, waiters bytes.Buffer
	for _, t := range threads {
		name := platform.ThreadName(t.ID)
		switch t.Activity {
		case cpy.HoldingOutside:
			fmt.Fprintf(&holders, "%s holds the GIL while it runs Java or Go code (gojpy.gil=hold, or jpy.hold_gil)\n", name)
		case cpy.InPython:
			fmt.Fprintf(&holders, "%s holds the GIL, unless Python has lent it out: it is in a call into Python, or in ensureGil\n", name)
		case cpy.Waiting:
			fmt.Fprintf(&waiters, "%s waits for the GIL %s, for %v so far\n", name, purposes[t.Role], t.Since.Round(time.Millisecond))
		case cpy.Idle, cpy.InForeignCode, cpy.Parked:
		}
	}
	if holders.Len() == 0 {
		holders.WriteString("no thread holds the GIL in a bridge call; one of Python's own threads may\n")
	}
	return holders.String() + waiters.String()
}
