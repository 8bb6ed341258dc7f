package org.jpy;

/** Python's {@code StopIteration}, or a subclass of it. */
public class StopIteration extends RuntimeException {
  private static final long serialVersionUID = 1L;

  StopIteration(String message) {
    super(message);
  }
}
