package org.gojpy.junit;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import org.gojpy.Bridge;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The extension behind {@link NoPythonLeaks}. */
final class LeakCheck implements BeforeEachCallback, AfterEachCallback {
  private final Map<String, LongSupplier> watches = new ConcurrentHashMap<>();

  @Override
  public void beforeEach(ExtensionContext context) {
    watches.put(context.getUniqueId(), Bridge.watchHandles());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    LongSupplier watch = watches.remove(context.getUniqueId());
    // A failure keeps its own exception, and with it perhaps a handle.
    long left =
        watch == null || context.getExecutionException().isPresent() ? 0 : watch.getAsLong();
    if (left > 0) {
      throw new AssertionError(
          "the test left "
              + left
              + (left == 1 ? " handle" : " handles")
              + " alive\n"
              + Bridge.leakReport());
    }
  }
}
