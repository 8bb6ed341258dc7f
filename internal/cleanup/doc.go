// Package cleanup decides when Python references that Java or Go dropped are released.
//
// Noticing that a handle is dead is separate from releasing it. Collectors only push on a
// lock-free queue and never touch the GIL; a strategy is the answer to "who drains that
// queue, and when". The package has no cgo, so the race detector and property tests reach it.
//
// # What counts as growth
//
// The adaptive strategy watches resident memory, less mapped files and less Java's heap. So a Java heap that grows
// forces nothing.
//
// It acts when that has grown by 112 MiB, or by a quarter if that is more. After a collection that frees nothing, the
// step doubles, up to 512 MiB or half of the size.
//
// # The steps
//
// It stops at the first step that brings half of the growth back.
//
//   - Release what Java has already found dead. Taken: always. Pause: slices of 2 ms.
//
//   - Go's collector. Taken: if Go has live handles. Pause: Go's own.
//
//   - A full Java collection. Taken: if it is likely to fit gojpy.pause_millis. Pause: the whole heap.
//
//   - A young collection. Taken: otherwise. It finds the handles that were not promoted. Pause: a few milliseconds.
//
//   - Lasting mirrors, and one more collection. Taken: if Python holds Java objects. Pause: slices of 2 ms.
//
//   - An eager cycle pass. Taken: if Python's collection and Java's full one each fit the budget. Pause: both, and the
//     walk.
//
//   - A concurrent cycle. Taken: if a full collection does not fit, once young ones have left two steps of growth.
//     Pause: the cycle's own.
//
//   - A full collection is taken to last as long as the shorter of the last two, plus 2 ms for each megabyte that the
//     heap has gained. Python's is foretold likewise, at 60 ns an object. A wrong guess can cost two pauses over the
//     budget.
//
//   - A young collection is caused by filling the young generation with arrays that are never cleared, so their pages
//     stay untouched. Without the C2 compiler they are cleared, and the young generation becomes resident.
//
//   - G1 is made to run a cycle by setting G1PeriodicGCInterval until one has ended. That takes the module
//     jdk.management.
//
//   - After a young collection the program runs undisturbed for 60 times its pause, and after a full one for twice its
//     pause.
//
// Calls are slowed only when the program outruns all this. Each then waits for the worker, for at most
// gojpy.pause_millis, with the GIL dropped. That begins at three steps of growth. During a concurrent cycle it begins
// at 512 MiB, and allows 64 MiB more each second, unless the last cycle freed nothing. Where collections are brief, the
// call that sees the growth waits too.
//
// # The limit
//
// The limit is gojpy.memory, or else that of the control group (version 1 or 2), or else the machine's memory. It
// applies to the whole process, Java's heap included. Other processes in the container are not counted, so allow for
// them in gojpy.memory.
//
// As the limit nears, the step shrinks to half of the room that is left. At nine tenths of it, or 96 MiB below a small
// one, the budget no longer holds: a full collection and an eager pass run however long they take, and a call waits up
// to a second. gojpy says so once on standard error. If they do not help, they grow rarer.
//
// # Other triggers
//
//   - Java's heap has grown by a sixteenth of its limit, at most 112 MiB, while Python gains wrappers: Runs Python's
//     collector, whose garbage may pin large Java objects. If that would not fit the budget, it waits until the heap
//     stays three quarters full.
//   - A thousand more handles, and half as many again as before, have survived a Java collection: Mirrors all handles.
//     If a thousand may lie on loops, it has Java collect, by a concurrent cycle if need be.
//   - Any more handles than before have survived one, and their number has stood still for a second: Mirrors all
//     handles, and leaves the verdict to Java's next collection. Each search that finds nothing takes ten times as
//     many.
//   - Python has extended a Java class, and a second has passed: Mirrors all handles, and has Java collect if some may
//     lie on cycles and that fits the pause budget; for a thousand, while the wait is under a minute, also by a
//     concurrent cycle. The wait doubles, up to a minute, until a search frees half the handles. It is at least 20
//     times the last search's pauses. From a minute on, it searches only if the number of handles has changed or Java
//     has collected.
//   - Freed memory has twice stayed resident and been used again, as on 3.14t: Collects by the number of handles that
//     one step was worth. That number creeps up, so a wrong guess wears off.
//
// Go's handles of Java objects have a bound of their own, which go doc ./jvm gives.
//
// # When adaptive releases
//
//   - A bridge call ends and there is a backlog: Releases for about 0.1 ms. One slow destructor can take longer.
//   - The backlog passes 16,384: Makes every call, nested ones too, release at least 64.
//   - A backlog has sat for 20 ms: Lets the worker, the Java daemon PyObject-cleanup, drain it in slices of 2 ms.
package cleanup
