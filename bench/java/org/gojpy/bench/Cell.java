package org.gojpy.bench;

import java.util.Collection;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** What operations.py works on. */
public final class Cell {
  /** Is also the hash code. */
  public int value;

  /** Returns a new cell. */
  public static Cell of(int value) {
    Cell cell = new Cell();
    cell.value = value;
    return cell;
  }

  /** Returns a new cell, as a generic method would. */
  public static Object untyped(int value) {
    return of(value);
  }

  /** Returns the value. */
  public static int read(Cell cell) {
    return cell.value;
  }

  /** Returns the text. */
  public static String echo(String text) {
    return text;
  }

  /** Returns the last byte. */
  public static int last(byte[] data) {
    return data[data.length - 1];
  }

  /** Counts its arguments. */
  public static int count(String... texts) {
    return texts.length;
  }

  /** Returns the sum. */
  public static long total(Collection<? extends Number> items) {
    long sum = 0;
    for (Number item : items) {
      sum += item.longValue();
    }
    return sum;
  }

  /** Throws. */
  public static void fail() {
    throw new IllegalStateException("as asked");
  }

  /** Returns consecutive numbers. */
  public static long[] longs(int first, int count) {
    return LongStream.range(first, first + count).toArray();
  }

  /** Returns consecutive numbers as text. */
  public static String[] texts(int first, int count) {
    return IntStream.range(first, first + count).mapToObj(String::valueOf).toArray(String[]::new);
  }

  /** Returns cells of consecutive numbers. */
  public static Cell[] cells(int first, int count) {
    return IntStream.range(first, first + count).mapToObj(Cell::of).toArray(Cell[]::new);
  }

  @Override
  public int hashCode() {
    return value;
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof Cell cell && cell.value == value;
  }

  @Override
  public String toString() {
    return "a cell";
  }
}
