import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntUnaryOperator;
import org.jpy.PyModule;

/** Runs the jobs of jobs.py from Java's threads, and does what they ask of Java. */
public final class Jobs {
  private static final Executor POOL =
      Executors.newCachedThreadPool(
          work -> {
            Thread thread = new Thread(work);
            thread.setDaemon(true);
            return thread;
          });

  private Jobs() {}

  public static double[] scale(double[] values, double factor) {
    return Arrays.stream(values).map(value -> value * factor).toArray();
  }

  public static String shout(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  public static int applyOnPool(IntUnaryOperator function, int number) {
    return CompletableFuture.supplyAsync(() -> function.applyAsInt(number), POOL).join();
  }

  public static void later(IntUnaryOperator function, int number) {
    POOL.execute(() -> function.applyAsInt(number));
  }

  /** Returns the answers for the numbers below count. Their handles are left to the strategy. */
  public static List<String> onThreads(String name, int count, boolean virtual)
      throws ReflectiveOperationException, InterruptedException, ExecutionException {
    ExecutorService threads =
        virtual
            ? (ExecutorService)
                Executors.class.getMethod("newVirtualThreadPerTaskExecutor").invoke(null)
            : Executors.newFixedThreadPool(4);
    try {
      List<Future<String>> answers = new ArrayList<>();
      for (int i = 0; i < count; i++) {
        int number = i;
        answers.add(
            threads.submit(
                () -> {
                  String answer = PyModule.importModule("jobs").call("run", name, number).repr();
                  if (number % 4 == 0) {
                    System.gc();
                  }
                  return answer;
                }));
      }
      List<String> texts = new ArrayList<>();
      for (Future<String> answer : answers) {
        texts.add(answer.get());
      }
      return texts;
    } finally {
      threads.shutdown();
    }
  }
}
