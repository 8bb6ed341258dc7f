package lifecycle;

import java.util.Iterator;
import java.util.List;
import org.jpy.PyLib;
import org.jpy.PyObject;

/**
 * For the Python suites: every way into this class waits for another thread that calls Python, and
 * so ends only if the GIL was dropped.
 */
public final class Waiter implements Comparable<Waiter>, Iterable<Integer>, AutoCloseable {
  public static volatile PyObject callback;

  /** A class whose initialiser waits. */
  public static final class Initialised {
    public static final int VALUE = await();

    private Initialised() {}
  }

  /** A class loader that waits. */
  public static final class Loader extends ClassLoader {
    public Loader() {}

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      await();
      throw new ClassNotFoundException(name);
    }
  }

  /** An exception that waits as it is described. */
  public static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1;

    Failure() {}

    @Override
    public String getMessage() {
      return "waited for " + await();
    }
  }

  public Waiter(boolean waits) {
    if (waits) {
      await();
    }
  }

  public static int await() {
    return Probe.join(Probe.spawn(() -> callback.call("__call__").getIntValue()));
  }

  public static boolean hasGil() {
    return PyLib.hasGil();
  }

  public static void fail() {
    throw new Failure();
  }

  public int method() {
    return await();
  }

  @Override
  public String toString() {
    return "waited for " + await();
  }

  @Override
  public boolean equals(Object other) {
    return await() > 0;
  }

  @Override
  public int hashCode() {
    return await();
  }

  @Override
  public int compareTo(Waiter other) {
    return await();
  }

  @Override
  public Iterator<Integer> iterator() {
    return List.of(await()).iterator();
  }

  @Override
  public void close() {
    await();
  }
}
