package org.jpy;

import java.util.Collection;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.function.Predicate;

/** A Python int arrives in the narrowest box, but a container may hold it in a wider one. */
final class Keys {
  private Keys() {}

  /** Boxes the argument of a method that looks for a key or an item. */
  static Object key(Object container, long number) {
    return isJdks(container) ? fitting(container, narrowest(number)) : narrowest(number);
  }

  /** Boxes the argument of a method that looks for a map's value. */
  static Object value(Object map, long number) {
    Object box = narrowest(number);
    return isJdks(map) ? first(find(((Map<?, ?>) map)::containsValue, box), box) : box;
  }

  /** Boxes the argument of {@code add}, which looks for it only in a set. */
  static Object added(Object collection, long number) {
    return collection instanceof Set ? key(collection, number) : narrowest(number);
  }

  /** Any other class might count, send or refuse a question that its caller did not ask. */
  private static boolean isJdks(Object container) {
    return container.getClass().getClassLoader() == null;
  }

  private static Object narrowest(long number) {
    if (number == (byte) number) {
      return (byte) number;
    } else if (number == (short) number) {
      return (short) number;
    } else if (number == (int) number) {
      return (int) number;
    }
    return number;
  }

  /** Returns the form of a key that the container has, or else one that it can take. */
  static Object fitting(Object container, Object key) {
    Object[] forms = boxes(key);
    if (forms.length == 1) {
      return key;
    }
    Object least = least(container); // The order may refuse a box of another class.
    for (Object form : forms) {
      if (least != null && least.getClass() == form.getClass()) {
        return form;
      }
    }
    return first(held(container, key), key);
  }

  private static Object least(Object container) {
    try {
      if (container instanceof SortedMap<?, ?> map && !map.isEmpty()) {
        return map.firstKey();
      }
      return container instanceof SortedSet<?> set && !set.isEmpty() ? set.first() : null;
    } catch (NoSuchElementException e) {
      return null; // Another thread has just emptied it.
    }
  }

  /** Returns the form that a map or a collection has in an array of one, or an empty array. */
  static Object[] held(Object container, Object key) {
    return container instanceof Map<?, ?> map
        ? find(map::containsKey, key)
        : find(((Collection<?>) container)::contains, key);
  }

  private static Object first(Object[] found, Object otherwise) {
    return found.length == 0 ? otherwise : found[0];
  }

  private static Object[] find(Predicate<Object> has, Object item) {
    for (Object form : boxes(item)) {
      try {
        if (has.test(form)) {
          return new Object[] {form};
        }
      } catch (ClassCastException e) {
        continue; // A sorted container holds nothing that it cannot compare.
      }
    }
    return new Object[0];
  }

  private static Object[] boxes(Object item) {
    if (item instanceof Byte n) {
      return new Object[] {n, n.intValue(), n.longValue(), n.shortValue()};
    } else if (item instanceof Short n) {
      return new Object[] {n, n.intValue(), n.longValue()};
    }
    return item instanceof Integer n ? new Object[] {n, n.longValue()} : new Object[] {item};
  }
}
