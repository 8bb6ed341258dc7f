package lifecycle;

import java.util.ArrayList;
import java.util.List;
import org.gojpy.Bridge;
import org.jpy.PyObject;

/** Java's heap grows by 600 MiB, beside a handle and a wrapper that stay. */
public final class JavaGrows {
  private JavaGrows() {}

  /** Prints the counters. */
  public static void main(String[] args) {
    Probe.start();
    List<byte[]> kept = new ArrayList<>();
    try (PyObject wrapper = Probe.module().call("first", List.of(kept))) {
      for (int i = 0; i < 6000; i++) {
        kept.add(new byte[100 << 10]);
        wrapper.call("size").close(); // A caller looks at memory, as the worker does.
      }
      Bridge.stats().forEach((name, value) -> System.out.println(name + "=" + value));
    }
  }
}
