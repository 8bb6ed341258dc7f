package org.jpy;

import static java.util.stream.Collectors.joining;

import java.lang.reflect.Executable;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.Stream;

/** Java's declarations as text, for Python's help. The jpy module calls the public methods. */
final class Signatures {
  private Signatures() {}

  /** Returns the class's own line, and then its constructors. */
  public static String ofClass(Class<?> type) {
    String text = type.toGenericString();
    Type base = type.getGenericSuperclass();
    if (base != null && base != Object.class) {
      text += " extends " + brief(base);
    }
    if (type.getInterfaces().length > 0) {
      text += (type.isInterface() ? " extends " : " implements ");
      text += list(type.getGenericInterfaces());
    }
    return (text + "\n\n" + ofMethod(type, "__jinit__")).strip();
  }

  /** Returns a line for each overload. */
  public static String ofMethod(Class<?> type, String name) {
    Stream<Executable> overloads =
        name.equals("__jinit__")
            ? Arrays.stream(type.getConstructors())
            : Member.methods(type).stream().filter(m -> m.getName().equals(name)).map(m -> m);
    return overloads
        .sorted(
            Comparator.comparingInt(Executable::getParameterCount).thenComparing(Signatures::line))
        .map(Signatures::line)
        .collect(joining("\n"));
  }

  private static String line(Executable member) {
    String start = member.getDeclaringClass().getSimpleName();
    if (member instanceof Method method) {
      start = Modifier.isStatic(method.getModifiers()) ? "static " : "";
      start += brief(method.getGenericReturnType()) + " " + method.getName();
    }
    Type[] thrown = member.getGenericExceptionTypes();
    return Arrays.stream(member.getParameters())
            .map(Signatures::parameter)
            .collect(joining(", ", start + "(", ")"))
        + (thrown.length == 0 ? "" : " throws " + list(thrown));
  }

  private static String parameter(Parameter parameter) {
    String type = brief(parameter.getParameterizedType());
    return (parameter.isVarArgs() ? type.replaceFirst("\\[]$", "...") : type)
        + (parameter.isNamePresent() ? " " + parameter.getName() : "");
  }

  private static String list(Type[] types) {
    return Arrays.stream(types).map(Signatures::brief).collect(joining(", "));
  }

  /** Leaves out the packages. */
  private static String brief(Type type) {
    return type.getTypeName().replaceAll("(?U)(\\w+\\.)+", "").replace('$', '.');
  }
}
