package org.gojpy.bench;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs the benchmarks of {@link Calls} that MEASURE_NAMES lists. A name that ends in -thread runs
 * on a thread that did not start Python.
 *
 * <p>JMH does not fork: it could not start JPype's host, and mage starts a process for each cell.
 */
public final class Measure {
  private static final String OTHER_THREAD = "-thread";
  private static final String HANDLES = "handles";
  private static final int TURNS = 16;
  private static final double SECONDS = Double.parseDouble(System.getenv("MEASURE_SECONDS"));

  private Measure() {}

  /** Ends the process when it has printed the times. */
  public static void main(String[] args) {
    System.setProperty("jmh.ignoreLock", "true");
    Worker.serve(
        () -> {
          int status = 1;
          try {
            measure(System.getenv("MEASURE_NAMES").split(" "));
            status = 0;
          } catch (RunnerException | RuntimeException e) {
            e.printStackTrace();
          } finally {
            Runtime.getRuntime().halt(status);
          }
        });
  }

  private static void measure(String[] names) throws RunnerException {
    warmUp(names);
    int turns = names[0].equals(HANDLES) ? 1 : TURNS;
    double[] nanos = new double[names.length];
    for (int turn = 0; turn < turns; turn++) {
      for (int i = 0; i < names.length; i++) {
        Worker.choose(names[i].endsWith(OTHER_THREAD));
        Worker.run(Turns::await);
        nanos[i] += run(names[i], 2 * SECONDS / turns, new OptionsBuilder()) / turns;
      }
    }
    for (int i = 0; i < names.length; i++) {
      System.out.println("Benchmark/" + names[i] + " 1 " + nanos[i] + " ns/op");
    }
  }

  private static void warmUp(String[] names) throws RunnerException {
    if (names[0].equals(HANDLES)) {
      run(HANDLES, SECONDS, new OptionsBuilder().param("handles", "200000"));
      return;
    }
    // The JIT is still at work as long as the process keeps more than one core busy.
    double cores = 0;
    for (int period = 0; period < 3 || (period < 8 && cores > 1.2); period++) {
      long began = System.nanoTime();
      long used = processorNanos();
      for (String name : names) {
        run(name, SECONDS / names.length, new OptionsBuilder());
      }
      cores = (double) (processorNanos() - used) / (System.nanoTime() - began);
    }
  }

  private static long processorNanos() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow().toNanos();
  }

  private static double run(String name, double seconds, ChainedOptionsBuilder options)
      throws RunnerException {
    Worker.choose(name.endsWith(OTHER_THREAD));
    return new Runner(
            options
                .include("\\." + name.replace(OTHER_THREAD, "") + "$")
                .forks(0)
                .mode(name.equals(HANDLES) ? Mode.SingleShotTime : Mode.AverageTime)
                .warmupIterations(0)
                .measurementIterations(1)
                .measurementTime(TimeValue.microseconds((long) (seconds * 1e6)))
                .timeUnit(TimeUnit.NANOSECONDS)
                .shouldFailOnError(true)
                .verbosity(VerboseMode.SILENT)
                .build())
        .runSingle()
        .getPrimaryResult()
        .getScore();
  }
}
