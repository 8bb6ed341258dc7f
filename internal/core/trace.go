package core

import (
	"fmt"
	"sync/atomic"
)

// The flags of PyLib.Diag and jpy.diag that Go acts on.
const (
	traceTypes   = 1
	traceMethods = 2
	traceMemory  = 8
	traceJVM     = 16
	traceErrors  = 32
)

var traceFlags atomic.Int64

// diagnostics sets the flags, unless they are negative, and returns them.
func diagnostics(flags int64) int64 {
	if flags >= 0 && traceFlags.Swap(flags) != flags {
		voidPlans()
	}
	return traceFlags.Load()
}

func tracing(flag int64) bool { return traceFlags.Load()&flag != 0 }

func trace(flag int64, format string, args ...any) {
	if tracing(flag) {
		fmt.Printf("jpy: "+format+"\n", args...)
	}
}
