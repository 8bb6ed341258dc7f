// Package compare runs workloads under each cleanup strategy, and says which to use.
//
// It plans the cells and runs them (package cell). What they measured (package results) is
// judged (package analysis) and written for people (package report).
//
// # Growth
//
// Garbage that awaits a collection rises just as a leak does. So the workload runs once more, and that run is not
// timed. Several times a second its hosts free all garbage, reference cycles included, and measure what is left. Cells
// that ended with about the same objects and memory share one such run.
//
//   - Handles; wrappers, the Python objects that hold a Java object; jvm.Objects. Least rise that counts: 20, or 3 if
//     memory rises with them. The finding: names the roots that grew. One that is only large is not blamed.
//
//   - Java's heap and direct buffers. Least rise that counts: 8 MiB. The finding: "Wholly inside Java", and names jcmd.
//
//   - Go's heap. Least rise that counts: 8 MiB. The finding: "Wholly inside Go", and names pprof.
//
//   - All other resident memory, native libraries' too. Least rise that counts: 16 MiB, and more while the JVM loads and
//     compiles code, since its own memory rises then. The finding: "Wholly inside Python", and names tracemalloc.
//
//   - A figure is still growing if it rose in each third of the run's last half, or of a shorter end of a long run. A
//     rise that fades, or that only regains an earlier height, does not count. So a bounded cache, a model loaded once
//     and a warm-up are ok, provided that the run outlasts their filling. A figure that rises and falls is also growing if
//     each of four or more sweeps, in the last three quarters of the run, left clearly more than the one before.
//
//   - Those collections slow a program, so one that runs by the clock may not get as far. Growth does not count if the
//     timed runs show that it stopped later.
//
//   - A run under 2.5 s is too short to tell, and the verdict says so. A large heap needs longer: six full collections
//     must fit in a third of the run.
//
//   - If the program empties the growing collection before it exits, it is ok, and a finding names the collection.
//
//   - A run that fails, or that times out or crashes after adding 64 MiB, keeps its outcome and gains the finding.
//
// # Built-in workloads
//
// idle, large and restart do a fixed amount of work, and the others run for --duration. The GIL policy matters only
// where Python calls Java, so only callbacks, handoff and native run under all three. No workload calls
// PyObject.cleanup(), so manual shows what happens without cleanup.
//
// A service builds and collects its heap before the clock starts. It times each request from when it was due, so a
// standstill counts against every request that it delays.
//
// These workloads time their own operations, and count the objects left from a Python reference count, so neither
// figure rests on the bridge's counters. At the end, each collects once (cycles again and again) and then waits for as
// long as the count falls. That wait is not timed, so a short --duration flatters a strategy that puts its work off.
//
// All run with -Xmx4g. service-promoted adds Java garbage, -Xmn16m and -XX:MaxTenuringThreshold=1.
//
// # Standstills
//
// A standstill is a pause of Java's collector, whoever asked for it, or a time for which the bridge stopped Java or
// Python. A time that is both counts once. Python's own collections, other safepoints of the JVM, ZGC's allocation
// stalls and ordinary waits for the GIL are not standstills; they show in the latency.
//
//   - Built-in. Set-up ends: with the first timed operation. The figures end: with the last, before the collection that
//     counts the objects left.
//   - Your own. Set-up ends: with each host's first handle, or at its start if it makes none. The figures end: at its
//     exit, without the leak report.
//
// A busy machine stretches pauses. So with fewer than three runs, pauses takes 250 ms in place of 100. The share counts
// only if the stops add up to that much, and only for the services and your own workload: elsewhere it shows in the
// speed.
//
// # How the verdict is reached
//
// Runs go in rounds, each in a shuffled order. A figure is the median of its runs, with an interval that assumes no
// distribution. Its confidence is 75% with three runs, 94% with five, and 95% or more from six.
//
// The verdict takes the settings with the fewest faults, where a hang, crash or failed program outweighs the memory
// ceiling, then a failed test, a leak, bloat, and pauses. Among those it keeps the default, unless another is clearly
// faster on some workload and clearly slower on none. Clearly means that the intervals do not overlap and the medians
// differ by over 3%. The overview gives a share of the best speed only where a setting is clearly slower. If every
// strategy keeps growing, the verdict starts by saying that the program is the cause.
//
// # What measuring costs
//
// A host that is measured reads a clock around each call across the border, and appends a sample to a file every 25 ms,
// less often as it ages. It also takes a leak report at exit and before each stop of Python; the time, the pauses and
// the Java collections of those reports are left out of the figures.
package compare
