package org.jpy;

import java.lang.reflect.Array;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The start of an object's text, for Python's repr. A large container costs no more than a small.
 */
final class Previews {
  private static final int LONGEST = 120;

  private Previews() {}

  public static String of(Object object) {
    StringBuilder text = new StringBuilder();
    append(text, object);
    if (text.length() <= LONGEST) {
      return text.toString();
    }
    int end = Character.isLowSurrogate(text.charAt(LONGEST)) ? LONGEST - 1 : LONGEST;
    return text.substring(0, end) + "...";
  }

  private static void append(StringBuilder text, Object object) {
    if (object instanceof Map<?, ?> map) {
      append(text, '{', map.entrySet().iterator(), '}');
    } else if (object instanceof Collection<?> items) {
      append(text, '[', items.iterator(), ']');
    } else if (object != null && object.getClass().isArray()) {
      IntStream places = IntStream.range(0, Array.getLength(object));
      append(text, '[', places.mapToObj(i -> Array.get(object, i)).iterator(), ']');
    } else if (object instanceof Map.Entry<?, ?> entry) {
      append(text, entry.getKey());
      append(text.append('='), entry.getValue());
    } else {
      CharSequence whole = object instanceof CharSequence chars ? chars : "" + object;
      text.append(whole, 0, Math.min(whole.length(), LONGEST + 1));
    }
  }

  private static void append(StringBuilder text, char open, Iterator<?> items, char close) {
    text.append(open);
    for (String between = ""; text.length() <= LONGEST && items.hasNext(); between = ", ") {
      append(text.append(between), items.next());
    }
    text.append(close);
  }
}
