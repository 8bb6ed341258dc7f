package org.jpy;

import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lists the members of a class for Go. */
final class Member {
  private Member() {}

  /**
   * Returns three items for each public member: itself, its name, and its flags and types as
   * numbers.
   */
  static Object[] list(int id) {
    Class<?> type = Types.byId(id);
    List<Object> members = new ArrayList<>();
    for (Constructor<?> constructor : type.getConstructors()) {
      add(members, constructor, "__jinit__", Abi.MEMBER_CONSTRUCTOR, type);
    }
    for (Method method : methods(type)) {
      add(members, method, method.getName(), 0, method.getReturnType());
    }
    for (Field field : type.getFields()) {
      if (type.isInterface() || field.getDeclaringClass() == type) {
        add(members, field);
      }
    }
    return members.toArray();
  }

  /** As {@link #list}, for the protected members. */
  static Object[] listProtected(int id) {
    Class<?> type = Types.byId(id);
    List<Object> members = new ArrayList<>();
    for (java.lang.reflect.Member member : Inheritance.protectedMembers(type)) {
      if (member instanceof Field field) {
        add(members, field);
      } else if (member instanceof Method method) {
        add(members, method, method.getName(), 0, method.getReturnType());
      } else {
        add(members, (Executable) member, "__jinit__", Abi.MEMBER_CONSTRUCTOR, type);
      }
    }
    return members.toArray();
  }

  private static void add(List<Object> to, Field field) {
    int[] shape = {
      Abi.MEMBER_FIELD | flags(field),
      Types.id(field.getDeclaringClass()),
      Types.id(field.getType())
    };
    to.addAll(List.of(field, field.getName(), shape));
  }

  /** Of methods that differ only in their result, keeps the most specific. */
  static Collection<Method> methods(Class<?> type) {
    Map<List<Object>, Method> methods = new LinkedHashMap<>();
    for (Method method : type.getMethods()) {
      List<Object> key = List.of(method.getName(), Arrays.asList(method.getParameterTypes()));
      Method rival = methods.get(key);
      if (!method.isBridge()
          && (rival == null || rival.getReturnType().isAssignableFrom(method.getReturnType()))) {
        methods.put(key, method);
      }
    }
    return methods.values();
  }

  private static void add(
      List<Object> to, Executable member, String name, int kind, Class<?> result) {
    Class<?>[] parameters = member.getParameterTypes();
    int[] shape = new int[3 + parameters.length];
    shape[0] = kind | flags(member) | (member.isVarArgs() ? Abi.MEMBER_VARARGS : 0);
    shape[1] = Types.id(member.getDeclaringClass());
    shape[2] = Types.id(result);
    for (int i = 0; i < parameters.length; i++) {
      shape[3 + i] = Types.id(parameters[i]);
    }
    to.addAll(List.of(member, name, shape));
  }

  private static int flags(java.lang.reflect.Member member) {
    int modifiers = member.getModifiers();
    return (Modifier.isStatic(modifiers) ? Abi.MEMBER_STATIC : 0)
        | (Modifier.isFinal(modifiers) ? Abi.MEMBER_FINAL : 0);
  }

  /**
   * For a functional interface, returns twice the number of its parameters, plus one if it returns
   * a value. For any other class it returns -1.
   */
  static int functionShape(int id) {
    Method found = function(Types.byId(id));
    return found == null
        ? -1
        : 2 * found.getParameterCount() + (found.getReturnType() == void.class ? 0 : 1);
  }

  /** Returns the one abstract method of a functional interface, or null. */
  static Method function(Class<?> type) {
    if (!type.isInterface() || type.isAnnotation() || type.isSealed()) {
      return null;
    }
    Method found = null;
    for (Method method : type.getMethods()) {
      if (Modifier.isAbstract(method.getModifiers()) && !isObjects(method)) {
        if (found != null
            && !(found.getName().equals(method.getName())
                && found.getParameterCount() == method.getParameterCount())) {
          return null;
        }
        found = method;
      }
    }
    return found;
  }

  private static boolean isObjects(Method method) {
    return switch (method.getName()) {
      case "hashCode", "toString" -> method.getParameterCount() == 0;
      case "equals" -> Arrays.equals(method.getParameterTypes(), new Class<?>[] {Object.class});
      default -> false;
    };
  }
}
