package org.jpy;

import java.lang.reflect.Array;
import java.util.Collection;
import org.gojpy.RowException;

/** Applies a Python function to whole columns, in one call. interop's rows.c has the loop. */
final class Rows {
  private Rows() {}

  static <R> R map(Class<R> resultType, PyObject function, Object first, Object[] others) {
    if (!resultType.isArray()) {
      throw new IllegalArgumentException(
          "the result type must be an array's, such as double[].class, not " + resultType);
    }
    if (others.getClass() != Object[].class) {
      others = new Object[] {others}; // Java took a String[], say, for the varargs themselves.
    }
    Object[] columns = new Object[1 + others.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = asArray(i == 0 ? first : others[i - 1], i);
      if (Array.getLength(columns[i]) != Array.getLength(columns[0])) {
        throw new IllegalArgumentException(
            "column %d has %d rows, but column 0 has %d"
                .formatted(i, Array.getLength(columns[i]), Array.getLength(columns[0])));
      }
    }
    Object results = Array.newInstance(resultType.getComponentType(), Array.getLength(columns[0]));
    int[] failed = {-1};
    try (Frame frame = Frame.host("map_rows", 3 + columns.length)) {
      frame.handle(function).add(failed).add(results).addAll(columns.length, columns, null);
      frame.toNothing();
    } catch (RuntimeException e) {
      throw failed[0] < 0 ? e : new RowException(failed[0], e);
    }
    return resultType.cast(results);
  }

  private static Object asArray(Object column, int index) {
    if (column instanceof Collection || column != null && column.getClass().isArray()) {
      return Protocols.toArray(column);
    }
    String found = column == null ? "null" : "a " + column.getClass().getName();
    throw new IllegalArgumentException(
        "column " + index + " is " + found + ", not an array or list");
  }
}
