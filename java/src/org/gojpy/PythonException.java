package org.gojpy;

import org.jpy.PyObject;

/**
 * A Python exception, with Python's stack as its stack trace.
 *
 * <p>A call that fails throws one of jpy's exception types, which has one of these among its
 * suppressed exceptions; {@link #of} finds it. The exceptions that led to it are the causes.
 */
public final class PythonException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String type;
  private final transient PyObject value;

  /**
   * Wraps a Python exception. If Java code throws this to Python, Python sees the value again.
   *
   * @param type the name of its type
   * @param message its text
   * @param value the exception
   * @param cause its cause, or null
   */
  public PythonException(String type, String message, PyObject value, Throwable cause) {
    super(message.isEmpty() ? type : type + ": " + message, cause);
    this.type = type;
    this.value = value;
  }

  /** Returns the Python exception that a throwable stands for, or null if it stands for none. */
  public static PythonException of(Throwable thrown) {
    if (thrown instanceof PythonException python) {
      return python;
    }
    for (Throwable suppressed : thrown.getSuppressed()) {
      if (suppressed instanceof PythonException python) {
        return python;
      }
    }
    return null;
  }

  /** Returns the name of the Python type, such as {@code json.decoder.JSONDecodeError}. */
  public String getType() {
    return type;
  }

  /** Returns the exception object, or null after deserialisation. */
  public PyObject getValue() {
    return value;
  }
}
