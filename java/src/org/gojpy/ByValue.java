package org.gojpy;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives Python a copy of an argument in its own types, in place of the Java object. Put it on a
 * parameter, a method or a whole interface that Python implements.
 *
 * <pre>{@code
 * interface Json {
 *   String dumps(@ByValue Map<String, List<Integer>> value);
 * }
 * }</pre>
 *
 * <p>Lists, sets, maps, decimals and times become Python's, a record becomes a named tuple, and an
 * enum its name. A part that has no such form stays a Java object.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD, ElementType.PARAMETER})
public @interface ByValue {}
