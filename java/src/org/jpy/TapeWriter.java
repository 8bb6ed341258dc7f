package org.jpy;

import java.lang.reflect.Array;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.stream.BaseStream;

/** Writes a whole Java value, so that it crosses in one piece. jpy/_tape.py has the layout. */
final class TapeWriter {
  private ByteBuffer words = buffer(64);
  private ByteBuffer reals = buffer(0);
  private ByteBuffer data = buffer(0);
  private final StringBuilder text = new StringBuilder();
  private final List<Object> parts = new ArrayList<>(Arrays.asList(null, null));
  private final Set<Object> open = Collections.newSetFromMap(new IdentityHashMap<>(4));
  private final boolean truncate;

  private TapeWriter(boolean truncate) {
    this.truncate = truncate;
  }

  /** Returns the bytes, the text, and then the objects. truncate allows dropping nanoseconds. */
  static Object[] write(Object value, boolean truncate) {
    TapeWriter tape = new TapeWriter(truncate);
    tape.value(value);
    long realsAt = 16L + tape.words.position();
    long dataAt = realsAt + tape.reals.position();
    ByteBuffer all = buffer(dataAt + tape.data.position()).putLong(realsAt).putLong(dataAt);
    all.put(tape.words.flip()).put(tape.reals.flip()).put(tape.data.flip());
    tape.parts.set(0, all.array());
    tape.parts.set(1, tape.text.toString());
    return tape.parts.toArray();
  }

  private static ByteBuffer buffer(long size) {
    if (size > Integer.MAX_VALUE - 8) {
      throw Refusal.of("it takes more than 2 GiB (convert it in parts)");
    }
    return ByteBuffer.allocate((int) size).order(ByteOrder.nativeOrder());
  }

  private static ByteBuffer withRoom(ByteBuffer old, int room) {
    if (old.remaining() >= room) {
      return old;
    }
    long doubled = Math.min(2L * old.capacity(), Integer.MAX_VALUE - 8);
    return buffer(Math.max(doubled, (long) old.position() + room)).put(old.flip());
  }

  private void word(long word) {
    words = withRoom(words, 8).putLong(word);
  }

  private void bytes(byte[] bytes) {
    word(bytes.length);
    data = withRoom(data, bytes.length).put(bytes);
  }

  private void text(String piece) {
    if (piece.indexOf(0) >= 0 || piece.equals(Tape.ELSEWHERE)) {
      parts.add(piece);
      piece = Tape.ELSEWHERE;
    }
    text.append(piece).append('\0');
  }

  private void value(Object value) {
    value = plain(value);
    boolean foreign = value instanceof Path p && p.getFileSystem() != FileSystems.getDefault();
    int form = foreign ? Abi.FORM_JAVA : Conversions.form(value);
    word(form);
    content(form, value);
  }

  private static Object plain(Object value) {
    while (value instanceof Optional<?> optional) {
      value = optional.orElse(null);
    }
    if (value instanceof OptionalInt number) {
      return number.isPresent() ? number.getAsInt() : null;
    } else if (value instanceof OptionalLong number) {
      return number.isPresent() ? number.getAsLong() : null;
    } else if (value instanceof OptionalDouble number) {
      return number.isPresent() ? number.getAsDouble() : null;
    }
    return value instanceof Date date ? Scalars.modern(date) : value;
  }

  private void content(int form, Object value) {
    switch (form) {
      case Abi.FORM_NONE -> {}
      case Abi.FORM_JAVA -> parts.add(value);
      case Abi.FORM_BOOL -> word((Boolean) value ? 1 : 0);
      case Abi.FORM_INT -> word(value instanceof Character c ? c : ((Number) value).longValue());
      case Abi.FORM_BIG_INT -> bytes(((BigInteger) value).toByteArray());
      case Abi.FORM_FLOAT -> reals = withRoom(reals, 8).putDouble(((Number) value).doubleValue());
      case Abi.FORM_STR, Abi.FORM_PATH, Abi.FORM_DECIMAL ->
          text(value instanceof Enum<?> constant ? constant.name() : value.toString());
      case Abi.FORM_BYTES -> bytes((byte[]) value);
      case Abi.FORM_DATE -> date((LocalDate) value);
      case Abi.FORM_TIME -> time((LocalTime) value);
      case Abi.FORM_AWARE_TIME -> {
        time(((OffsetTime) value).toLocalTime());
        word(((OffsetTime) value).getOffset().getTotalSeconds());
      }
      case Abi.FORM_DATETIME -> dateTime((LocalDateTime) value);
      case Abi.FORM_AWARE_DATETIME -> aware(value);
      case Abi.FORM_TIMEDELTA -> duration((Duration) value);
      case Abi.FORM_UUID -> {
        UUID id = (UUID) value;
        ByteBuffer bits = ByteBuffer.allocate(16).putLong(id.getMostSignificantBits());
        bytes(bits.putLong(id.getLeastSignificantBits()).array());
      }
      default -> container(form, value);
    }
  }

  private void date(LocalDate date) {
    if (date.getYear() < 1 || date.getYear() > 9999) {
      throw Refusal.of("Python has no year " + date.getYear());
    }
    word(date.toEpochDay());
  }

  private void time(LocalTime time) {
    nanoseconds(time.toNanoOfDay(), time);
  }

  private void nanoseconds(long count, Object value) {
    if (count % 1000 != 0 && !truncate) {
      throw Refusal.of(
          "Python cannot hold the nanoseconds of "
              + value
              + " (pass truncate=True, or in Java use truncatedTo(MICROS))");
    }
    word(count);
  }

  private void dateTime(LocalDateTime moment) {
    date(moment.toLocalDate());
    time(moment.toLocalTime());
  }

  private void aware(Object value) {
    if (value instanceof Instant instant && Math.abs(instant.getEpochSecond()) > 1L << 40) {
      throw Refusal.of("Python has no datetime for " + instant);
    }
    ZonedDateTime moment =
        value instanceof Instant instant
            ? instant.atZone(ZoneOffset.UTC)
            : value instanceof OffsetDateTime o ? o.toZonedDateTime() : (ZonedDateTime) value;
    dateTime(moment.toLocalDateTime());
    word(moment.getOffset().getTotalSeconds());
    text(moment.getZone() instanceof ZoneOffset ? "" : moment.getZone().getId());
  }

  private void duration(Duration duration) {
    long days = Math.floorDiv(duration.getSeconds(), 86400);
    if (Math.abs(days) > 999_999_999) {
      throw Refusal.of("Python has no timedelta for " + duration);
    }
    word(duration.getSeconds());
    nanoseconds(duration.getNano(), duration);
  }

  private void enter(Object container) {
    if (!open.add(container)) {
      throw Refusal.of("the container holds itself");
    } else if (open.size() > Abi.DEEPEST_VALUE) {
      throw Refusal.tooDeep();
    }
  }

  private void container(int form, Object value) {
    enter(value);
    if (form == Abi.FORM_DICT) {
      List<Object> keys = new ArrayList<>();
      List<Object> values = new ArrayList<>();
      ((Map<?, ?>) value)
          .forEach(
              (key, item) -> {
                keys.add(key);
                values.add(item);
              });
      items(keys.toArray(), null, ".keys()[%s]");
      items(values.toArray(), keys.toArray(), "[%s]");
    } else if (form == Abi.FORM_NAMED_TUPLE) {
      text(value.getClass().getSimpleName());
      items(Records.names(value), null, "");
      items(Records.components(value), Records.names(value), ".%s");
    } else if (value instanceof Map.Entry<?, ?> entry && form == Abi.FORM_TUPLE) {
      items(new Object[] {entry.getKey(), entry.getValue()}, null, "[%s]");
    } else {
      items(itemsOf(value), null, "[%s]");
    }
    open.remove(value);
  }

  private static Object[] itemsOf(Object value) {
    if (value instanceof Collection<?> collection) {
      return collection.toArray();
    } else if (value instanceof Object[] array) {
      return array.clone();
    }
    Object array =
        Protocols.toArray(value instanceof BaseStream<?, ?> stream ? stream.iterator() : value);
    Object[] items = new Object[Array.getLength(array)];
    Arrays.setAll(items, i -> Array.get(array, i));
    return items;
  }

  private void columns(Columns table, Object[] labels, String step) {
    word(table.cells()[0].length);
    word(table.form());
    text(table.typeName());
    items(table.names(), null, "");
    enter(table);
    for (int at = 0; at < table.names().length; at++) {
      String name = Refusal.shortly(table.names()[at]).replace("%", "%%");
      items(
          table.cells()[at],
          labels,
          step + (table.form() == Abi.FORM_DICT ? "['" + name + "']" : "." + name));
    }
    open.remove(table);
  }

  /** An item's step in a path is made of its label, or without labels of its index. */
  private void items(Object[] items, Object[] labels, String step) {
    Columns table = items.length < Abi.FEWEST_ROWS ? null : Columns.of(items);
    if (table != null) {
      columns(table, labels, step);
      return;
    }
    int shared = items.length == 0 ? 0 : Conversions.form(items[0]);
    for (Object item : items) {
      boolean runs = shared == Abi.FORM_INT || shared == Abi.FORM_FLOAT || shared == Abi.FORM_STR;
      shared = runs && Conversions.form(item) == shared ? shared : 0;
    }
    word(items.length);
    word(shared);
    for (int i = 0; i < items.length; i++) {
      try {
        if (shared == 0) {
          value(items[i]);
        } else {
          content(shared, items[i]);
        }
      } catch (Refusal e) {
        Object label = labels == null ? i : labels[i];
        boolean quoted = label instanceof String && step.startsWith("[");
        String shown = Conversions.form(label) < Abi.FORM_BYTES ? Refusal.shortly(label) : "...";
        throw e.under(step.formatted(quoted ? "'" + shown + "'" : shown));
      }
    }
  }
}
