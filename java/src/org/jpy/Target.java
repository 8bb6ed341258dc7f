package org.jpy;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/** A declared type with its variables and wildcards resolved. Keep it: it remembers its rules. */
final class Target {
  private static final Set<Class<?>> PLAIN =
      Set.of(
          Boolean.class,
          Byte.class,
          Character.class,
          Short.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          Void.class,
          String.class);

  private static final Target OBJECT = new Target(Object.class, List.of());

  private static final ClassValue<Target> CLASSES =
      new ClassValue<>() {
        @Override
        protected Target computeValue(Class<?> type) {
          return of(type, Object.class);
        }
      };

  final Class<?> raw;

  /** As {@link #isPlain} says. */
  final boolean plain;

  /** The rule for each form, once it has been looked up. */
  final Conversions.Rule[] rules = new Conversions.Rule[Abi.FORMS];

  /** The type arguments, or an array's item type. */
  private final List<Target> arguments;

  private volatile Records.Shape shape;
  private volatile Boolean holdsHandles;

  private Target(Class<?> raw, List<Target> arguments) {
    this.raw = raw;
    this.arguments = arguments;
    plain = isPlain(raw);
  }

  /** Resolves a type that the program names, and keeps the answer for a class. */
  static Target of(Type type) {
    return type instanceof Class<?> plain ? CLASSES.get(plain) : of(type, new HashMap<>());
  }

  /** Resolves the type of a member as it is in receiver, which may bind variables of its bases. */
  static Target of(Type type, Class<?> receiver) {
    Map<Type, Target> known = new HashMap<>();
    bindBases(receiver, known);
    return of(type, known);
  }

  /** Returns whether a type is a primitive, a box or String. */
  static boolean isPlain(Class<?> type) {
    return type.isPrimitive() || PLAIN.contains(type);
  }

  static boolean isOptional(Class<?> type) {
    return type == Optional.class
        || type == OptionalInt.class
        || type == OptionalLong.class
        || type == OptionalDouble.class;
  }

  /** Returns what a wildcard is sure to take, and any other type as it is. */
  static Type bound(Type type) {
    if (type instanceof WildcardType wildcard) {
      Type[] lower = wildcard.getLowerBounds();
      return lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0];
    }
    return type;
  }

  private static void bindBases(Class<?> type, Map<Type, Target> known) {
    List<Type> bases = new ArrayList<>(Arrays.asList(type.getGenericInterfaces()));
    if (type.getGenericSuperclass() != null) {
      bases.add(type.getGenericSuperclass());
    }
    for (Type base : bases) {
      Target resolved = of(base, known);
      known.putAll(resolved.variables());
      bindBases(resolved.raw, known);
    }
  }

  private static Target of(Type type, Map<Type, Target> known) {
    if (type instanceof ParameterizedType generic) {
      List<Target> arguments = new ArrayList<>();
      for (Type argument : generic.getActualTypeArguments()) {
        arguments.add(of(argument, known));
      }
      return new Target((Class<?>) generic.getRawType(), arguments);
    } else if (type instanceof WildcardType) {
      return of(bound(type), known);
    } else if (type instanceof GenericArrayType array) {
      return of(array.getGenericComponentType(), known).array();
    } else if (type instanceof TypeVariable<?> variable) {
      if (known.containsKey(variable)) {
        return known.get(variable);
      }
      Map<Type, Target> inner = new HashMap<>(known);
      inner.put(variable, OBJECT); // Its bound may name it again.
      return of(variable.getBounds()[0], inner);
    }
    Class<?> plain = (Class<?>) type;
    return plain.isArray()
        ? of(plain.getComponentType(), known).array()
        : new Target(plain, List.of());
  }

  private Target array() {
    return new Target(Array.newInstance(raw, 0).getClass(), List.of(this));
  }

  private Map<Type, Target> variables() {
    Map<Type, Target> known = new HashMap<>();
    for (int i = 0; i < arguments.size(); i++) {
      known.put(raw.getTypeParameters()[i], arguments.get(i));
    }
    return known;
  }

  /** Returns a type argument, or an array's item type. Where there is none, it is Object. */
  Target argument(int index) {
    return index < arguments.size() ? arguments.get(index) : OBJECT;
  }

  /** Returns the type of one of this record's components. */
  Target component(RecordComponent component) {
    return of(component.getGenericType(), variables());
  }

  /** Describes this record. */
  Records.Shape shape() {
    if (shape == null) {
      shape = Records.shape(this);
    }
    return shape;
  }

  /** Returns whether some part of a value may have to stay a Python object. */
  boolean holdsHandles() {
    if (holdsHandles == null) {
      holdsHandles = holdsHandles(new HashSet<>());
    }
    return holdsHandles;
  }

  private boolean holdsHandles(Set<Class<?>> records) {
    List<Target> parts = new ArrayList<>(arguments);
    if (raw.isRecord() && records.add(raw)) {
      parts.addAll(shape().types());
    }
    boolean holds = raw == PyObject.class || Adapters.serves(raw);
    for (Target part : parts) {
      holds = holds || part.holdsHandles(records);
    }
    return holds;
  }
}
