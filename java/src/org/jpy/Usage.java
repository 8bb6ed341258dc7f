package org.jpy;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryUsage;
import java.util.List;

/** What the JVM knows of its own memory. Only a host that gojpy compare records asks for it. */
final class Usage {
  private Usage() {}

  /** The bytes that the last collection left in the heap, without what was allocated since. */
  static long survivors() {
    long bytes = 0;
    for (MemoryPoolMXBean pool : ManagementFactory.getMemoryPoolMXBeans()) {
      MemoryUsage usage = pool.getCollectionUsage();
      bytes += usage == null ? 0 : usage.getUsed();
    }
    return bytes;
  }

  static long directBuffers() {
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
        .filter(pool -> pool.getName().equals("direct"))
        .mapToLong(BufferPoolMXBean::getMemoryUsed)
        .sum();
  }

  /** The bytes of classes and of compiled code. */
  static long code() {
    return ManagementFactory.getMemoryMXBean().getNonHeapMemoryUsage().getUsed();
  }

  /** The option that selects the collector in use, which the JVM may have chosen by itself. */
  static String collector() {
    var flags = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    for (String name : List.of("G1", "Parallel", "Serial", "Z", "Shenandoah")) {
      if (flags.getVMOption("Use" + name + "GC").getValue().equals("true")) {
        return "-XX:+Use" + name + "GC";
      }
    }
    return "";
  }
}
