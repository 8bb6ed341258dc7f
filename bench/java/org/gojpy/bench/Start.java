package org.gojpy.bench;

import java.time.Duration;
import java.time.Instant;

/** Prints the time from MEASURE_BEGAN, when the process was launched, to Python's first result. */
public final class Start {
  private Start() {}

  /** Takes no arguments. */
  public static void main(String[] args) {
    long sum = Link.open().add(1000, 7);
    Instant now = Instant.now();
    if (sum != 1007) {
      throw new AssertionError("Python gave a wrong result");
    }
    Instant began = Instant.ofEpochSecond(0, Long.parseLong(System.getenv("MEASURE_BEGAN")));
    System.out.println("Benchmark/start 1 " + Duration.between(began, now).toNanos() + " ns/op");
    Runtime.getRuntime().halt(0);
  }
}
