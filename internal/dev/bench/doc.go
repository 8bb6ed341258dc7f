// Package bench is `mage bench`: it runs the programs in the folder bench on gojpy and on its peers, and judges the times.
// It expects to run in the checkout's top folder.
//
// # Method
//
// In each round, every bridge does a piece of work in a new process, and they take turns to go first. The speed of a
// virtual core can halve for seconds on end. So for calls between Java and Python the processes run side by side, and
// work in turns of 15 to 30 ms on one core; for other work they run one straight after the other. A peer on which no
// goal of that work depends runs only in every third round. Within a process a time is a mean, taken after a warm-up,
// so it includes garbage collection. Results are checked, and a wrong one fails the process.
//
// All run with their default settings; for gojpy that is the adaptive strategy. Only the copies get JVM options: a
// fixed heap that is touched beforehand. The programs are in bench, and the goals in internal/dev/bench/rows.go.
//
//   - Java to Python: JMH, with an executor that runs it on the thread that started Python or on one other. The warm-up
//     lasts until the JIT compiler is quiet. Arguments vary and lie beyond the caches of small integers.
//   - handles: Java drops handles to new Python objects, then collects and asks the bridge to clean up until Python has
//     freed them all. PemJa frees only handles that are closed.
//   - start: From launching gojpy java or java to the result of add, with the caches warm.
//   - Python to Java: A for loop that adds up the results; the loop's own time is included. Of o.m(x) and a method
//     bound beforehand, each bridge gets the faster. The overloaded method has five overloads and gets an int, a float
//     and a str in turn.
//   - python-*, java-*: A loop over one operation, whose results are checked. Only jpy has the Java API of the java-*
//     rows.
//   - rows: Bridge.map over two long[], against list(map(add, items, items)) over a list that exists already.
//   - crowd*: Threads call add without a pause for 2 s. The time is wall time over all calls.
//   - copy-*: A byte[]. memcpy is timed between buffers that exist already, so a copy to new memory also pays for
//     getting and clearing it. Copies into existing memory go through a shared ByteBuffer. Jep needs NumPy to copy to
//     Python, and is built without it.
//   - share-*: Making a direct ByteBuffer or a memoryview and reading its last byte, against the same for 1 KiB.
//   - Go: Go's benchmarks of py.CallNumbers, py.Call and jvm.Method.Call, against one cgo call to C that does the same
//     and nothing else.
//   - first-*: Starting a thread, one call, and waiting for the thread. Jep must open an interpreter for it. So must
//     PemJa, which crashes after some of them and is left out.
//   - list-*: Threads read a list of 100,000 boxed doubles over and over. The time is wall time over the items that all
//     have read. The busy thread spins in Python. In bulk, gojpy uses jpy.to_list and the peers list(items.toArray()).
//
// Java calls Python through the fastest API that was found for each bridge:
//
//   - gojpy, jpy. Call: PyModule.call, reading and closing the handle. For string-typed and the empty call, the form
//     that names the result's type and makes no handle. In the function rows, gojpy uses Bridge.function. Proxy:
//     PyModule.createProxy.
//   - Jep. Call: PyCallable.call. Proxy: PyCallable.as.
//   - PemJa. Call: PythonInterpreter.invoke of a global. Proxy: none.
//   - JPype. Call: its proxy, with Python as the host. Proxy: JProxy.
//
// # Variables
//
//   - BENCH_ROWS: names from the last column, with commas between; * is a wildcard. Default: all.
//   - BENCH_BRIDGES: some of gojpy,jpy,jep,pemja,jpype. A goal is not judged if a peer that it needs is left
//     out. Default: all.
//   - BENCH_ROUNDS: the number of rounds. Default: 5.
//   - BENCH_SECONDS: how long Python times a row; Java's and Go's periods grow in proportion. Default: 0.25.
//   - BENCH_WRAPPER: a command that runs each process, such as perf record -g. Default:
//     none.
//   - BENCH_WRITE: 1 rewrites the figures in the docs. Default: 0.
package bench
