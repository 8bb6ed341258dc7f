package org.jpy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Array;

/** The Java half of Python's copy and pickle. The jpy module calls the public methods. */
final class Copies {
  private Copies() {}

  public static byte[] serialise(Object object) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(object);
    }
    return bytes.toByteArray();
  }

  /** Returns the object and the name of its class. Classes are found as get_type finds them. */
  public static Object[] deserialise(byte[] bytes) throws IOException, ClassNotFoundException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass description)
              throws IOException, ClassNotFoundException {
            try {
              ClassLoader context = Thread.currentThread().getContextClassLoader();
              return Class.forName(description.getName(), false, context);
            } catch (ClassNotFoundException e) {
              return super.resolveClass(description);
            }
          }
        }) {
      Object made = in.readObject();
      return new Object[] {made, made.getClass().getName()};
    }
  }

  /** Returns null unless it is an array, or Cloneable with a public clone(). */
  public static Object cloned(Object object) throws Throwable {
    Class<?> type = object.getClass();
    if (type.isArray()) {
      Object made = Array.newInstance(type.getComponentType(), Array.getLength(object));
      System.arraycopy(object, 0, made, 0, Array.getLength(object));
      return made;
    }
    try {
      // The class itself need not be public.
      MethodHandles.Lookup lookup = (MethodHandles.Lookup) Natives.ask(Abi.ASK_TRUSTED_LOOKUP);
      return object instanceof Cloneable
          ? lookup.unreflect(type.getMethod("clone")).invoke(object)
          : null;
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  /** Returns an array of count items, from start on and step apart. */
  public static Object slice(Object array, int start, int step, int count) {
    Object made = Array.newInstance(array.getClass().getComponentType(), count);
    for (int i = 0, run = step == 1 ? count : 1; i < count; i += run) {
      System.arraycopy(array, start + i * step, made, i, run);
    }
    return made;
  }

  /** Stores all of items, from start on and step apart. */
  public static void splice(Object array, int start, int step, Object items) {
    int count = Array.getLength(items);
    for (int i = 0, run = step == 1 ? count : 1; i < count; i += run) {
      System.arraycopy(items, i, array, start + i * step, run);
    }
  }
}
