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
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;
import org.gojpy.internal.Derived;

/** Numbers the classes that cross the border, and describes them to Go. */
final class Types {
  /** As a target of conversion, takes any value: a handle stands in where nothing else can. */
  interface Loose extends Serializable {}

  private static final List<Class<?>> BY_ID = new ArrayList<>();
  private static final Map<Class<?>, Integer> IDS = new HashMap<>();

  /** What the system's loader has given. It never changes its mind, nor goes away. */
  private static final Map<String, Integer> FOUND = new ConcurrentHashMap<>();

  private static final ClassValue<Integer> CACHE =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
          return register(type);
        }
      };

  static {
    fix(Abi.CLASS_VOID, void.class);
    fix(Abi.CLASS_PRIMITIVES, boolean.class, byte.class, char.class, short.class);
    fix(Abi.CLASS_PRIMITIVES + 4, int.class, long.class, float.class, double.class);
    fix(Abi.CLASS_BOXES, Boolean.class, Byte.class, Character.class, Short.class);
    fix(Abi.CLASS_BOXES + 4, Integer.class, Long.class, Float.class, Double.class);
    fix(Abi.CLASS_STRING, String.class);
    fix(Abi.CLASS_OBJECT, Object.class);
    fix(Abi.CLASS_HANDLE, PyObject.class);
    fix(Abi.CLASS_CLASS, Class.class);
    fix(Abi.CLASS_LOOSE, Loose.class);
  }

  private static final List<Class<?>> KNOWN = List.copyOf(BY_ID);

  static final int BOOLEAN = IDS.get(Boolean.class);
  static final int INTEGER = IDS.get(Integer.class);
  static final int LONG = IDS.get(Long.class);
  static final int DOUBLE = IDS.get(Double.class);

  private Types() {}

  static int id(Class<?> type) {
    return type == null ? -1 : CACHE.get(type);
  }

  /** Given the number of a box, returns that of its primitive if type is one. */
  static int unboxedAs(Class<?> type, int box) {
    return type.isPrimitive() ? box - Abi.CLASS_BOXES + Abi.CLASS_PRIMITIVES : box;
  }

  private static void fix(int first, Class<?>... types) {
    for (Class<?> type : types) {
      if (register(type) != first++) {
        throw new AssertionError(type + " is out of order");
      }
    }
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
    if (Thread.currentThread().getContextClassLoader() != ClassLoader.getSystemClassLoader()) {
      return load(name);
    }
    Integer id = FOUND.get(name);
    if (id == null) {
      FOUND.put(name, id = load(name));
    }
    return id;
  }

  private static int load(String name) throws ClassNotFoundException {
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

  /** Returns the numbers of the base and of the item type, and the traits. */
  static int[] describe(int id) {
    Class<?> type = byId(id);
    int bits =
        trait(Abi.IS_INTERFACE, type.isInterface())
            | trait(Abi.IS_FINAL, Modifier.isFinal(type.getModifiers()) && !type.isArray())
            | trait(Abi.MAY_BE_PROXY, type.isInterface() || type.isAssignableFrom(Proxy.class))
            | trait(Abi.MAY_BE_PROXY, Proxy.class.isAssignableFrom(type))
            | trait(Abi.IS_HANDLE, PyObject.class.isAssignableFrom(type))
            | trait(Abi.TAKES_STRING, type.isAssignableFrom(String.class))
            | trait(Abi.TAKES_BOOLEAN, type.isAssignableFrom(Boolean.class))
            | trait(Abi.TAKES_INTEGER, type.isAssignableFrom(Integer.class))
            | trait(Abi.TAKES_DOUBLE, type.isAssignableFrom(Double.class))
            | trait(Abi.TAKES_NARROWEST, type.isAssignableFrom(Number.class))
            | trait(Abi.IS_BYTE_BUFFER, ByteBuffer.class.isAssignableFrom(type))
            | trait(Abi.IS_ARRAY, type.isArray())
            | trait(Abi.IS_ITERABLE, Iterable.class.isAssignableFrom(type))
            | trait(Abi.IS_ITERABLE, BaseStream.class.isAssignableFrom(type))
            | trait(Abi.IS_ITERABLE, Map.Entry.class.isAssignableFrom(type))
            | trait(Abi.IS_COLLECTION, Collection.class.isAssignableFrom(type))
            | trait(Abi.IS_LIST, List.class.isAssignableFrom(type))
            | trait(Abi.IS_MAP, Map.class.isAssignableFrom(type))
            | trait(Abi.IS_ITERATOR, Iterator.class.isAssignableFrom(type))
            | trait(Abi.IS_ITERATOR, Enumeration.class.isAssignableFrom(type))
            | trait(Abi.IS_CLOSEABLE, AutoCloseable.class.isAssignableFrom(type))
            | trait(Abi.IS_FUTURE, Future.class.isAssignableFrom(type))
            | trait(Abi.IS_FUTURE, CompletionStage.class.isAssignableFrom(type))
            | trait(Abi.IS_THROWABLE, Throwable.class.isAssignableFrom(type))
            | trait(Abi.MAY_BE_NUMBER, Number.class.isAssignableFrom(type))
            | trait(Abi.MAY_BE_NUMBER, type == Comparable.class || type == Serializable.class);
    Class<?> base = type.isInterface() ? Object.class : type.getSuperclass();
    return new int[] {id(base), id(type.getComponentType()), bits};
  }

  private static int trait(int bit, boolean holds) {
    return holds ? bit : 0;
  }

  /**
   * Returns a new reference to the Python object that a proxy or an instance of a {@link Subclass}
   * stands for, or a handle if those count. For any other object it returns the complement of its
   * class's number.
   */
  static long classify(Object value, boolean handles) throws IllegalAccessException {
    PyObject python = handles && value instanceof PyObject o ? o : PyObject.unwrapProxy(value);
    if (value instanceof Derived instance) {
      python = Subclass.python(instance);
    }
    return python == null ? ~id(value.getClass()) : python.newReference();
  }
}
