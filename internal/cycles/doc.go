// Package cycles analyses the part of Python's heap that Java's handles reach, to find loops that
// cross both heaps. It has no cgo, so property tests reach it. Package host/cyclepass applies it.
//
// # An eager pass
//
// Python's heap can be walked and Java's cannot. So the pass copies Python's edges into the Java heap, and lets Java's
// collector judge both halves.
//
//  1. It undoes all lasting mirrors, drains the queue, runs gc.collect(), and stops Python: it holds the GIL, or stops
//     the world on 3.14t.
//  2. It walks tp_traverse from the objects of Java's handles. An object with more references than the walk and the
//     handles explain is rooted, with all that it reaches. The candidates are the other objects that reach a wrapper.
//     If there are none, the pass ends without a Java collection.
//  3. It mirrors each candidate as a Java array, and hangs that on the handles that point to it.
//  4. The candidates' wrappers give up their JNI references. Their Java objects, and the handles, go in a box that only
//     an unreachable guardian with a finalize method holds. Each handle gets a WeakReference as a probe.
//  5. It forces a Java collection, gives the wrappers their references back, reads the probes and removes the mirror.
//  6. The dead part is what neither a root nor a surviving handle reaches. Weak references to it are cleared. If it has
//     finalisers to run, Python resumes, they run, and the heaps are judged once more. Otherwise its handles are
//     closed.
//
// # Why it is safe
//
//   - Any reference that the walk does not see makes a root. That covers Python's stacks, Go's handles, C extensions
//     and references on their way across the border. A type that hides its references only keeps more alive.
//   - Java's threads may run on. Whatever they could reach through Python, they reach through the mirror. A call that
//     waits for Python keeps its handles strongly reachable.
//   - The collection destroys nothing. Java clears weak references to objects that only a finalizer can reach, but
//     keeps the objects. So the probes give the verdict while both halves still exist, and the pass never waits for the
//     finalizer thread.
//   - Finalisers behave as in CPython. A __del__ runs once, can call its Java objects, and can revive its loop.
//     Callbacks of weak references run first, unless the reference dies too. New objects with finalisers wait for the
//     next pass.
//
// Where a pass cannot be safe it frees nothing, and reason says why: on 3.13t, which cannot stop its threads; with
// --finalization=disabled; under a collector that does not collect; when the Java heap has no room for the mirror; and
// inside another pass. The first pass that has candidates forces one more collection, to test the guardian.
//
// # Lasting mirrors
//
// A lasting mirror stays on its handles, so any collection can judge it, and Python stops only for slices of about 2
// ms.
//
//  1. A slice takes idle handles and walks from them, as in steps 2 and 3 above. It looks at 512 references for each
//     handle, and at up to 131,072 on later tries. What it does not see makes a root, so a short walk is safe.
//  2. It hangs the mirror on the handles and marks them. Then it makes the candidates' JNI references weak.
//  3. Using a marked handle first makes those references strong again, and unmarks the handles that share them. That
//     barrier takes the GIL once. The mark lies in the word that every call tests anyway.
//  4. If Java finds a marked handle dead, it is released as usual, and the Python half unravels.
//
// Python can reach some objects without a handle. These count as roots, and loops through them wait for an eager pass:
//
//   - objects with a weak reference or a finaliser;
//   - instances of extension types, generators, classes and modules;
//   - objects whose handle has given out getPointer().
//
// adaptive runs that pass only within its pause budget, or to keep the memory limit. On large heaps, call
// collectCycles() at a time that suits you.
//
// gc.get_objects() and gc.get_referrers() undo all mirrors, through an audit hook that is added with the first slice.
// They may still list garbage whose Java objects are gone. Using such a wrapper raises an error.
//
// # How both are checked
//
// Random graphs are checked against an independent oracle, at rest and while a Java and a Python thread rewire them.
// For lasting mirrors it also revives objects through weak references and gc.get_objects(). The test suite checks 200
// graphs for each case, and go tool mage stressCycles 10,000 for each collector; for lasting mirrors it checks only
// graphs that are rewired.
package cycles
