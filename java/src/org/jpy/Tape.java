package org.jpy;

import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Arrays;
import java.util.UUID;

/**
 * Reads a whole Python value, which has crossed in one piece. jpy/_tape.py describes the layout,
 * and {@link TapeWriter} writes it for the other direction.
 */
final class Tape {
  /** The name of the zone is empty if it has none. */
  record Aware(OffsetDateTime moment, String zone) {
    ZonedDateTime zoned() {
      // By the instant, since the two sides' rules for a zone may differ.
      return zone.isEmpty() ? moment.toZonedDateTime() : moment.atZoneSameInstant(ZoneId.of(zone));
    }
  }

  /** Stands for a text that is among the objects, because it has a NUL or is this very one. */
  static final String ELSEWHERE = "\1";

  private final ByteBuffer words;
  private final ByteBuffer reals;
  private final ByteBuffer data;
  private final String text;
  private final Object[] objects;
  private final PyObject[] handles;
  private int textAt;
  private int objectAt;
  private int handleAt;

  private Tape(byte[] bytes, String text, Object[] objects, PyObject[] handles) {
    words = ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    reals = words.duplicate().order(words.order()).position((int) words.getLong());
    data = words.duplicate().position((int) words.getLong());
    this.text = text;
    this.objects = objects;
    this.handles = handles;
  }

  static Value read(byte[] bytes, String text, Object[] objects, PyObject[] handles) {
    return new Tape(bytes, text, objects, handles).value();
  }

  private Value value() {
    int form = count();
    if (form >= 0) {
      return value(form);
    }
    String typeName = text();
    return new Value(-form, content(-form), typeName);
  }

  private Value value(int form) {
    return new Value(form, content(form));
  }

  private Object content(int form) {
    return switch (form) {
      case Abi.FORM_NONE -> null;
      case Abi.FORM_OTHER, Abi.FORM_HELD -> handles[handleAt++];
      case Abi.FORM_JAVA -> objects[objectAt++];
      case Abi.FORM_BOOL -> words.getLong() != 0;
      case Abi.FORM_INT -> words.getLong();
      case Abi.FORM_BIG_INT -> new BigInteger(bytes());
      case Abi.FORM_FLOAT, Abi.FORM_REAL -> reals.getDouble();
      case Abi.FORM_STR, Abi.FORM_PATH, Abi.FORM_DECIMAL -> text();
      case Abi.FORM_BYTES -> bytes();
      case Abi.FORM_DATE -> date();
      case Abi.FORM_TIME -> time();
      case Abi.FORM_AWARE_TIME -> OffsetTime.of(time(), offset());
      case Abi.FORM_DATETIME -> LocalDateTime.of(date(), time());
      case Abi.FORM_AWARE_DATETIME ->
          new Aware(OffsetDateTime.of(date(), time(), offset()), text());
      case Abi.FORM_TIMEDELTA -> Duration.ofSeconds(words.getLong(), words.getLong());
      case Abi.FORM_UUID -> uuid(ByteBuffer.wrap(bytes()));
      case Abi.FORM_ENUM -> new Value.Named(text(), count() == 0 ? null : value());
      case Abi.FORM_DICT, Abi.FORM_DATACLASS, Abi.FORM_NAMED_TUPLE ->
          new Value.Pairs(items(), items());
      case Abi.FORM_ARRAY -> numbers();
      default -> items();
    };
  }

  private int count() {
    return (int) words.getLong();
  }

  private Value[] items() {
    Value[] items = new Value[count()];
    int shared = count();
    if (shared >= Abi.FORM_LIST) {
      return rows(items, shared);
    }
    for (int i = 0; i < items.length; i++) {
      items[i] = shared == 0 ? value() : value(shared);
    }
    return items;
  }

  private Value[] rows(Value[] rows, int form) {
    String typeName = text();
    Value[] names = items();
    Arrays.setAll(
        rows, i -> new Value(form, new Value.Pairs(names, new Value[names.length]), typeName));
    for (int at = 0; at < names.length; at++) {
      Value[] column = items();
      for (int i = 0; i < rows.length; i++) {
        rows[i].items()[at] = column[i];
      }
    }
    return rows;
  }

  private String text() {
    int start = textAt;
    textAt = text.indexOf(0, start) + 1;
    String piece = text.substring(start, textAt - 1);
    return piece.equals(ELSEWHERE) ? (String) objects[objectAt++] : piece;
  }

  private byte[] bytes() {
    byte[] bytes = new byte[count()];
    data.get(bytes);
    return bytes;
  }

  private LocalDate date() {
    return LocalDate.ofEpochDay(words.getLong());
  }

  private LocalTime time() {
    return LocalTime.ofNanoOfDay(words.getLong());
  }

  private ZoneOffset offset() {
    return ZoneOffset.ofTotalSeconds(count());
  }

  private static UUID uuid(ByteBuffer bits) {
    return new UUID(bits.getLong(), bits.getLong());
  }

  private Value.Numbers numbers() {
    boolean unsigned = count() != 0;
    int[] shape = new int[count()];
    for (int i = 0; i < shape.length; i++) {
      shape[i] = count();
    }
    Object array = objects[objectAt++];
    if (shape.length > 1) {
      Object flat = array;
      array = Array.newInstance(flat.getClass().getComponentType(), shape);
      fill(array, flat, 0);
    }
    return new Value.Numbers(array, unsigned);
  }

  /** Returns the index after the last item used. */
  private static int fill(Object array, Object flat, int from) {
    if (array instanceof Object[] rows) {
      for (Object row : rows) {
        from = fill(row, flat, from);
      }
      return from;
    }
    System.arraycopy(flat, from, array, 0, Array.getLength(array));
    return from + Array.getLength(array);
  }
}
