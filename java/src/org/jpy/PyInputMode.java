package org.jpy;

/** How Python source is to be read. */
public enum PyInputMode {
  /** One statement, as at the interactive prompt: the value of an expression is printed. */
  STATEMENT(Abi.INPUT_SINGLE),
  /** Any number of statements, as in a file. */
  SCRIPT(Abi.INPUT_FILE),
  /** One expression, whose value is the result. */
  EXPRESSION(Abi.INPUT_EVAL);

  private final int value;

  PyInputMode(int value) {
    this.value = value;
  }

  /** Returns CPython's number for the mode. */
  public int value() {
    return value;
  }
}
