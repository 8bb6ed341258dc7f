/**
 * Markers that document what a Java method does with a parameter.
 *
 * <p>The bridge never reads them. To change how an argument is passed, set the like-named flag on
 * the method from a function in {@code jpy.type_callbacks}.
 */
package org.jpy.annotations;
