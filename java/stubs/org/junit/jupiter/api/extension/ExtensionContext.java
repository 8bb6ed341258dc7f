package org.junit.jupiter.api.extension;

import java.util.Optional;

/** Declares what gojpy uses of this JUnit type, so that the jar builds without JUnit. */
public interface ExtensionContext {
  String getUniqueId();

  Optional<Throwable> getExecutionException();
}
