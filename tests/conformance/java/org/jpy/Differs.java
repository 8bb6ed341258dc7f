package org.jpy;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a test of a deliberate difference: it must pass on gojpy and fail on jpy. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Differs {
  /** The difference's name in docs/jpy-differences.md. */
  String value();

  /** Where the test runs on jpy. */
  OnJpy onJpy() default OnJpy.SHARED;

  enum OnJpy {
    /** With the other tests. */
    SHARED,
    /** In a process of its own, since it crashes jpy or leaves it damaged. */
    CHILD,
    /** Nowhere, since jpy hangs or its outcome is a matter of luck. */
    NOT_RUN
  }
}
