package org.gojpy;

/** Says at which row {@link Bridge#map} failed. Its cause is what a single call would throw. */
public final class RowException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final int row;

  /** Wraps the failure of a row, which is counted from 0. */
  public RowException(int row, RuntimeException cause) {
    super("row " + row + ": " + cause.getMessage(), cause);
    this.row = row;
    PythonException python = PythonException.of(cause);
    if (python != null) {
      addSuppressed(python);
    }
  }

  /** Returns the row's index. */
  public int getRow() {
    return row;
  }
}
