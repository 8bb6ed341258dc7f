package org.gojpy.bench;

import java.util.Map;
import java.util.function.BooleanSupplier;

/** Times many short operations in one process, which would take minutes with JMH's turns. */
final class Loop {
  private static final int TURNS = 8;
  private static final double NANOS = 1e9 * Double.parseDouble(System.getenv("MEASURE_SECONDS"));

  private Loop() {}

  /**
   * Takes the named operations in turn, and then ends the process. Each says whether its result was
   * right. The clock is read after a batch of them, and the time is divided by their size.
   */
  static void measure(int batch, int size, Map<String, BooleanSupplier> operations) {
    String[] names = System.getenv("MEASURE_NAMES").split(" ");
    double[] totals = new double[names.length];
    for (int turn = -TURNS; turn < TURNS; turn++) { // The first half warms up.
      for (int i = 0; i < names.length; i++) {
        Turns.await();
        totals[i] += repeat(batch, operations.get(names[i])) * (turn < 0 ? 0 : 1);
      }
    }
    for (int i = 0; i < names.length; i++) {
      System.out.println("Benchmark/" + names[i] + " 1 " + totals[i] / TURNS / size + " ns/op");
    }
    Runtime.getRuntime().halt(0);
  }

  private static double repeat(int batch, BooleanSupplier operation) {
    long began = System.nanoTime();
    long done = 0;
    for (; System.nanoTime() - began < NANOS / TURNS; done += batch) {
      for (int i = 0; i < batch; i++) {
        if (!operation.getAsBoolean()) {
          throw new AssertionError("Python gave a wrong result");
        }
      }
    }
    return (double) (System.nanoTime() - began) / done;
  }
}
