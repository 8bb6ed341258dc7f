package core

// #include "core.h"
import "C"

import (
	"bytes"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/pprof"
	"sync"
	"syscall"
	"time"

	"github.com/gojpy/gojpy/internal/java/jni"
	"github.com/gojpy/gojpy/internal/python/cpy"
	"github.com/gojpy/gojpy/internal/python/interp"
)

// pythonDumpSignal is DUMP_SIGNAL in interp's support.py.
const pythonDumpSignal = 61

// listenForDumps makes SIGQUIT print the stacks under a Python main program. Under a Java one the
// JVM has the signal, and calls coreDump. A Go program keeps it.
func listenForDumps() {
	if !pythonIsMain || adopting {
		return
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGQUIT)
	go func() {
		for range signals {
			dumpJava()
			dump()
		}
	}()
}

var asking sync.Mutex

// dumpJava prints the JVM's threads. The JVM then calls coreDump, which finds it is not wanted.
func dumpJava() {
	asking.Lock()
	defer asking.Unlock()
	_ = inJava(func(env jni.Env) bool { // without a JVM there is nothing to print
		if native := jni.Symbol("JVM_DumpAllStacks"); native != nil {
			C.core_dump_threads(native, C.uintptr_t(env))
			return true
		}
		class := env.FindClass("org/jpy/Stacks")
		l := linker{env: env}
		if !l.check(class != 0, "org/jpy/Stacks") {
			return false
		}
		printer := l.routine(class, "print", "()V")
		return l.err == nil && printer.do(env)
	})
}

//export coreDump
func coreDump() {
	if asking.TryLock() {
		defer asking.Unlock()
		dump()
	}
}

// dump needs no GIL, so it works in a deadlock.
func dump() {
	var text bytes.Buffer
	fmt.Fprintf(&text, "=== gojpy dump ===\n--- GIL ---\n%s--- Python ---\n", describeGIL(cpy.Threads()))
	_, _ = text.WriteTo(os.Stderr)
	if interp.Running() {
		runtime.LockOSThread()
		C.core_signal_self(pythonDumpSignal)
		runtime.UnlockOSThread()
	}
	text.WriteString("--- Go ---\n")
	_ = pprof.Lookup("goroutine").WriteTo(&text, 2) // a buffer does not fail
	text.WriteString("=== end of gojpy dump ===\n")
	_, _ = text.WriteTo(os.Stderr)
}

func describeGIL(threads []cpy.Thread) string {
	var holders, waiters bytes.Buffer
	for _, t := range threads {
		name := interp.ThreadName(t.ID)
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

// nameThread gives the calling thread a name in the kernel, where dumps find it.
func nameThread(name string) {
	_ = os.WriteFile("/proc/thread-self/comm", []byte(name), 0) // it works without one
}
