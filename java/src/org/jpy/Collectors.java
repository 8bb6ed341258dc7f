package org.jpy;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;

/** Ways to make Java collect without stopping for the whole heap. Go's cleanup worker calls them. */
final class Collectors {
  /** Under half of G1's smallest region, so that it is allocated in the young generation. */
  private static final int FILLER_BYTES = 480 << 10;

  private static final long LEAST_ROOM = 32 << 20;
  private static final String INTERVAL = "G1PeriodicGCInterval";

  private static volatile Object filler;
  private static String oldInterval;

  /**
   * Once compiled, this allocates without clearing. The filler then touches one page in a hundred,
   * so it costs neither the time nor the resident memory of a whole young generation.
   */
  private static final class Uncleared {
    static final MethodHandle ALLOCATE = find();

    static {
      for (int i = 0; i < 200_000; i++) {
        allocate(i & 7);
      }
    }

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
        filler = ALLOCATE == null ? new byte[length] : (Object) ALLOCATE.invokeExact(byte.class, length);
      } catch (Error e) {
        throw e;
      } catch (Throwable e) {
        throw new AssertionError(e);
      }
    }
  }

  private Collectors() {}

  /** Fills the young generation until Java collects, and reports whether it did. */
  static boolean young() {
    WeakReference<Object> canary = new WeakReference<>(new Object());
    long room = Run.heapLimit() - Run.heapUsed();
    for (; room > LEAST_ROOM && !canary.refersTo(null); room -= FILLER_BYTES) {
      Uncleared.allocate(FILLER_BYTES);
    }
    filler = null;
    return canary.refersTo(null);
  }

  /** Returns the arguments with which Go, whom modules do not bind, lets this class use Unsafe. */
  static Object[] export() {
    return new Object[] {Object.class.getModule(), "jdk.internal.misc", Collectors.class.getModule()};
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
