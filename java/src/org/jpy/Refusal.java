package org.jpy;

import java.math.BigInteger;

/** Says why a value does not convert, and where in it the fault lies. */
final class Refusal extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final String kind;
  private String path = "";

  private Refusal(String kind, String reason) {
    super(reason);
    this.kind = kind;
  }

  /** There is a rule for the value's type, but this value would change. */
  static Refusal of(String reason) {
    return new Refusal("value", reason);
  }

  static Refusal overflow(Object number, Class<?> type) {
    return new Refusal("overflow", shortly(number) + " does not fit a Java " + type.getTypeName());
  }

  static Refusal inexact(Object value, Class<?> type) {
    return of("a Java " + type.getTypeName() + " cannot hold " + shortly(value) + " exactly");
  }

  static Refusal tooDeep() {
    return of("containers nest more than " + Abi.DEEPEST_VALUE + " deep");
  }

  /** No rule leads from the value's type to the one declared. */
  static Refusal mismatch(String reason) {
    return new Refusal("mismatch", reason);
  }

  static String shortly(Object value) {
    boolean huge = value instanceof BigInteger n && n.bitLength() > 200;
    String text = huge ? "the number" : String.valueOf(value);
    return text.length() > 60 ? text.substring(0, 60) + "..." : text;
  }

  /** Puts a step before the path, as the exception leaves a container. */
  Refusal under(String step) {
    path = step + path;
    return this;
  }

  /** Python chooses its exception by this. */
  public String kind() {
    return kind;
  }

  @Override
  public String getMessage() {
    String place = path.length() > 200 ? path.substring(0, 200) + "..." : path;
    return place + ": " + super.getMessage();
  }
}
