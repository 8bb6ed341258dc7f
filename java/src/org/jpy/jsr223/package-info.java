/**
 * Python as a {@code javax.script} engine, which {@link javax.script.ScriptEngineManager} finds
 * under the names {@code python} and {@code cpython}.
 */
package org.jpy.jsr223;
