package org.gojpy.bench;

import java.util.ArrayList;
import java.util.List;

/** What Python and Go call. */
public final class Target {
  private static long constructed;

  private final int base;

  /** Adds base to the sum that {@link #takeConstructed} gives. */
  public Target(int base) {
    this.base = base;
    constructed += base;
  }

  /** Returns the sum of the constructor's arguments, and starts it again. */
  public static long takeConstructed() {
    long sum = constructed;
    constructed = 0;
    return sum;
  }

  /** Does nothing. */
  public static void nothing() {}

  /** Returns the next number. */
  public static int next(int n) {
    return n + 1;
  }

  /** Returns the sum. */
  public static long add(long a, long b) {
    return a + b;
  }

  /** Returns n plus the constructor's argument. */
  public int plus(int n) {
    return base + n;
  }

  /** Each overload's result shows which was chosen. */
  public int weigh(long n) {
    return (int) n;
  }

  /** Returns twice x. */
  public int weigh(double x) {
    return (int) (2 * x);
  }

  /** Returns the length. */
  public int weigh(String text) {
    return text.length();
  }

  /** Is never the right choice. */
  public int weigh(List<?> items) {
    return -1;
  }

  /** Is never the right choice. */
  public int weigh(long a, long b) {
    return -1;
  }

  /** Returns 0.5, 1.5 and so on. */
  public static List<Double> halves(int count) {
    List<Double> list = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      list.add(i + 0.5);
    }
    return list;
  }
}
