package org.jpy;

import java.lang.ref.Reference;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * Follows Java's fields, to name the handle that closes a loop. It runs none of the user's code.
 */
final class HeapSearch {
  private static final int MOST_OBJECTS = 5000;

  private HeapSearch() {}

  /** Lists the handles among the objects nearest to one, nearest first. */
  static List<PyObject> handlesNear(Object start) {
    List<PyObject> found = new ArrayList<>();
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    Queue<Object> queue = new ArrayDeque<>(List.of(start));
    while (!queue.isEmpty()) {
      Object object = queue.remove();
      if (object instanceof PyObject handle) {
        found.add(handle);
        continue;
      }
      for (Object next : referents(object)) {
        if (next != null && seen.size() < MOST_OBJECTS && seen.add(next)) {
          queue.add(next);
        }
      }
    }
    return found;
  }

  private static Object[] referents(Object object) {
    if (object instanceof Object[] array) {
      return array;
    }
    List<Object> values = new ArrayList<>();
    if (object instanceof Class
        || object instanceof ClassLoader
        || object instanceof Thread
        || object instanceof Reference) {
      return values.toArray();
    }
    for (Class<?> type = object.getClass(); type != null; type = type.getSuperclass()) {
      for (Field field : fieldsOf(type)) {
        if (!Modifier.isStatic(field.getModifiers()) && !field.getType().isPrimitive()) {
          Object[] one = {object};
          CyclePass.peek(field, one);
          values.add(one[0]);
        }
      }
    }
    return values.toArray();
  }

  private static Field[] fieldsOf(Class<?> type) {
    try {
      return type.getDeclaredFields();
    } catch (LinkageError e) {
      return new Field[0]; // The type of one of them is not on the class path.
    }
  }
}
