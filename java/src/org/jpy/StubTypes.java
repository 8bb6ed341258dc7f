package org.jpy;

import static java.util.Map.entry;

import java.io.Serializable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Writes Java's types as Python's annotations, for one stub file. Every name goes through a
 * module's alias, since a member may hide any other. A scope gives the annotations of type
 * variables.
 */
final class StubTypes {
  static final String ANY = "_t.Any";
  static final String ARRAY =
      """

      _Item = _t.TypeVar("_Item")

      @_t.type_check_only
      class _Array(Object, _t.Generic[_Item]):
          def __len__(self) -> int: ...
          def __iter__(self) -> _t.Iterator[_Item]: ...
          @_t.overload
          def __getitem__(self, at: _t.SupportsIndex, /) -> _Item: ...
          @_t.overload
          def __getitem__(self, at: _b.slice, /) -> _Array[_Item]: ...
          def __setitem__(self, at: _t.SupportsIndex | _b.slice, value: _t.Any, /) -> None: ...
          def __buffer__(self, flags: int, /) -> _b.memoryview: ...
      """;

  private static final Set<String> KEYWORDS = Set.of(Abi.KEYWORDS.split(" "));

  /**
   * Python's type for each form. %1$s is the first type argument or the item, and %2$s the next.
   */
  private static final Map<Integer, String> FORMS =
      Map.ofEntries(
          entry(Abi.FORM_BOOL, "_b.bool"),
          entry(Abi.FORM_INT, "int"),
          entry(Abi.FORM_FLOAT, "float"),
          entry(Abi.FORM_DECIMAL, "_py_decimal.Decimal"),
          entry(Abi.FORM_STR, "_b.str"),
          entry(Abi.FORM_ENUM, "_py_enum.Enum"),
          entry(Abi.FORM_BYTES, "_x.Buffer"),
          entry(Abi.FORM_PATH, "_py_os.PathLike[_b.str]"),
          entry(Abi.FORM_UUID, "_py_uuid.UUID"),
          entry(Abi.FORM_DATE, "_py_datetime.date"),
          entry(Abi.FORM_TIME, "_py_datetime.time"),
          entry(Abi.FORM_AWARE_TIME, "_py_datetime.time"),
          entry(Abi.FORM_DATETIME, "_py_datetime.datetime"),
          entry(Abi.FORM_AWARE_DATETIME, "_py_datetime.datetime"),
          entry(Abi.FORM_TIMEDELTA, "_py_datetime.timedelta"),
          entry(Abi.FORM_ITERABLE, "_t.Iterable[%1$s]"),
          entry(Abi.FORM_DICT, "_t.Mapping[%1$s, %2$s]"));

  private final Set<String> imports = new TreeSet<>();
  private final Set<String> variables = new TreeSet<>();
  private final Consumer<Class<?>> mention;

  /** Tells mention of each top-level class that an annotation needs. */
  StubTypes(Consumer<Class<?>> mention) {
    this.mention = mention;
  }

  /** Returns the lines that the annotations so far need above them. */
  Stream<String> declarations() {
    return Stream.concat(
        imports.stream(),
        variables.stream().map("%1$s = _x.TypeVar(\"%1$s\", default=_t.Any)"::formatted));
  }

  static String identifier(String name) {
    return KEYWORDS.contains(name) ? name + "_" : name;
  }

  static boolean isIdentifier(String name) {
    return name.matches("(?U)\\w+") && !name.startsWith("__");
  }

  /** Returns a package's name as an import statement has it. */
  static String module(String name) {
    return Arrays.stream(name.replaceFirst("^io\\b", "io_").split("\\."))
        .map(StubTypes::identifier)
        .collect(Collectors.joining("."));
  }

  /** Reports whether a class has a stub. */
  static boolean isVisible(Class<?> type) {
    return (type.getModifiers() & (Modifier.PUBLIC | Modifier.PROTECTED)) != 0
        && !type.getPackageName().isEmpty()
        && type.getModule().isExported(type.getPackageName())
        && isIdentifier(type.getSimpleName())
        && (type.getDeclaringClass() == null || isVisible(type.getDeclaringClass()));
  }

  /** Declares a type variable. The suffix keeps it apart from those of enclosing classes. */
  String variable(TypeVariable<?> variable, String suffix) {
    String name = "_" + variable.getName().replace('$', '_') + "_" + suffix;
    variables.add(name);
    return name;
  }

  /** Returns the supertypes, and adds what the class makes of their variables to its scope. */
  Map<Class<?>, String> bases(Class<?> type, Map<Type, String> scope) {
    Map<Class<?>, String> bases = new LinkedHashMap<>();
    List<Type> direct = new ArrayList<>(Arrays.asList(type.getGenericInterfaces()));
    if (type.getGenericSuperclass() != null) {
      direct.add(type.getGenericSuperclass());
    }
    for (Type base : direct) {
      Class<?> raw = raw(base);
      for (int i = 0; i < raw.getTypeParameters().length; i++) {
        scope.putIfAbsent(raw.getTypeParameters()[i], result(argument(base, i), scope));
      }
      if (isVisible(raw)) {
        bases.putIfAbsent(raw, object(base, scope, false));
      }
      bases(raw, scope).forEach(bases::putIfAbsent);
    }
    return bases;
  }

  /** Returns the type of a value that Java gives. */
  String result(Type type, Map<Type, String> scope) {
    if (type instanceof WildcardType wildcard) {
      return result(wildcard.getUpperBounds()[0], scope);
    } else if (type instanceof TypeVariable) {
      return scope.getOrDefault(type, ANY);
    }
    Class<?> raw = raw(type);
    if (raw == void.class || raw == Void.class) {
      return "None";
    }
    return raw == Object.class || raw == PyObject.class
        ? ANY
        : plain(raw).orElseGet(() -> object(type, scope, false));
  }

  /** Returns the type of a value that Java takes. */
  String parameter(Type type, Map<Type, String> scope) {
    return parameter(type, scope, 0);
  }

  private String parameter(Type type, Map<Type, String> scope, int depth) {
    type = Target.bound(type);
    if (type instanceof TypeVariable) {
      return scope.getOrDefault(type, ANY);
    }
    Class<?> raw = raw(type);
    if (Set.of(void.class, Object.class, PyObject.class, Serializable.class).contains(raw)) {
      return depth == 0 ? "_b.object" : ANY;
    } else if (plain(raw).isPresent()) {
      String plain = plain(raw).get();
      Map<String, String> wider = Map.of("int", "_t.SupportsIndex", "float", "_t.SupportsFloat");
      return depth > 0
          ? plain
          : wider.getOrDefault(plain, plain) + (raw.isPrimitive() ? "" : " | None");
    }
    Set<String> choices = new LinkedHashSet<>(List.of(object(type, scope, true)));
    if (depth < 3) { // A callable's result may be that callable again.
      addPythons(choices, type, scope, depth + 1);
    }
    return String.join(" | ", choices) + (depth == 0 ? " | None" : "");
  }

  /** Adds the Python types that convert to a Java type. */
  private void addPythons(Set<String> choices, Type type, Map<Type, String> scope, int depth) {
    Class<?> raw = raw(type);
    Method function = Member.function(raw);
    if (function != null) {
      choices.add(callable(type, function, scope, depth));
    } else if (raw == Class.class) {
      choices.add("_b.type[" + result(argument(type, 0), scope) + "]");
    } else if (raw == Optional.class) {
      choices.add(parameter(argument(type, 0), scope, depth));
    } else if (raw.isArray() && raw.getComponentType().isPrimitive()) {
      choices.add("_x.Buffer");
    } else if (raw.isRecord() || raw == Map.Entry.class) {
      choices.add(ANY); // Any dataclass or tuple may do.
    }
    for (int form = 0; form < Abi.FORMS; form++) {
      String python = FORMS.get(form);
      if (python != null && converts(form, raw)) {
        if (python.startsWith("_py_")) {
          imports.add(
              "import %1$s as _py_%1$s".formatted(python.substring(4, python.indexOf('.'))));
        }
        String first = python.contains("%1") ? parameter(argument(type, 0), scope, depth) : "";
        String second = python.contains("%2") ? parameter(argument(type, 1), scope, depth) : "";
        choices.add(
            python.formatted(python.contains("%2") && first.contains("|") ? ANY : first, second));
      }
    }
  }

  private static boolean converts(int form, Class<?> raw) {
    return Conversions.targets(form).stream()
        .anyMatch(target -> target == Conversions.family(raw) || raw.isAssignableFrom(target));
  }

  private String callable(Type type, Method function, Map<Type, String> scope, int depth) {
    Map<Type, String> inner = new HashMap<>();
    TypeVariable<?>[] own = raw(type).getTypeParameters();
    for (int i = 0; i < own.length; i++) {
      inner.put(own[i], result(Target.bound(argument(type, i)), scope));
    }
    bases(raw(type), inner);
    return Arrays.stream(function.getGenericParameterTypes())
            .map(parameter -> result(parameter, inner))
            .collect(Collectors.joining(", ", "_t.Callable[[", "], "))
        + parameter(function.getGenericReturnType(), inner, depth)
        + "]";
  }

  /** Returns Python's own type for a primitive, a box or a String. */
  private static Optional<String> plain(Class<?> type) {
    return Stream.of(Abi.FORM_BOOL, Abi.FORM_INT, Abi.FORM_FLOAT, Abi.FORM_STR)
        .filter(form -> Conversions.sources(form).contains(Conversions.family(type)))
        .filter(form -> !Enum.class.isAssignableFrom(type))
        .map(FORMS::get)
        .findFirst();
  }

  /**
   * Returns the type of a wrapper. If it is taken and not given, a wildcard stands for anything.
   */
  String object(Type type, Map<Type, String> scope, boolean taken) {
    Class<?> raw = raw(type);
    if (!raw.isArray() && !isVisible(raw)) {
      return ANY;
    }
    List<String> arguments = new ArrayList<>();
    for (int i = 0; i < (raw.isArray() ? 1 : raw.getTypeParameters().length); i++) {
      Type argument = argument(type, i);
      boolean loose = taken && (argument instanceof WildcardType || raw.isArray());
      arguments.add(loose ? ANY : result(argument, scope));
    }
    String name = raw.isArray() ? name(Object.class).replace("Object", "_Array") : name(raw);
    return arguments.isEmpty() ? name : name + "[" + String.join(", ", arguments) + "]";
  }

  private String name(Class<?> type) {
    String own = "." + identifier(type.getSimpleName());
    if (type.getDeclaringClass() != null) {
      return name(type.getDeclaringClass()) + own;
    }
    mention.accept(type);
    String module = module(type.getPackageName());
    String alias = "_" + module.replace("_", "_1").replace('.', '_');
    imports.add("import " + module + " as " + alias);
    return alias + own;
  }

  /** Returns a type argument, or an array's item type. Where there is none, it is Object. */
  static Type argument(Type type, int index) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return index < arguments.length ? arguments[index] : Object.class;
    } else if (type instanceof GenericArrayType array) {
      return array.getGenericComponentType();
    }
    return raw(type).isArray() ? raw(type).getComponentType() : Object.class;
  }

  private static Class<?> raw(Type type) {
    return type instanceof ParameterizedType generic
        ? (Class<?>) generic.getRawType()
        : type instanceof Class<?> plain ? plain : Object[].class;
  }
}
