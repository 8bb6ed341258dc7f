package org.jpy;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a test in a new JVM, where nothing of org.jpy has been used. Its working folder holds only
 * the empty folder {@code resources}, which is on the class path.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@interface Fresh {
  /** Further JVM options. */
  String[] value() default {};

  /** Whether to leave out the options that tell jpy where its libraries are. */
  boolean bare() default false;
}
