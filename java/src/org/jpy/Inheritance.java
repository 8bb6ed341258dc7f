package org.jpy;

import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Works out what a subclass inherits. */
final class Inheritance {
  private Inheritance() {}

  static MethodType shape(Method method) {
    return MethodType.methodType(method.getReturnType(), method.getParameterTypes());
  }

  /** Returns what tells a method from those that it does not override. */
  static Object key(Method method) {
    return List.of(method.getName(), shape(method));
  }

  /**
   * Returns, by {@link #key}, the instance methods that a class would have if it extended the first
   * of the types and implemented the others. A bridge that only leads to another is left out.
   */
  static Map<Object, Method> methods(List<Class<?>> types) {
    Map<Object, Method> found = new LinkedHashMap<>();
    for (Class<?> type = types.get(0); type != null; type = type.getSuperclass()) {
      for (Method method : declaredMethods(type)) {
        int modifiers = method.getModifiers();
        if ((modifiers & (Modifier.PUBLIC | Modifier.PROTECTED | Modifier.ABSTRACT)) != 0) {
          found.putIfAbsent(key(method), method);
        }
      }
    }
    for (Class<?> type : types) {
      for (Method method : type.getMethods()) {
        found.merge(key(method), method, (old, rival) -> beats(rival, old) ? rival : old);
      }
    }
    List<Method> all = new ArrayList<>(found.values());
    found.values().removeIf(m -> Modifier.isStatic(m.getModifiers()) || leadsOn(m, all));
    return found;
  }

  private static boolean beats(Method rival, Method old) {
    Class<?> owner = old.getDeclaringClass();
    Class<?> other = rival.getDeclaringClass();
    return owner.isInterface()
        && (owner.isAssignableFrom(other) || !other.isAssignableFrom(owner) && rival.isDefault());
  }

  private static boolean leadsOn(Method bridge, List<Method> all) {
    return bridge.isBridge() && all.stream().anyMatch(m -> !m.isBridge() && narrows(m, bridge));
  }

  private static boolean narrows(Method narrow, Method wide) {
    boolean narrows =
        narrow.getName().equals(wide.getName())
            && narrow.getParameterCount() == wide.getParameterCount();
    for (int i = 0; narrows && i < wide.getParameterCount(); i++) {
      narrows = wide.getParameterTypes()[i].isAssignableFrom(narrow.getParameterTypes()[i]);
    }
    // Such a bridge merely makes public what a class that is not public has declared.
    return narrows && !isPublicised(wide);
  }

  private static boolean isPublicised(Method bridge) {
    Class<?> base = bridge.getDeclaringClass().getSuperclass();
    if (base == null) {
      return false;
    }
    try {
      Method hidden = base.getMethod(bridge.getName(), bridge.getParameterTypes());
      return !Modifier.isPublic(hidden.getDeclaringClass().getModifiers())
          && !Modifier.isAbstract(hidden.getModifiers())
          && !hidden.isBridge()
          && Arrays.equals(hidden.getGenericParameterTypes(), hidden.getParameterTypes())
          && hidden.getGenericReturnType() == bridge.getReturnType();
    } catch (NoSuchMethodException e) {
      return false;
    }
  }

  /** Returns the protected constructors, methods and fields that a subclass may use. */
  static List<java.lang.reflect.Member> protectedMembers(Class<?> base) {
    Map<Object, java.lang.reflect.Member> found = new LinkedHashMap<>();
    try {
      for (Constructor<?> constructor : base.getDeclaredConstructors()) {
        found.put(constructor, constructor);
      }
      for (Class<?> type = base; type != null; type = type.getSuperclass()) {
        for (Method method : declaredMethods(type)) {
          if (!method.isBridge()) {
            found.putIfAbsent(
                List.of(method.getName(), List.of(method.getParameterTypes())), method);
          }
        }
        for (Field field : type.getDeclaredFields()) {
          found.putIfAbsent(field.getName(), field);
        }
      }
    } catch (NoClassDefFoundError e) {
      // A private member names a class of an optional jar. The public ones still work.
    }
    return found.values().stream().filter(m -> Modifier.isProtected(m.getModifiers())).toList();
  }

  /** Leaves finalize out, which would keep a cycle through the object from being freed. */
  private static List<Method> declaredMethods(Class<?> type) {
    List<Method> methods = new ArrayList<>();
    try {
      methods.addAll(List.of(type.getDeclaredMethods()));
    } catch (NoClassDefFoundError e) {
      methods.addAll(List.of(type.getMethods())); // As above.
    }
    methods.removeIf(m -> m.getName().equals("finalize") && m.getParameterCount() == 0);
    return methods;
  }
}
