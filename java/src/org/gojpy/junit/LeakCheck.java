package org.gojpy.junit;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.gojpy.Bridge;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** The extension behind {@link NoPythonLeaks}. */
final class LeakCheck implements BeforeEachCallback, AfterEachCallback {
  private final Map<String, Runnable> watches = new ConcurrentHashMap<>();

  @Override
  public void beforeEach(ExtensionContext context) {
    watches.put(context.getUniqueId(), Bridge.watchLeaks());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    Runnable watch = watches.remove(context.getUniqueId());
    // A failure keeps its own exception, and with it perhaps a handle.
    if (watch != null && context.getExecutionException().isEmpty()) {
      watch.run();
    }
  }
}
