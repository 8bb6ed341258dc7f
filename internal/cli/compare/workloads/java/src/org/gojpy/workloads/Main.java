package org.gojpy.workloads;

/** Runs one built-in workload, and prints what it measured as one line of JSON. */
public final class Main {
  private Main() {}

  /**
   * Runs a workload. One whose results are wrong ends with an exception and status 1.
   *
   * @param args the workload's name, its size, and the milliseconds that a timed one runs for
   */
  public static void main(String[] args) {
    int status = 1;
    try {
      Trial trial = new Trial();
      long left =
          run(args[0], trial, Integer.parseInt(args[1]), Long.parseLong(args[2]) * 1_000_000);
      System.out.println("gojpy-workload " + trial.report(left));
      status = 0;
    } catch (Throwable failure) {
      failure.printStackTrace();
    } finally {
      System.exit(status);
    }
  }

  private static long run(String name, Trial trial, int size, long nanos) throws Exception {
    return switch (name) {
      case "churn" -> Calls.churn(trial, size, nanos);
      case "idle" -> Calls.idle(trial, size);
      case "large" -> Calls.large(trial, size);
      case "threads" -> Calls.threads(trial, size, nanos, false);
      case "closing" -> Calls.threads(trial, size, nanos, true);
      case "collector" -> Calls.collector(trial, size, nanos);
      case "restart" -> Calls.restart(trial, size);
      case "cycles" -> Calls.cycles(trial, size, nanos);
      case "service" -> Service.run(trial, Service.Kind.DROPS, size, nanos);
      case "service-held" -> Service.run(trial, Service.Kind.HOLDS, size, nanos);
      case "service-promoted" -> Service.run(trial, Service.Kind.PROMOTES, size, nanos);
      case "service-cycles" -> Service.run(trial, Service.Kind.LOOPS, size, nanos);
      case "callbacks" -> Callbacks.besideComputing(trial, size, nanos);
      case "handoff" -> Callbacks.handoff(trial, size, nanos);
      case "native" -> Callbacks.fromNativeThreads(trial, size, nanos);
      default -> throw new IllegalArgumentException("no workload is named " + name);
    };
  }
}
