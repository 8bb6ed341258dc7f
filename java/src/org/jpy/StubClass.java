package org.jpy;

import static java.util.Map.entry;

import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.stream.BaseStream;
import java.util.stream.Stream;

/** Writes one Java class as a class of a stub file. */
final class StubClass {
  private static final String SIZED =
      """
      def __len__(self) -> int: ...
      def __contains__(self, item: _b.object, /) -> _b.bool: ...
      """;
  private static final String CURSOR =
      """
      def __iter__(self) -> _x.Self: ...
      def __next__(self) -> %1$s: ...
      """;
  private static final String LOOP = "def __iter__(self) -> _t.Iterator[%1$s]: ...\n";
  private static final String AWAIT =
      "def __await__(self) -> _t.Generator[_t.Any, None, %1$s]: ...\n";

  /** What jpy/_protocols.py and _numbers.py add. %1$s and %2$s are the type variables. */
  private static final Map<Class<?>, String> OPERATORS =
      Map.ofEntries(
          entry(Object.class, "jclass: _t.ClassVar[_t.Any]\njclassname: _t.ClassVar[_b.str]\n"),
          entry(Iterable.class, LOOP),
          entry(BaseStream.class, LOOP),
          entry(Map.Entry.class, LOOP.formatted(StubTypes.ANY)),
          entry(Collection.class, SIZED),
          entry(Iterator.class, CURSOR),
          entry(Enumeration.class, CURSOR),
          entry(Future.class, AWAIT),
          entry(CompletionStage.class, AWAIT),
          entry(Comparable.class, binary("_b.bool", "lt le gt ge")),
          entry(
              Number.class,
              binary("_t.Any", "add radd sub rsub mul rmul truediv rtruediv floordiv mod pow")
                  + "def __int__(self) -> int: ...\ndef __float__(self) -> float: ...\n"),
          entry(
              AutoCloseable.class,
              """
              def __enter__(self) -> _x.Self: ...
              def __exit__(self, *details: _b.object) -> None: ...
              """),
          entry(
              List.class,
              """
              @_t.overload
              def __getitem__(self, at: _t.SupportsIndex, /) -> %1$s: ...
              @_t.overload
              def __getitem__(self, at: _b.slice, /) -> _b.list[%1$s]: ...
              def __setitem__(self, at: _t.SupportsIndex, value: %1$s, /) -> None: ...
              def __delitem__(self, at: _t.SupportsIndex, /) -> None: ...
              """),
          entry(
              Map.class,
              SIZED
                  + LOOP
                  + """
                  def keys(self) -> _b.list[%1$s]: ...
                  def items(self) -> _b.list[_b.tuple[%1$s, %2$s]]: ...
                  def __getitem__(self, key: %1$s, /) -> %2$s: ...
                  def __setitem__(self, key: %1$s, value: %2$s, /) -> None: ...
                  def __delitem__(self, key: %1$s, /) -> None: ...
                  """));

  /** mypy takes the first overload that fits, so those for Python's own types go first. */
  private static final List<Class<?>> PREFERRED =
      List.of(
          Boolean.class,
          Integer.class,
          Long.class,
          Short.class,
          Byte.class,
          Character.class,
          Double.class,
          Float.class,
          String.class,
          CharSequence.class);

  private final Class<?> type;
  private final StubTypes types;
  private final Map<Type, String> scope = new HashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final StringBuilder body = new StringBuilder();

  private StubClass(Class<?> type, StubTypes types) {
    this.type = type;
    this.types = types;
  }

  /** Returns the class, with those nested in it. level has a letter for each enclosing class. */
  static String text(Class<?> type, StubTypes types, String level) {
    StubClass stub = new StubClass(type, types);
    List<String> variables = new ArrayList<>();
    for (TypeVariable<?> variable : type.getTypeParameters()) {
      variables.add(types.variable(variable, level));
      stub.scope.put(variable, variables.get(variables.size() - 1));
    }
    List<String> bases = new ArrayList<>();
    try {
      bases.addAll(stub.bases());
      stub.body.append(OPERATORS.getOrDefault(type, "").formatted(variables.toArray()));
      stub.addNested(level + "n");
      stub.addFields();
      stub.addMethods();
    } catch (LinkageError | TypeNotPresentException e) {
      System.err.printf(
          "gojpy: stubs: %s is left untyped, since it needs %s%n", type.getName(), e.getMessage());
      bases.add(StubTypes.ANY);
    }
    if (!variables.isEmpty()) {
      bases.add("_t.Generic[" + String.join(", ", variables) + "]");
    }
    return "class %s(%s):\n"
            .formatted(StubTypes.identifier(type.getSimpleName()), String.join(", ", bases))
        + (stub.body.isEmpty() ? "..." : stub.body.toString()).indent(4);
  }

  private static String binary(String result, String names) {
    return names.replaceAll(
        "(\\w+) ?", "def __$1__(self, other: _t.Any, /) -> " + result + ": ...\n");
  }

  /** Python can order any hierarchy if each class lists all its supertypes, and all list alike. */
  private List<String> bases() {
    Map<Class<?>, String> bases =
        new TreeMap<>(
            Comparator.<Class<?>>comparingInt(StubClass::depth)
                .reversed()
                .thenComparing(Class::getName));
    bases.putAll(types.bases(type, scope));
    if (type.isInterface()) {
      bases.put(Object.class, types.object(Object.class, scope, false));
    }
    List<String> names = new ArrayList<>(bases.values());
    if (type == Throwable.class) {
      names.add("_b.RuntimeError");
    }
    return names;
  }

  private static int depth(Class<?> type) {
    int deepest = type.getSuperclass() == null ? 0 : depth(type.getSuperclass());
    for (Class<?> base : type.getInterfaces()) {
      deepest = Math.max(deepest, depth(base));
    }
    return type == Object.class ? 0 : deepest + 1;
  }

  private void addNested(String level) {
    Class<?>[] all = type.getDeclaredClasses();
    // mypy needs a nested class's bases before it.
    Arrays.sort(
        all, Comparator.<Class<?>>comparingInt(StubClass::depth).thenComparing(Class::getName));
    for (Class<?> nested : all) {
      if (StubTypes.isVisible(nested) && taken.add(nested.getSimpleName())) {
        body.append(text(nested, types, level));
      }
    }
  }

  private void addFields() {
    Stream.concat(Arrays.stream(type.getDeclaredFields()), Arrays.stream(type.getFields()))
        .filter(field -> isOffered(field) && !isInherited(field) && taken.add(field.getName()))
        .forEach(this::addField);
  }

  private void addField(Field field) {
    String kind = types.result(field.getGenericType(), scope);
    // mypy may read a nested class's fields before it knows the classes beside it.
    String others = kind.replaceAll("\\." + type.getSimpleName() + "\\b(?!\\.)", "");
    String outermost = type.getName().replaceAll(".*\\.|\\$.*", "");
    if (type.isMemberClass() && others.contains("." + outermost + ".")) {
      kind = StubTypes.ANY;
    }
    boolean shared = Modifier.isStatic(field.getModifiers());
    body.append(StubTypes.identifier(field.getName()))
        .append(shared ? ": _t.ClassVar[" + kind + "]\n" : ": " + kind + "\n");
  }

  private void addMethods() {
    Map<String, List<Executable>> sets = new TreeMap<>();
    List<Executable> members = new ArrayList<>(Member.methods(type));
    members.addAll(List.of(type.getDeclaredConstructors()));
    Class<?> owner = type;
    do { // A hidden superclass has no stub of its own.
      members.addAll(List.of(owner.getDeclaredMethods()));
      owner = owner.getSuperclass();
    } while (owner != null && !StubTypes.isVisible(owner));
    members.stream()
        .filter(member -> member instanceof Method ? isOffered(member) : isOpen(member))
        .forEach(
            member -> {
              String name = member instanceof Method ? member.getName() : "__init__";
              name = taken.contains(name) ? name + "_" : StubTypes.identifier(name);
              sets.computeIfAbsent(name, n -> new ArrayList<>()).add(member);
            });
    sets.forEach(
        (name, overloads) -> {
          // A name that one supertype supplies whole is Python's to inherit.
          long owners = overloads.stream().map(Executable::getDeclaringClass).distinct().count();
          if (owners > 1 || !isInherited(overloads.get(0))) {
            addOverloads(name, overloads);
          }
        });
  }

  private void addOverloads(String name, List<Executable> overloads) {
    if (overloads.stream().map(m -> Modifier.isStatic(m.getModifiers())).distinct().count() > 1) {
      body.append(name).append(": _t.ClassVar[_t.Any]\n"); // Python's overloads cannot mix these.
      return;
    }
    overloads.sort(
        Comparator.comparing(Executable::isVarArgs)
            .thenComparing(StubClass::ranks, Arrays::compare)
            .thenComparing(Executable::toString));
    Map<String, String> results = new LinkedHashMap<>();
    for (Executable member : overloads) {
      Map<Type, String> inner = scopeOf(member);
      results.putIfAbsent(
          parameters(member, inner),
          member instanceof Method method
              ? types.result(method.getGenericReturnType(), inner)
              : "None");
    }
    results.forEach(
        (parameters, result) ->
            body.append(results.size() > 1 ? "@_t.overload\n" : "")
                .append(
                    Modifier.isStatic(overloads.get(0).getModifiers()) ? "@_b.staticmethod\n" : "")
                .append("def %s(%s) -> %s: ...\n".formatted(name, parameters, result)));
  }

  private static int[] ranks(Executable member) {
    return Arrays.stream(member.getParameterTypes()).mapToInt(StubClass::rank).toArray();
  }

  private static int rank(Class<?> parameter) {
    int place = PREFERRED.indexOf(Conversions.family(parameter));
    return place >= 0 ? place : parameter.isArray() ? 999 : 1000 - 2 * depth(parameter);
  }

  /** A method's own variable is of use only if an argument says what it is. */
  private Map<Type, String> scopeOf(Executable member) {
    Map<Type, String> inner = new HashMap<>(scope);
    for (TypeVariable<?> variable : member.getTypeParameters()) {
      String name = types.variable(variable, "m");
      inner.put(variable, name);
      if (!parameters(member, inner).matches(".*\\b" + name + "\\b.*")) {
        inner.remove(variable);
      }
    }
    return inner;
  }

  private String parameters(Executable member, Map<Type, String> inner) {
    List<String> parts = new ArrayList<>();
    String rest = null;
    if (!Modifier.isStatic(member.getModifiers())) {
      parts.add("self");
    }
    for (Parameter parameter : member.getParameters()) {
      String name = StubTypes.identifier(parameter.getName().replace('$', '_'));
      name = name.equals("self") ? "self_" : name;
      Type declared = parameter.getParameterizedType();
      if (parameter.isVarArgs()) {
        String whole = types.object(declared, inner, true);
        rest =
            "*"
                + name
                + ": "
                + types.parameter(StubTypes.argument(declared, 0), inner)
                + " | "
                + whole;
      } else {
        parts.add(name + ": " + types.parameter(declared, inner));
      }
    }
    if (!parts.isEmpty()) {
      parts.add("/");
    }
    if (rest != null) {
      parts.add(rest);
    }
    return String.join(", ", parts);
  }

  private static boolean isOpen(java.lang.reflect.Member member) {
    return (member.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
        && !member.isSynthetic();
  }

  private static boolean isOffered(java.lang.reflect.Member member) {
    return isOpen(member) && StubTypes.isIdentifier(member.getName());
  }

  private boolean isInherited(java.lang.reflect.Member member) {
    return member.getDeclaringClass() != type && StubTypes.isVisible(member.getDeclaringClass());
  }
}
