package interop

import "fmt"

// Diagnostics sets the flags of PyLib.Diag and jpy.diag, unless they are negative, and returns them.
func (b *Border) Diagnostics(flags int64) int64 {
	if flags >= 0 && b.traceFlags.Swap(flags) != flags {
		voidPlans()
	}
	return b.traceFlags.Load()
}

func (b *Border) tracing(flag int64) bool { return b.traceFlags.Load()&flag != 0 }

// Trace prints a line if the flag is set.
func (b *Border) Trace(flag int64, format string, args ...any) {
	if b.tracing(flag) {
		fmt.Printf("jpy: "+format+"\n", args...)
	}
}
