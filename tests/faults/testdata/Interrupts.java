import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.concurrent.CountDownLatch;
import java.util.function.Supplier;
import org.gojpy.Bridge;
import org.jpy.PyModule;

/** Programs that interrupt threads in Python. */
public final class Interrupts {
  private static volatile CountDownLatch inside;

  private Interrupts() {}

  public static void arrive() {
    inside.countDown();
  }

  private static PyModule module() {
    return PyModule.importModule("interrupts");
  }

  /** Interrupts the work once it has arrived, and says how it ended. */
  private static void interrupt(Runnable work) throws InterruptedException {
    inside = new CountDownLatch(1);
    Thread thread =
        Main.daemon(
            "victim",
            () -> {
              String failure = Main.failure(work, "KeyboardInterrupt");
              Main.say(failure + " " + Thread.interrupted() + " " + module().call("count"));
            });
    inside.await();
    thread.interrupt();
    thread.join();
  }

  private static Runnable interruptibly(Supplier<?> body) {
    return () -> Bridge.interruptibly(body);
  }

  private static void useAChannel() {
    try (Pipe.SinkChannel sink = Pipe.open().sink()) {
      sink.write(ByteBuffer.allocate(1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void routes() throws InterruptedException {
    interrupt(interruptibly(() -> module().call("spin")));
    interrupt(interruptibly(() -> module().call("nap")));
    interrupt(
        interruptibly(
            () -> {
              useAChannel();
              Bridge.interruptibly(() -> module().call("count"));
              return module().call("spin");
            }));
    PyModule module = module();
    Thread.currentThread().interrupt();
    Main.say(Main.failure(interruptibly(() -> module.call("spin")), "KeyboardInterrupt"));
  }

  public static void optIn() throws InterruptedException {
    interrupt(() -> module().call("outlast_interrupt"));
  }

  public static void duringCleanup() throws InterruptedException {
    PyModule module = module();
    interrupt(
        interruptibly(
            () -> {
              module.call("Slow");
              while (true) {
                System.gc();
                module.call("count");
              }
            }));
  }
}
