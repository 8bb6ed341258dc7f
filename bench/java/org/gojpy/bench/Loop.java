package org.gojpy.bench;

import java.util.Map;
import java.util.function.BooleanSupplier;

/** Times many short operations in one process, which would take minutes with JMH's turns. */
final class Loop {
  private static final int TURNS = 8;
  private static final int BATCH = 100;
  private static final double NANOS = 1e9 * Double.parseDouble(System.getenv("MEASURE_SECONDS"));

  private Loop() {}

  /** Each operation says whether its result was right. The process ends after the last. */
  static void measure(Map<String, BooleanSupplier> operations) {
    for (String name : System.getenv("MEASURE_NAMES").split(" ")) {
      BooleanSupplier operation = operations.get(name);
      double total = 0;
      for (int turn = -TURNS; turn < TURNS; turn++) { // The first half warms up.
        Turns.await();
        total += repeat(operation) * (turn < 0 ? 0 : 1);
      }
      System.out.println("Benchmark/" + name + " 1 " + total / TURNS + " ns/op");
    }
    Runtime.getRuntime().halt(0);
  }

  private static double repeat(BooleanSupplier operation) {
    long began = System.nanoTime();
    long done = 0;
    for (; System.nanoTime() - began < NANOS / TURNS; done += BATCH) {
      for (int i = 0; i < BATCH; i++) {
        if (!operation.getAsBoolean()) {
          throw new AssertionError("Python gave a wrong result");
        }
      }
    }
    return (double) (System.nanoTime() - began) / done;
  }
}
