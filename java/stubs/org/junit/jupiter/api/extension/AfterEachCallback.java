package org.junit.jupiter.api.extension;

/** Declares what gojpy uses of this JUnit type, so that the jar builds without JUnit. */
public interface AfterEachCallback extends Extension {
  void afterEach(ExtensionContext context) throws Exception;
}
