import io.deephaven.engine.util.jpy.JpyInit;
import io.deephaven.python.server.EmbeddedServer;
import io.deephaven.server.runner.DeephavenApiServer;

/**
 * Deephaven's server with Java as the main program. No registry has the production application's
 * main class, so this joins two public parts: the one that finds and starts Python, and the server.
 */
public final class JavaHost {
  private JavaHost() {}

  public static void main(String[] args) throws Exception {
    JpyInit.init();
    new EmbeddedServer("127.0.0.1", Integer.valueOf(args[0])).start();
    DeephavenApiServer.getInstance().join();
  }
}
