package org.jpy;

import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.BaseStream;

/** What Python's operators do to Java objects. The jpy module calls the public methods. */
final class Protocols {
  private Protocols() {}

  public static String text(Object object) {
    return String.valueOf(object.toString());
  }

  public static int hash(Object object) {
    return object.hashCode();
  }

  public static boolean equal(Object a, Object b) {
    return a == b || a.equals(b);
  }

  /** Returns null if the first object has no order. */
  @SuppressWarnings("unchecked")
  public static Integer compare(Object a, Object b) {
    return a instanceof Comparable ? ((Comparable<Object>) a).compareTo(b) : null;
  }

  public static int size(Object container) {
    return container instanceof Map<?, ?> map ? map.size() : ((Collection<?>) container).size();
  }

  public static boolean contains(Object container, Object item) {
    return Keys.held(container, item).length > 0;
  }

  /** Returns the value in an array of one, or an empty array if there is no such key. */
  public static Object[] lookUp(Map<?, ?> map, Object key) {
    Object[] found = Keys.held(map, key);
    return found.length == 0 ? found : new Object[] {map.get(found[0])};
  }

  public static void put(Map<Object, Object> map, Object key, Object value) {
    map.put(Keys.fitting(map, key), value);
  }

  /** Returns each key, followed by its value. */
  public static Object[] keysAndValues(Map<?, ?> map) {
    List<Object> all = new ArrayList<>();
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      all.add(entry.getKey());
      all.add(entry.getValue());
    }
    return all.toArray();
  }

  public static boolean remove(Map<?, ?> map, Object key) {
    Object[] found = Keys.held(map, key);
    if (found.length > 0) {
      map.remove(found[0]);
    }
    return found.length > 0;
  }

  public static Object getItem(List<?> list, int index) {
    return list.get(index);
  }

  public static void setItem(List<Object> list, int index, Object item) {
    list.set(index, item);
  }

  public static void removeItem(List<?> list, int index) {
    list.remove(index);
  }

  /** Returns null for an object without items. */
  public static Iterator<?> iterate(Object source) {
    if (source instanceof Map<?, ?> map) {
      return map.keySet().iterator();
    } else if (source instanceof Iterable<?> items) {
      return items.iterator();
    } else if (source instanceof Map.Entry<?, ?> entry) {
      return Arrays.asList(entry.getKey(), entry.getValue()).iterator();
    }
    return source instanceof BaseStream<?, ?> stream ? stream.iterator() : null;
  }

  public static boolean hasNext(Object source) {
    return source instanceof Iterator<?> i
        ? i.hasNext()
        : ((Enumeration<?>) source).hasMoreElements();
  }

  public static Object next(Object source) {
    return source instanceof Iterator<?> i ? i.next() : ((Enumeration<?>) source).nextElement();
  }

  public static void close(AutoCloseable resource) throws Exception {
    resource.close();
  }

  /**
   * Returns the items as an array: one of numbers, if they are all Doubles or all integers. It
   * returns null for a source without items.
   */
  public static Object toArray(Object source) {
    Object[] items;
    if (source instanceof Collection<?> collection) {
      items = collection.toArray();
    } else if (source.getClass().isArray()) {
      return source;
    } else {
      List<Object> list = new ArrayList<>();
      Object cursor =
          source instanceof Iterator || source instanceof Enumeration ? source : iterate(source);
      if (cursor == null) {
        return null;
      }
      while (hasNext(cursor)) {
        list.add(next(cursor));
      }
      items = list.toArray();
    }
    if (Arrays.stream(items).allMatch(item -> item instanceof Double)) {
      return Arrays.stream(items).mapToDouble(item -> (Double) item).toArray();
    }
    if (Arrays.stream(items).allMatch(item -> item instanceof Integer || item instanceof Long)) {
      return Arrays.stream(items).mapToLong(item -> ((Number) item).longValue()).toArray();
    }
    return Arrays.copyOf(items, items.length, Object[].class);
  }

  public static boolean holdsContainers(Object array) {
    return array instanceof Object[] items
        && Arrays.stream(items).anyMatch(item -> item instanceof List || item instanceof Map);
  }

  /** Returns a box as it is, a BigDecimal as text, a BigInteger as 0x and its digits, or null. */
  public static Object number(Object object) {
    if (object instanceof BigDecimal) {
      return object.toString();
    } else if (object instanceof BigInteger whole) {
      return (whole.signum() < 0 ? "-0x" : "0x") + whole.abs().toString(16);
    }
    boolean box = object instanceof Number && Types.id(object.getClass()) < Abi.CLASS_STRING;
    return box ? object : null;
  }

  /** Returns the public member class of that name, which may be inherited, or null. */
  public static Class<?> nested(Class<?> outer, String name) {
    try {
      Class<?> found = Class.forName(outer.getName() + "$" + name, false, outer.getClassLoader());
      boolean member = found.getDeclaringClass() == outer;
      return member && Modifier.isPublic(found.getModifiers()) ? found : null;
    } catch (ClassNotFoundException e) {
      Class<?> found = outer.getSuperclass() == null ? null : nested(outer.getSuperclass(), name);
      for (Class<?> base : outer.getInterfaces()) {
        found = found == null ? nested(base, name) : found;
      }
      return found;
    }
  }

  public static Object[] nestedNames(Class<?> outer) {
    try {
      return Arrays.stream(outer.getClasses()).map(Class::getSimpleName).toArray();
    } catch (LinkageError e) {
      return new Object[0]; // One of them needs a jar that is not there.
    }
  }

  public static int findClass(String name) throws ClassNotFoundException {
    return Types.find(name);
  }

  public static Throwable link(
      String type, String message, String[] frames, PyObject value, Throwable cause) {
    return Errors.link(type, message, frames, value, cause);
  }

  /** The four parameters in the middle are those of the exception's own link. */
  public static Throwable fromPython(
      String kind,
      String message,
      String type,
      String text,
      String[] frames,
      PyObject value,
      Throwable cause) {
    return Errors.fromPython(kind, message, link(type, text, frames, value, null), cause);
  }

  public static boolean isUnchecked(Throwable thrown) {
    return thrown instanceof RuntimeException;
  }

  /** Ties a Python reference to a buffer over its memory. Views of the buffer keep it alive. */
  static ByteBuffer pin(ByteBuffer buffer, long pointer, int run, boolean writable) {
    ByteBuffer result = writable ? buffer : buffer.asReadOnlyBuffer();
    Handle.track(buffer, pointer, run);
    return result;
  }
}
