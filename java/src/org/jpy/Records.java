package org.jpy;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Makes records of named values, and takes them apart, whether they are public or not. */
final class Records {
  /** places has each component under its name, in snake case, and with an underscore behind. */
  record Shape(
      List<String> names, List<Target> types, Map<String, Integer> places, MethodHandle maker) {}

  private static final Target TEXT = Target.of(String.class, Object.class);
  private static final MethodHandles.Lookup LOOKUP =
      (MethodHandles.Lookup) Natives.ask(Abi.ASK_TRUSTED_LOOKUP);

  private static final ClassValue<Map<String, MethodHandle>> READERS =
      new ClassValue<>() {
        @Override
        protected Map<String, MethodHandle> computeValue(Class<?> type) {
          Map<String, MethodHandle> readers = new LinkedHashMap<>();
          for (RecordComponent component : type.getRecordComponents()) {
            try {
              MethodHandle reader = LOOKUP.unreflect(component.getAccessor());
              readers.put(component.getName(), reader.asType(MethodType.genericMethodType(1)));
            } catch (IllegalAccessException e) {
              throw new IllegalStateException(e);
            }
          }
          return readers;
        }
      };

  private Records() {}

  static Shape shape(Target record) {
    List<String> names = new ArrayList<>();
    List<Target> types = new ArrayList<>();
    List<Class<?>> erased = new ArrayList<>();
    Map<String, Integer> places = new HashMap<>();
    for (RecordComponent component : record.raw.getRecordComponents()) {
      String name = component.getName();
      String snake = name.replaceAll("(?<=[a-z0-9])(?=[A-Z])", "_").toLowerCase(Locale.ROOT);
      places.put(name, names.size());
      places.putIfAbsent(snake, names.size());
      places.putIfAbsent(name + "_", names.size());
      names.add(name);
      types.add(record.component(component));
      erased.add(component.getType());
    }
    try {
      MethodHandle maker =
          LOOKUP
              .findConstructor(record.raw, MethodType.methodType(void.class, erased))
              .asFixedArity()
              .asType(MethodType.genericMethodType(names.size()))
              .asSpreader(Object[].class, names.size());
      return new Shape(names, types, places, maker);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Every name must be a component's, and every component but an Optional must be named. */
  static Object make(Value.Pairs fields, Target record, int depth) {
    Shape shape = record.shape();
    Object[] parts = new Object[shape.names.size()];
    boolean[] given = new boolean[parts.length];
    for (int i = 0; i < fields.keys().length; i++) {
      Value key = fields.keys()[i];
      if (key.form() == Abi.FORM_HELD) {
        key = new Value(Abi.FORM_STR, Conversions.convert(key, TEXT, depth + 1));
      }
      Integer place = shape.places.get(key.content());
      if (place == null || given[place]) {
        String fault = place == null ? " has no component " : " is given two values for ";
        throw Refusal.mismatch(record.raw.getName() + fault + key);
      }
      given[place] = true;
      try {
        parts[place] = Conversions.convert(fields.values()[i], shape.types.get(place), depth + 1);
      } catch (Refusal e) {
        throw e.under("." + key.content());
      }
    }
    for (int i = 0; i < parts.length; i++) {
      if (!given[i] && shape.types.get(i).raw != Optional.class) {
        throw Refusal.mismatch(record.raw.getName() + " needs '" + shape.names.get(i) + "'");
      }
      parts[i] = given[i] ? parts[i] : Optional.empty();
    }
    try {
      return (Object) shape.maker.invokeExact(parts);
    } catch (Error e) {
      throw e;
    } catch (Throwable e) {
      throw (Refusal) Refusal.of(record.raw.getName() + " refused it: " + e).initCause(e);
    }
  }

  /** Returns the components' names, in order. */
  static Object[] names(Object record) {
    return READERS.get(record.getClass()).keySet().toArray();
  }

  static Object[] components(Object record) {
    List<Object> parts = new ArrayList<>();
    try {
      for (MethodHandle reader : READERS.get(record.getClass()).values()) {
        parts.add((Object) reader.invokeExact(record));
      }
    } catch (Throwable e) {
      throw Errors.unchecked(e);
    }
    return parts.toArray();
  }
}
