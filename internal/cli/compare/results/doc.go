// Package results defines results.json, the record of one comparison.
//
// The runs are what was measured. The Summary and each cell's Figures are derived from them, for
// scripts; gojpy itself derives them anew whenever it reads the file.
//
// # The format
//
// This is format 1. Later releases go on reading it, and may add fields without raising the number. Sizes are in bytes
// and times in nanoseconds. A byte order mark, UTF-16 after one, and CRLF are accepted. tests/compare/testdata has a
// sample.
//
//   - format: 1.
//   - started, elapsed_ns, arguments, interrupted: The comparison itself.
//   - added_strategies, sources: The names of your own strategies; the files that --from laid side by side.
//   - machine: system, cpu, cores, memory_bytes.
//   - versions: gojpy, go. Each run names its Java and Python.
//   - summary: verdict, properties, and the lists findings, notes and breaches.
//   - workloads[]: name, description, built_in, deadlocks_under_hold, paced. Your own is named application.
//   - cells[]: workload, python, strategy, gil, tuning and its options, source, runs, figures, growth, and unrecorded:
//     the speed of each run with recording off.
//   - cells[].growth: unknown (why), or what was gained in the last over_ns, bytes_per_second, the growing roots[] and
//     let_go. looks[] is the series: at_ns, handles, wrappers, java_bytes, python_bytes, go_bytes, code_bytes.
//   - cells[].figures: median, lo, hi and confidence (0 for no interval) of throughput or elapsed_ns, p99_ns, worst_ns,
//     gil_wait_constructor_ns, peak_backlog, release_wait_p99_ns, peak_memory_bytes, left, wrappers_left,
//     longest_stop_ns, stopped_share (0 to 1), forced_full_collections and memory_added_bytes.
//
// summary and figures are for scripts. gojpy derives them anew from the runs, in which a field is absent if it was not
// measured:
//
//   - outcome, reason, status, stopped: How it ended; stopped if compare ended it.
//   - hosts, java, python, overridden: How many hosts started, their versions, and the properties displaced.
//   - settings, java_options: Every property of the bridge with its value in force; the JVM's -X options and its
//     collector.
//   - elapsed_ns, throughput, peak_memory_bytes, left, java_collections: Single figures.
//   - latency, release_wait: count, p50_ns, p90_ns, p99_ns, p99.9_ns, p99.99_ns, max_ns.
//   - steady: After set-up: elapsed_ns, stopped_ns, longest_stop_ns, forced_full_collections, memory_added_bytes.
//     Reports on a file without it leave those columns out.
//   - stats: The last counters, under the names of Bridge.stats().
//   - timeline: step_ns, and for each step the highest memory_bytes, backlog, held (unreleased handles) and wrappers.
//   - leaks: The leak report at exit: handles, wrappers, types[] and java_types[] (type, count, sites), roots[] (held,
//     type, count, bytes, path, sites), loops[] (path, count), unseen, note, and uncollected[]: the types before it ran
//     the collectors.
//   - tests[]: id, name, status, message, elapsed_ns, and the change during the test in made, held, memory_bytes and
//     gil_wait_ns.
//   - hang: gil (a line for each thread), the stacks as java, python and go, and the method of your strategy that
//     blocked.
//   - output, log: The end of the output if the run went wrong, and the log's path from this file.
package results
