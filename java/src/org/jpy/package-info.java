/**
 * Python from Java, with the API of jpy.
 *
 * <p>Start the interpreter with {@link org.jpy.PyLib#startPython(String...)}, then reach Python
 * objects through {@link org.jpy.PyModule} and {@link org.jpy.PyObject}. A {@code PyObject} is a
 * <em>handle</em>: it owns one Python reference, which is released when the handle is closed or,
 * later, after it has been collected.
 *
 * <p>These classes work only in a JVM that gojpy hosts, such as one started by {@code gojpy java}.
 */
package org.jpy;
