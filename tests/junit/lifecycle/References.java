package lifecycle;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Counts JNI's references, and fails in ways that the bridge must clean up after. */
public final class References {
  private static final int[] SIZES = {0, 0, 8, 0, 1, 2, 4, 8, 1, 2, 4, 8}; // by HPROF's types

  public References(boolean fail) {
    if (fail) {
      fail();
    }
  }

  public static void fail(Object... ignored) {
    throw new IllegalStateException("as asked", new IOException("the cause"));
  }

  public static void failWith(String text, Integer box, byte[] buffer, Runnable function) {
    fail();
  }

  public static void failWarm(String text, Integer box) {
    fail();
  }

  public static Object get(Supplier<Object> function) {
    return function.get();
  }

  /** Returns the number of global and local references among the roots of a heap dump. */
  public static int count(String file) throws IOException {
    ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class).dumpHeap(file, true);
    ByteBuffer dump = ByteBuffer.wrap(Files.readAllBytes(Path.of(file)));
    Files.delete(Path.of(file));
    int count = 0;
    for (dump.position(31); dump.hasRemaining(); ) {
      byte tag = dump.get();
      int end = skip(dump, 4).getInt() + dump.position();
      while ((tag == 0x0C || tag == 0x1C) && dump.position() < end) {
        count += entry(dump);
      }
      dump.position(end);
    }
    return count;
  }

  private static int entry(ByteBuffer dump) {
    int tag = dump.get() & 0xFF;
    switch (tag) {
      case 0xFF, 5, 7 -> skip(dump, 8);
      case 4, 6 -> skip(dump, 12);
      case 1, 2, 3, 8 -> skip(dump, 16);
      case 0x20 -> {
        skip(dump, 66);
        for (int i = dump.getShort(); i > 0; i--) {
          skip(dump, SIZES[skip(dump, 8).get()]);
        }
        skip(dump, 9 * dump.getShort());
      }
      case 0x21 -> skip(dump, skip(dump, 20).getInt());
      case 0x22 -> skip(dump, 8 + 8 * skip(dump, 12).getInt());
      case 0x23 -> skip(dump, skip(dump, 12).getInt() * SIZES[dump.get()]);
      default -> throw new IllegalStateException("an entry of the kind " + tag);
    }
    return tag == 1 || tag == 2 ? 1 : 0;
  }

  private static ByteBuffer skip(ByteBuffer dump, int bytes) {
    return dump.position(dump.position() + bytes);
  }
}
