package org.junit.jupiter.api.extension;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

/** Declares what gojpy uses of this JUnit type, so that the jar builds without JUnit. */
@Retention(RetentionPolicy.RUNTIME)
public @interface ExtendWith {
  Class<? extends Extension>[] value();
}
