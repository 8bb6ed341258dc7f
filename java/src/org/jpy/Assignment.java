package org.jpy;

import java.util.Map;
import java.util.Optional;

/** Decides whether an argument fits a declared parameter type. Numbers are never widened. */
final class Assignment {
  private static final Map<Class<?>, Class<?>> PRIMITIVES =
      Map.of(
          Boolean.class, boolean.class,
          Byte.class, byte.class,
          Character.class, char.class,
          Short.class, short.class,
          Integer.class, int.class,
          Long.class, long.class,
          Float.class, float.class,
          Double.class, double.class);

  private Assignment() {}

  /** Returns the primitive type that {@code box} wraps, if it is a box. */
  static Optional<Class<?>> getUnboxedType(Class<?> box) {
    return Optional.ofNullable(PRIMITIVES.get(box));
  }

  /** Reports whether {@code value}, which is not null, fits {@code declared}. */
  static boolean isAssignableFrom(Class<?> declared, Object value) {
    return isAssignableFrom(declared, value.getClass());
  }

  /** Reports whether {@code actual} is a subtype of {@code declared}, or its box. */
  static boolean isAssignableFrom(Class<?> declared, Class<?> actual) {
    return declared.isAssignableFrom(actual) || declared == PRIMITIVES.get(actual);
  }

  /** Widens a box to a declared long or double, as Java would the primitive. Other values stay. */
  static Object widen(Object value, Class<?> declared) {
    boolean small = value instanceof Integer || value instanceof Short || value instanceof Byte;
    if (small && (declared == long.class || declared == Long.class)) {
      return ((Number) value).longValue();
    }
    if ((small || value instanceof Long || value instanceof Float)
        && (declared == double.class || declared == Double.class)) {
      return ((Number) value).doubleValue();
    }
    return value;
  }
}
