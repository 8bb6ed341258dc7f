import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.math.BigDecimal;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeoutException;
import org.gojpy.Bridge;
import org.gojpy.ByValue;
import org.jpy.PyLib;
import org.jpy.PyModule;

/** Scores baskets with model.py. POST a line such as "tea,1.10,3" for each order. */
public final class ScoringService {
  record Order(String item, BigDecimal price, int count) {
    static Order parse(String line) {
      String[] fields = line.split(",");
      if (fields.length != 3) {
        throw new IllegalArgumentException("not item,price,count: " + line);
      }
      return new Order(fields[0], new BigDecimal(fields[1]), Integer.parseInt(fields[2]));
    }
  }

  record Score(double risk, List<String> largeItems) {}

  interface Model {
    Score score(@ByValue List<Order> orders);
  }

  private ScoringService() {}

  /** Takes the folder of model.py, and a port. */
  public static void main(String[] args) throws IOException {
    System.out.println("listening on " + start(args[0], Integer.parseInt(args[1])).getAddress());
  }

  static HttpServer start(String folder, int port) throws IOException {
    PyLib.startPython(folder);
    Model model = PyModule.importModule("model").createProxy(Model.class);
    var address = new InetSocketAddress(InetAddress.getLoopbackAddress(), port);
    HttpServer server = HttpServer.create(address, 1024);
    server.createContext("/score", exchange -> serve(model, exchange));
    server.setExecutor(Executors.newFixedThreadPool(Integer.getInteger("threads", 16)));
    server.start();
    return server;
  }

  private static void serve(Model model, HttpExchange exchange) throws IOException {
    try {
      String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
      List<Order> orders = body.lines().map(Order::parse).toList();
      reply(exchange, 200, Bridge.within(Duration.ofMillis(250), () -> model.score(orders)));
    } catch (TimeoutException e) {
      reply(exchange, 503, e.getMessage());
    } catch (RuntimeException e) {
      reply(exchange, e instanceof IllegalArgumentException ? 400 : 500, e.getMessage());
    }
  }

  private static void reply(HttpExchange exchange, int status, Object answer) throws IOException {
    try (exchange) {
      byte[] body = (answer + "\n").getBytes(UTF_8);
      exchange.sendResponseHeaders(status, body.length);
      exchange.getResponseBody().write(body);
    }
  }
}
