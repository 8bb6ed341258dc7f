package org.jpy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Date;

/** Makes the numbers, times and constants of {@link Conversions}, exactly or not at all. */
final class Scalars {
  private Scalars() {}

  /** Returns a Java number or Boolean as the Python value that it equals, or else null. */
  static Value unboxed(Object box) {
    int form = Conversions.form(box);
    return switch (box instanceof Character ? Abi.FORM_JAVA : form) {
      case Abi.FORM_INT -> new Value(form, ((Number) box).longValue());
      case Abi.FORM_FLOAT -> new Value(form, ((Number) box).doubleValue());
      case Abi.FORM_BOOL, Abi.FORM_BIG_INT -> new Value(form, box);
      case Abi.FORM_DECIMAL -> new Value(form, box.toString());
      default -> null;
    };
  }

  static Object number(Value value, Class<?> type) {
    Object number = value.content();
    if (type == double.class
        || type == Double.class
        || type == float.class
        || type == Float.class) {
      return floating(value, type);
    } else if (type == BigDecimal.class || value.form() == Abi.FORM_DECIMAL) {
      return decimal(number);
    } else if (number instanceof Long whole) {
      return type == BigInteger.class ? BigInteger.valueOf(whole) : whole(whole, type);
    }
    return number;
  }

  private static Object whole(long n, Class<?> type) {
    if (type == long.class || type == Long.class) {
      return n;
    } else if (type == short.class || type == Short.class) {
      return (short) within(n, Short.MIN_VALUE, Short.MAX_VALUE, type);
    } else if (type == byte.class || type == Byte.class) {
      return (byte) within(n, Byte.MIN_VALUE, 0xFF, type);
    } else if (type == char.class || type == Character.class) {
      return (char) within(n, 0, Character.MAX_VALUE, type);
    } else if (type == int.class || type == Integer.class || n == (int) n) {
      return (int) within(n, Integer.MIN_VALUE, Integer.MAX_VALUE, type);
    }
    return n;
  }

  private static long within(long n, long low, long high, Class<?> type) {
    if (n < low || n > high) {
      throw Refusal.overflow(n, type);
    }
    return n;
  }

  /** A float gives the digits that Python shows for it. */
  private static BigDecimal decimal(Object number) {
    try {
      return number instanceof BigInteger big
          ? new BigDecimal(big)
          : number instanceof Double real ? shortest(real) : new BigDecimal(number.toString());
    } catch (NumberFormatException e) {
      throw Refusal.inexact(number, BigDecimal.class);
    }
  }

  /** Before JDK 19, Double.toString may give a digit too many. */
  private static BigDecimal shortest(double real) {
    BigDecimal best = BigDecimal.valueOf(real);
    for (int digits = best.precision() - 1; digits >= 15; digits--) {
      BigDecimal shorter = new BigDecimal(real, new MathContext(digits));
      best = shorter.doubleValue() == real ? shorter.stripTrailingZeros() : best;
    }
    return best;
  }

  /** As by jpy's rules, only a float is rounded. */
  private static Object floating(Value value, Class<?> type) {
    Object number = value.content();
    boolean single = type == float.class || type == Float.class;
    if (number instanceof String text && text.matches("-?(NaN|Infinity)")) {
      number = Double.parseDouble(text);
    }
    boolean small = number instanceof Long n && -1 << 24 <= n && n <= 1 << 24;
    BigDecimal exact = number instanceof Double || small ? null : decimal(number);
    double real = exact == null ? ((Number) number).doubleValue() : exact.doubleValue();
    double held = single ? (float) real : real;
    if (Double.isInfinite(held) && (exact != null || Double.isFinite(real))) {
      throw Refusal.overflow(number, type);
    } else if (exact != null && exact.compareTo(new BigDecimal(held)) != 0) {
      throw Refusal.inexact(number, type);
    }
    if (value.form() == Abi.FORM_REAL && held != real && !Double.isNaN(real)) {
      throw Refusal.inexact(number, type);
    }
    return single ? (Object) (float) held : (Object) held;
  }

  static Object constant(Value value, Class<?> type) {
    Object name = value.content() instanceof Value.Named member ? member.name() : value.content();
    for (Object constant : type.getEnumConstants()) {
      if (((Enum<?>) constant).name().equals(name)) {
        return constant;
      }
    }
    throw Refusal.of(type.getName() + " has no constant '" + Refusal.shortly(name) + "'");
  }

  /** Returns whether the value would convert if it had a time zone. */
  static boolean needsZone(int form, Class<?> type) {
    return form == Abi.FORM_DATETIME
        && (type == Instant.class
            || type == OffsetDateTime.class
            || type == ZonedDateTime.class
            || type == Date.class);
  }

  static Object time(Object time, Class<?> type) {
    if (Date.class.isAssignableFrom(type)) {
      // These have fewer digits, another calendar, and the gaps of the JVM's own time zone.
      Object wanted = time instanceof Tape.Aware aware ? aware.moment().toInstant() : time;
      Date made = type == Date.class ? Date.from((Instant) wanted) : Sql.of(wanted);
      if (!wanted.equals(wanted instanceof Instant ? made.toInstant() : modern(made))) {
        throw Refusal.inexact(wanted, type);
      }
      return made;
    } else if (!(time instanceof Tape.Aware)) {
      return time;
    }
    Tape.Aware aware = (Tape.Aware) time;
    return type.isAssignableFrom(OffsetDateTime.class)
        ? aware.moment()
        : type == Instant.class ? aware.moment().toInstant() : aware.zoned();
  }

  /** Returns the value of java.time that a Date stands for. */
  static Object modern(Date date) {
    return Conversions.form(date) == Abi.FORM_AWARE_DATETIME ? date.toInstant() : Sql.modern(date);
  }

  /** Is loaded only for the classes of java.sql, which a runtime may lack. */
  private static final class Sql {
    static Date of(Object time) {
      if (time instanceof LocalDate day) {
        return java.sql.Date.valueOf(day);
      } else if (time instanceof LocalTime hour) {
        return new java.sql.Time(java.sql.Time.valueOf(hour).getTime() + hour.getNano() / 1000000);
      }
      return time instanceof Instant instant
          ? java.sql.Timestamp.from(instant)
          : java.sql.Timestamp.valueOf((LocalDateTime) time);
    }

    static Object modern(Date date) {
      if (date instanceof java.sql.Time hour) {
        return hour.toLocalTime().withNano(Math.floorMod(hour.getTime(), 1000) * 1000000);
      }
      return date instanceof java.sql.Date day
          ? day.toLocalDate()
          : ((java.sql.Timestamp) date).toLocalDateTime();
    }
  }
}
