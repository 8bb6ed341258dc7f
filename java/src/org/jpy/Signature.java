package org.jpy;

import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.gojpy.ByValue;

/** How the arguments and the result of a Java method convert, when Python implements it. */
final class Signature {
  /** The methods of one class or interface, which may bind the type variables of its bases. */
  static final class Table {
    private final Class<?> receiver;
    private final Map<Method, Signature> known = new ConcurrentHashMap<>();

    /** A proxy passes the same Method each time, and this finds most of them by identity. */
    private final Signature[] byName = new Signature[64];

    private Table(Class<?> receiver) {
      this.receiver = receiver;
    }

    Signature get(Method method) {
      int slot = method.getName().hashCode() & byName.length - 1;
      Signature first = byName[slot];
      return first != null && first.method == method ? first : find(method, slot);
    }

    private Signature find(Method method, int slot) {
      Signature signature = known.get(method);
      if (signature == null) {
        known.put(method, signature = new Signature(method, receiver));
        byName[slot] = signature;
      }
      return signature;
    }
  }

  private static final ClassValue<Table> TABLES =
      new ClassValue<>() {
        @Override
        protected Table computeValue(Class<?> type) {
          return new Table(type);
        }
      };

  private final Method method;

  /** Null stands for a primitive, whose box needs no check. */
  private final Class<?>[] parameters;

  /** For each parameter that is copied, what a refusal calls it. */
  private final String[] copyNames;

  private final Class<?> result;

  /** Is null if jpy's rules are all that the result needs. */
  private final Target target;

  /** Whether jpy's rules would misread the result: None for an Optional, or a callable context. */
  private final boolean skipsJpy;

  private Signature(Method method, Class<?> receiver) {
    this.method = method;
    parameters = method.getParameterTypes();
    copyNames = new String[parameters.length];
    for (int i = 0; i < parameters.length; i++) {
      if (!Target.isPlain(parameters[i]) && isCopied(method, i, receiver)) {
        Parameter parameter = method.getParameters()[i];
        copyNames[i] = parameter.isNamePresent() ? parameter.getName() : "argument " + (i + 1);
      }
      parameters[i] = parameters[i].isPrimitive() ? null : parameters[i];
    }
    Target resolved = Target.isPlain(method.getReturnType()) ? null : resolve(method, receiver);
    result = resolved == null ? method.getReturnType() : resolved.raw;
    target = Target.isPlain(result) || PyObject.class.isAssignableFrom(result) ? null : resolved;
    skipsJpy = target != null && (Target.isOptional(result) || Adapters.serves(result));
  }

  static Table of(Class<?> receiver) {
    return TABLES.get(receiver);
  }

  private static Target resolve(Method method, Class<?> receiver) {
    try {
      return Target.of(method.getGenericReturnType(), receiver);
    } catch (TypeNotPresentException e) {
      return Target.of(method.getReturnType());
    }
  }

  private static boolean isCopied(Method method, int parameter, Class<?> receiver) {
    return method.getParameters()[parameter].isAnnotationPresent(ByValue.class)
        || method.isAnnotationPresent(ByValue.class)
        || isMarked(receiver, method.getDeclaringClass());
  }

  /** Looks for the mark on each interface that has the methods of owner. */
  private static boolean isMarked(Class<?> type, Class<?> owner) {
    boolean marked = owner.isAssignableFrom(type) && type.isAnnotationPresent(ByValue.class);
    for (Class<?> base : type.getInterfaces()) {
      marked = marked || isMarked(base, owner);
    }
    return marked;
  }

  Class<?> result() {
    return result;
  }

  /** Returns what a refusal calls a parameter, or null if it is not copied. */
  String copyName(int parameter) {
    return copyNames[parameter];
  }

  Frame addAll(Frame frame, Object[] arguments) {
    for (int i = 0; i < parameters.length; i++) {
      if (copyNames[i] == null) {
        frame.add(arguments[i], parameters[i]);
      } else {
        frame.copy(arguments[i], copyNames[i]);
      }
    }
    return frame;
  }

  /** Calls, and converts the result. If loose, an Object is a handle where jpy has no rule. */
  Object finish(Frame frame, boolean loose) {
    if (target == null) {
      Object answer = frame.to(result);
      if (answer == null && result.isPrimitive() && result != void.class) {
        String needed = (result == int.class ? "an " : "a ") + result;
        // A proxy would throw the same class, with a message about its own insides.
        throw new NullPointerException(
            method.getName() + " returned None, but Java needs " + needed);
      }
      return answer;
    }
    String name = method.getName();
    if (skipsJpy) {
      return Values.take(frame.toHandle(), target, name);
    }
    return frame.to(loose && result == Object.class ? Types.Loose.class : result, target, name);
  }
}
