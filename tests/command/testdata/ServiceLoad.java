import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongSupplier;
import org.gojpy.Bridge;

/** Drives examples/java-service on loopback, and prints a line of figures after each round. */
final class ServiceLoad {
  private static final String BASKET = "tea,1.10,30\npiano,4000,1", ENDLESS = "sand,1,2000000000";
  private static final AtomicInteger SCORES = new AtomicInteger(), TIMEOUTS = new AtomicInteger();

  private ServiceLoad() {}

  /** Takes the model's folder, the rounds, the clients, and the requests of each in a round. */
  public static void main(String[] args) {
    try {
      run(args[0], Integer.parseInt(args[1]), Integer.parseInt(args[2]), Integer.parseInt(args[3]));
      System.exit(0);
    } catch (Exception | AssertionError e) {
      e.printStackTrace();
      System.exit(1);
    }
  }

  private static void run(String folder, int rounds, int clients, int requests) throws Exception {
    // By name, since the linter compiles each folder alone.
    var start = Class.forName("ScoringService").getDeclaredMethod("start", String.class, int.class);
    var address = ((HttpServer) start.invoke(null, folder, 0)).getAddress();
    URL url =
        new URI(
                "http",
                null,
                address.getAddress().getHostAddress(),
                address.getPort(),
                "/score",
                null,
                null)
            .toURL();
    LongSupplier left = Bridge.watchHandles();
    String first;
    do {
      first = post(url, BASKET); // The first call also loads classes and modules.
    } while (first.startsWith("503 "));
    String scored = first;
    System.out.println(scored + "\n" + post(url, "tea"));
    Callable<Void> client =
        () -> {
          for (int i = 0; i < requests; i++) {
            String answer = post(url, i == 0 ? ENDLESS : BASKET);
            if (!answer.startsWith("503 ") && (i == 0 || !answer.equals(scored))) {
              throw new AssertionError(answer);
            }
            (answer.equals(scored) ? SCORES : TIMEOUTS).incrementAndGet();
          }
          return null;
        };
    ExecutorService pool = Executors.newFixedThreadPool(clients);
    for (int round = 0; round < rounds; round++) {
      for (Future<Void> done : pool.invokeAll(Collections.nCopies(clients, client))) {
        done.get();
      }
      System.out.printf(
          "scores %s timeouts %s threads %s kB %s%n",
          SCORES, TIMEOUTS, status("Threads:"), status("VmRSS:"));
    }
    System.out.println("handles left " + left.getAsLong());
  }

  private static String post(URL url, String body) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) url.openConnection(Proxy.NO_PROXY);
    connection.setDoOutput(true);
    connection.getOutputStream().write(body.getBytes(StandardCharsets.UTF_8));
    int status = connection.getResponseCode();
    try (InputStream in =
        status == 200 ? connection.getInputStream() : connection.getErrorStream()) {
      return status + " " + new String(in.readAllBytes(), StandardCharsets.UTF_8).strip();
    }
  }

  private static String status(String key) throws IOException {
    var lines = Files.readAllLines(Path.of("/proc/self/status")).stream();
    return lines.filter(line -> line.startsWith(key)).findAny().orElseThrow().split("\\s+")[1];
  }
}
