package org.jpy;

import java.io.Serializable;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** Numbers the classes that cross the border, and describes them to Go. */
final class Types {
  /** As a target of conversion, takes any value: a handle stands in where nothing else can. */
  interface Loose extends Serializable {}

  /** These have fixed numbers, which class.go repeats. */
  private static final Class<?>[] KNOWN = {
    void.class,
    boolean.class,
    byte.class,
    char.class,
    short.class,
    int.class,
    long.class,
    float.class,
    double.class,
    Boolean.class,
    Byte.class,
    Character.class,
    Short.class,
    Integer.class,
    Long.class,
    Float.class,
    Double.class,
    String.class,
    Object.class,
    PyObject.class,
    Class.class,
    Loose.class,
  };

  static final int BOOLEAN = 9;
  static final int INTEGER = 13;
  static final int LONG = 14;
  static final int DOUBLE = 16;
  static final int STRING = 17;

  private static final List<Class<?>> BY_ID = new ArrayList<>(List.of(KNOWN));
  private static final Map<Class<?>, Integer> IDS = new HashMap<>();

  private static final ClassValue<Integer> CACHE =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
          return register(type);
        }
      };

  static {
    for (int id = 0; id < KNOWN.length; id++) {
      IDS.put(KNOWN[id], id);
    }
  }

  private Types() {}

  static int id(Class<?> type) {
    return type == null ? -1 : CACHE.get(type);
  }

  /** Given the number of a box, returns that of its primitive if type is one. */
  static int unboxedAs(Class<?> type, int box) {
    return type.isPrimitive() ? box - BOOLEAN + 1 : box;
  }

  private static synchronized int register(Class<?> type) {
    if (!IDS.containsKey(type)) {
      BY_ID.add(type);
      IDS.put(type, BY_ID.size() - 1);
    }
    return IDS.get(type);
  }

  static synchronized Class<?> byId(int id) {
    return BY_ID.get(id);
  }

  static String name(int id) {
    return byId(id).getName();
  }

  /** Loads and initialises a class, through the thread's context loader if that has it. */
  static int find(String name) throws ClassNotFoundException {
    for (Class<?> known : KNOWN) {
      if (known.getName().equals(name)) {
        return id(known);
      }
    }
    String dotted = name.replace('/', '.');
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    // A second copy of this package would have no natives.
    boolean ours = dotted.startsWith("org.jpy.") || dotted.startsWith("org.gojpy.");
    ClassLoader own = Types.class.getClassLoader();
    try {
      return id(Class.forName(dotted, true, ours ? own : context));
    } catch (ClassNotFoundException e) {
      return id(Class.forName(dotted, true, ours ? context : own));
    }
  }

  /** Returns the numbers of the base and of the item type, and the traits of class.go. */
  static int[] describe(int id) {
    Class<?> type = byId(id);
    boolean[] traits = {
      type.isInterface(),
      Modifier.isFinal(type.getModifiers()) && !type.isArray(),
      type.isInterface()
          || type.isAssignableFrom(Proxy.class)
          || Proxy.class.isAssignableFrom(type),
      PyObject.class.isAssignableFrom(type),
      type.isAssignableFrom(String.class),
      type.isAssignableFrom(Boolean.class),
      type.isAssignableFrom(Integer.class),
      type.isAssignableFrom(Double.class),
      type == Object.class || type == Number.class || type == Serializable.class,
      ByteBuffer.class.isAssignableFrom(type),
      // The rest choose Python's protocols, in the order of _protocols.py.
      type.isArray(),
      Iterable.class.isAssignableFrom(type),
      Collection.class.isAssignableFrom(type),
      List.class.isAssignableFrom(type),
      Map.class.isAssignableFrom(type),
      Iterator.class.isAssignableFrom(type) || Enumeration.class.isAssignableFrom(type),
      AutoCloseable.class.isAssignableFrom(type),
      Throwable.class.isAssignableFrom(type),
    };
    int bits = 0;
    for (int i = 0; i < traits.length; i++) {
      bits |= traits[i] ? 1 << i : 0;
    }
    Class<?> base = type.isInterface() ? Object.class : type.getSuperclass();
    return new int[] {id(base), id(type.getComponentType()), bits};
  }

  /**
   * Returns a new reference to the Python object that a proxy stands for, or a handle if those
   * count. For any other object it returns the complement of its class's number.
   */
  static long classify(Object value, boolean handles) {
    PyObject python = handles && value instanceof PyObject o ? o : PyObject.unwrapProxy(value);
    return python == null ? ~id(value.getClass()) : python.newReference();
  }
}
