package org.jpy;

import java.lang.reflect.Method;
import java.util.List;

/** One method that a Python class overrides. */
final class Overriding {
  final Method method;
  private final String name;
  private final Class<?>[] parameters;
  private final Target result;

  /** Whether the result is a number, a truth or a text, for which frames have quick ways. */
  private final boolean plain;

  /** name is the method's in Python, and types are the class's supertypes. */
  Overriding(Method method, String name, List<Class<?>> types) {
    this.method = method;
    this.name = name;
    parameters = method.getParameterTypes();
    result = result(method, types);
    plain =
        result.raw.isPrimitive()
            || result.raw == String.class
            || Assignment.getUnboxedType(result.raw).isPresent();
  }

  private static Target result(Method method, List<Class<?>> types) {
    Class<?> owner = method.getDeclaringClass();
    try {
      return Target.of(
          method.getGenericReturnType(),
          types.stream().filter(owner::isAssignableFrom).findFirst().orElse(owner));
    } catch (TypeNotPresentException e) {
      return Target.of(method.getReturnType(), Object.class);
    }
  }

  /** The arguments begin at the second item. */
  Object call(PyObject self, Object[] items) {
    try {
      Object answer;
      try (Frame frame = Frame.method(name, parameters.length)) {
        frame.handle(self);
        for (int i = 0; i < parameters.length; i++) {
          frame.add(items[1 + i], parameters[i]);
        }
        answer = frame.to(plain ? result.raw : Types.Loose.class);
      }
      if (answer == null && result.raw.isPrimitive() && result.raw != void.class) {
        throw new RuntimeException(place() + " is None, but Java needs a " + result.raw);
      }
      return plain || answer == null ? answer : convert(answer);
    } catch (RuntimeException e) {
      throw Overriding.<RuntimeException>unchecked(
          Errors.asDeclared(e, method.getExceptionTypes()));
    }
  }

  /** Converts by the table. What has no Java form goes to an Object as a handle. */
  private Object convert(Object answer) {
    if (answer instanceof PyObject held && result.raw != PyObject.class) {
      boolean keep = false;
      try {
        return Values.toJava(held, result, place());
      } catch (Refusal e) {
        keep = result.raw == Object.class && e.kind().equals("mismatch");
        if (!keep) {
          throw e;
        }
        return held;
      } finally {
        if (!keep) {
          held.close();
        }
      }
    }
    if (result.raw.isInstance(answer)) {
      return answer;
    }
    try (Frame frame = Frame.value()) {
      return convert(frame.add(answer).toHandle());
    }
  }

  private String place() {
    return "the result of " + name;
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> T unchecked(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
