package org.jpy;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Ways to make Java collect without stopping for the whole heap. Go's cleanup worker calls them.
 */
final class Collectors {
  /** Under half of G1's smallest region, so that it is allocated in the young generation. */
  private static final int FILLER_BYTES = 480 << 10;

  private static final int HEADER_BYTES = 16;
  private static final long LEAST_ROOM = 32 << 20;
  private static final String INTERVAL = "G1PeriodicGCInterval";

  private static volatile Object filler;
  private static int warmUp = 200_000;
  private static String oldInterval;

  /**
   * Once compiled, this allocates without clearing, if the array fits in the thread's allocation
   * buffer. The filler then costs neither the time nor the resident memory of a young generation.
   */
  private static final class Uncleared {
    static final MethodHandle ALLOCATE = find();

    private static MethodHandle find() {
      try {
        Class<?> unsafe = Class.forName("jdk.internal.misc.Unsafe");
        MethodType type = MethodType.methodType(Object.class, Class.class, int.class);
        return MethodHandles.lookup()
            .findVirtual(unsafe, "allocateUninitializedArray", type)
            .bindTo(unsafe.getMethod("getUnsafe").invoke(null));
      } catch (ReflectiveOperationException e) {
        return null;
      }
    }

    static void allocate(int length) {
      try {
        filler =
            ALLOCATE == null ? new byte[length] : (Object) ALLOCATE.invokeExact(byte.class, length);
      } catch (Error e) {
        throw e;
      } catch (Throwable e) {
        throw new AssertionError(e);
      }
    }
  }

  private Collectors() {}

  /**
   * Fills the young generation until Java collects, and reports whether it did. The argument, which
   * may be null, is that of jni.AllocationBuffer.
   */
  static boolean young(ByteBuffer buffer) {
    for (; warmUp > 0; warmUp--) {
      Uncleared.allocate(warmUp & 7);
    }
    WeakReference<Object> canary = new WeakReference<>(new Object());
    long used = Run.heapUsed();
    long room = Run.heapLimit() - used;
    boolean collected = false;
    while (room > LEAST_ROOM && !collected) {
      int bytes = nextSize(buffer);
      Uncleared.allocate(bytes);
      room -= bytes;
      // The canary survives if the collection promotes its reference.
      long before = used;
      used = Run.heapUsed();
      collected = canary.refersTo(null) || used < before - LEAST_ROOM;
    }
    filler = null;
    return collected;
  }

  /** The buffer is filled to the brim, so that the next one is fetched for a small array. */
  private static int nextSize(ByteBuffer buffer) {
    if (buffer == null) {
      return FILLER_BYTES;
    }
    long left =
        buffer.order(ByteOrder.nativeOrder()).getLong(buffer.capacity() - 8) - buffer.getLong(0);
    return (int) Math.min(Math.max(left - 2 * HEADER_BYTES, 8 * HEADER_BYTES), FILLER_BYTES);
  }

  /** Returns the arguments with which Go, whom modules do not bind, lets this class use Unsafe. */
  static Object[] export() {
    return new Object[] {
      Object.class.getModule(), "jdk.internal.misc", Collectors.class.getModule()
    };
  }

  /** Has G1 start a concurrent cycle within a second, and reports whether it can. */
  static boolean beginPeriodicCycles() {
    HotSpotDiagnosticMXBean flags = flags();
    if (!flags.getVMOption("UseG1GC").getValue().equals("true")
        || !flags.getVMOption("G1PeriodicGCInvokesConcurrent").getValue().equals("true")) {
      return false;
    }
    oldInterval = flags.getVMOption(INTERVAL).getValue();
    flags.setVMOption(INTERVAL, "1");
    return true;
  }

  static void endPeriodicCycles() {
    flags().setVMOption(INTERVAL, oldInterval);
  }

  /** Counts G1's young and full collections. Its other pauses belong to concurrent cycles. */
  static long evacuations() {
    long count = 0;
    for (GarbageCollectorMXBean bean : ManagementFactory.getGarbageCollectorMXBeans()) {
      count += bean.getName().endsWith("Generation") ? bean.getCollectionCount() : 0;
    }
    return count;
  }

  private static HotSpotDiagnosticMXBean flags() {
    return ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
  }
}
