package org.jpy;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Converts whole values by the table in {@link Conversions}. The jpy module calls the public
 * methods, and this package the others. A value that does not convert is a {@link Refusal}.
 */
final class Values {
  private static final Map<List<Object>, Integer> NUMBERS = new ConcurrentHashMap<>();
  private static final Map<Integer, Target> TARGETS = new ConcurrentHashMap<>();
  private static final AtomicInteger LAST = new AtomicInteger();

  private Values() {}

  /** Converts a Python object. name begins the path in a refusal's message. */
  static Object toJava(PyObject object, Target target, String name) {
    try {
      return target.raw == PyObject.class ? object : convert(object, target, name, 0);
    } catch (Refusal e) {
      throw e.under(name);
    }
  }

  /** As {@link #toJava}, and takes over the handle. */
  static Object take(PyObject object, Target target, String name) {
    if (target.raw == PyObject.class) {
      return object;
    }
    try (object) {
      return toJava(object, target, name);
    }
  }

  /** Returns a new handle of a Java value in Python's own types. */
  static PyObject toPython(Object value, String name) {
    Object[] parts = write(value, false, name);
    try (Frame frame = Frame.host("read_value", 1)) {
      return frame.add(parts).toHandle();
    }
  }

  /** Converts a part of a value that crossed as a handle, which it takes over. */
  static Object fetch(PyObject object, Target target, int depth) {
    try (object) {
      return convert(object, target, "item", depth);
    }
  }

  /** name is for the refusals that come later, from an iterator or a future. */
  private static Object convert(PyObject object, Target target, String name, int depth) {
    if (depth > Abi.DEEPEST_VALUE) {
      throw Refusal.tooDeep();
    }
    Value known = target.plain || target.raw == Object.class ? object.known() : null;
    if (known != null) {
      return Conversions.convert(known, target, depth);
    } else if (Adapters.serves(target) && !object.ask("is_java")) {
      return Adapters.adapt(object, target, name);
    }
    Object answer;
    try (Frame frame = Frame.host("write_value", 2)) {
      answer = frame.handle(object).add(target.holdsHandles()).to(Object.class);
    }
    if (answer instanceof String[] fault) {
      throw Refusal.of(fault[1]).under(fault[0]);
    }
    return Conversions.convert((Value) ((Object[]) answer)[0], target, depth);
  }

  /**
   * Numbers the declared type of a member's parameter, or of a field, as it is in the receiver's
   * class. A class stands for itself. Python keeps the number: a wrapper would look like a leak.
   */
  public static int target(Object member, int parameter, Class<?> receiver) {
    return NUMBERS.computeIfAbsent(
        List.of(member, parameter, receiver),
        key -> {
          int number = LAST.incrementAndGet();
          TARGETS.put(number, resolve(member, parameter, receiver));
          return number;
        });
  }

  private static Target resolve(Object member, int parameter, Class<?> receiver) {
    if (!(member instanceof Executable method)) {
      return Target.of(member instanceof Field f ? f.getGenericType() : (Type) member, receiver);
    }
    try {
      return Target.of(method.getParameters()[parameter].getParameterizedType(), receiver);
    } catch (TypeNotPresentException e) {
      return Target.of(method.getParameterTypes()[parameter], Object.class);
    }
  }

  public static boolean holdsHandles(int target) {
    return TARGETS.get(target).holdsHandles();
  }

  /** Returns the value on a tape in an array of one, converted unless target is 0. */
  public static Object[] read(
      byte[] bytes, String text, Object[] objects, PyObject[] handles, int target, String name) {
    Value value = Tape.read(bytes, text, objects, handles);
    try {
      return new Object[] {
        target == 0 ? value : Conversions.convert(value, TARGETS.get(target), 0)
      };
    } catch (Refusal e) {
      throw e.under(name);
    }
  }

  /** Returns a number that changes, all but surely, when one of the arrays or a row is written. */
  public static int fingerprint(Object[] arrays) {
    int sum = 0;
    for (Object array : arrays) {
      sum = 31 * sum + fingerprintOf(array);
    }
    return sum;
  }

  private static int fingerprintOf(Object array) {
    if (!(array instanceof Object[] items)) {
      return Arrays.deepHashCode(new Object[] {array});
    }
    if (items.getClass().getComponentType().isArray()) {
      return fingerprint(items);
    }
    int sum = 0;
    for (Object item : items) {
      sum = 31 * sum + System.identityHashCode(item);
    }
    return sum;
  }

  /** Returns a value as the parts of a tape. */
  public static Object[] write(Object value, boolean truncate, String name) {
    try {
      return TapeWriter.write(value, truncate);
    } catch (Refusal e) {
      throw e.under(name);
    }
  }

  /** Lists the table for a form: the types that take it, or the classes that become it. */
  public static Object[] table(int form, boolean toJava) {
    return (toJava ? Conversions.targets(form) : Conversions.sources(form)).toArray();
  }
}
