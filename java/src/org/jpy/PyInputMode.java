package org.jpy;

/** How Python source is to be read. */
public enum PyInputMode {
  /** One statement, as at the interactive prompt: the value of an expression is printed. */
  STATEMENT(256),
  /** Any number of statements, as in a file. */
  SCRIPT(257),
  /** One expression, whose value is the result. */
  EXPRESSION(258);

  private final int value;

  PyInputMode(int value) {
    this.value = value;
  }

  /** Returns CPython's number for the mode. */
  public int value() {
    return value;
  }
}
