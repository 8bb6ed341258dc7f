package org.jpy;

/** Python's {@code KeyError}, or a subclass of it. */
public class KeyError extends RuntimeException {
  private static final long serialVersionUID = 1L;

  KeyError(String message) {
    super(message);
  }
}
