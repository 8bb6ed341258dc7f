package org.gojpy.workloads;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import org.jpy.PyObject;

/** The workloads in which a program with a large live heap serves requests at a fixed rate. */
final class Service {
  private static final int RATE = 200;
  private static final int PAYLOAD = 1 << 20;
  private static final int HOLD_SECONDS = 2;
  private static final int CHAIN = 16;

  /** What a request does with its Python object before it drops it. */
  enum Kind {
    DROPS(0, 0),
    HOLDS(HOLD_SECONDS * RATE, 0),
    /** Its Java garbage fills a small young generation several times while a handle is held. */
    PROMOTES(HOLD_SECONDS * RATE, 256 << 10),
    LOOPS(0, 0);

    private final int held;
    private final int garbageBytes;

    Kind(int held, int garbageBytes) {
      this.held = held;
      this.garbageBytes = garbageBytes;
    }
  }

  private record Node(Node next, long value) {}

  /** A field, so that the compiler cannot do without the allocation. */
  static volatile byte[] garbage;

  private Service() {}

  static long run(Trial trial, Kind kind, int liveObjects, long nanos) throws InterruptedException {
    Node[] heap = build(liveObjects);
    // The heap of a program that has run for a while is old.
    System.gc();
    Source source = trial.source(PAYLOAD).warmUp(10);
    if (kind == Kind.LOOPS) {
      source.python().call("listen", 0L, new ArrayList<>()).close();
    }
    serve(trial.meter(), source, kind, nanos);
    // Counting what is left takes collections, which need not be slow ones.
    Reference.reachabilityFence(heap);
    heap = null;
    return kind == Kind.LOOPS ? trial.settleLoops() : trial.settle();
  }

  private static Node[] build(int objects) {
    Node[] chains = new Node[(objects - 1) / CHAIN + 1];
    for (int i = 0; i < objects; i++) {
      chains[i / CHAIN] = new Node(chains[i / CHAIN], i);
    }
    return chains;
  }

  private static void serve(Meter meter, Source source, Kind kind, long nanos) {
    PyObject[] held = new PyObject[kind.held];
    // A service that has fallen behind still owes every request that was due.
    long requests = Math.max(nanos / (1_000_000_000 / RATE), 1);
    for (long number = 0; number < requests; number++) {
      meter.awaitDue(meter.began() + (number + 1) * (1_000_000_000 / RATE));
      if (kind == Kind.LOOPS) {
        List<PyObject> listeners = new ArrayList<>();
        listeners.add(source.python().call("listen", number, listeners));
        Source.check(listeners.get(0), number);
      } else if (held.length > 0) {
        held[(int) (number % held.length)] = source.make(number);
      } else {
        source.make(number);
      }
      if (kind.garbageBytes > 0) {
        garbage = new byte[kind.garbageBytes];
      }
      meter.tick();
    }
    Reference.reachabilityFence(held);
  }
}
