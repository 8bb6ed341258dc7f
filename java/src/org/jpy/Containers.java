package org.jpy;

import java.lang.reflect.Array;
import java.util.AbstractMap;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;

/** Makes the containers of {@link Conversions}. */
final class Containers {
  private static final Target LONG = Target.of(Long.class, Object.class);

  private Containers() {}

  static Object fill(Collection<Object> made, Value value, Target target, int depth) {
    Object[] items = convert(value.items(), target.argument(0), depth);
    for (int i = 0; i < items.length; i++) {
      try {
        if (!made.add(items[i]) && made instanceof Set && value.form() == Abi.FORM_SET) {
          throw Refusal.of("two members become the same in Java");
        }
      } catch (ClassCastException | NullPointerException e) {
        throw unfit(made, e).under("[" + i + "]");
      }
    }
    return made;
  }

  static Object fill(Map<Object, Object> made, Value value, Target target, int depth) {
    Value.Pairs pairs = (Value.Pairs) value.content();
    Object[] keys;
    try {
      keys = convert(pairs.keys(), target.argument(0), depth);
    } catch (Refusal e) {
      throw e.under(".keys()");
    }
    for (int i = 0; i < keys.length; i++) {
      try {
        Object item = Conversions.convert(pairs.values()[i], target.argument(1), depth + 1);
        try {
          made.put(keys[i], item);
        } catch (ClassCastException | NullPointerException e) {
          throw unfit(made, e);
        }
        if (made.size() <= i) {
          throw Refusal.of("two keys become the same in Java");
        }
      } catch (Refusal e) {
        Value key = pairs.keys()[i];
        throw e.under(value.form() == Abi.FORM_DICT ? "[" + key + "]" : "." + key.content());
      }
    }
    return made;
  }

  private static Refusal unfit(Object container, RuntimeException cause) {
    String fault = cause instanceof NullPointerException ? "hold None" : "order it";
    return Refusal.of("a " + container.getClass().getName() + " cannot " + fault);
  }

  static Object array(Value value, Target target, int depth) {
    if (value.content() instanceof Value.Numbers numbers
        && (target.raw == numbers.array().getClass() || !target.raw.isArray())) {
      return numbers.array();
    }
    Object[] items = convert(value.items(), target.argument(0), depth);
    Object made = Array.newInstance(target.raw.getComponentType(), items.length);
    if (made instanceof Object[]) {
      System.arraycopy(items, 0, made, 0, items.length);
    } else {
      for (int i = 0; i < items.length; i++) {
        Array.set(made, i, items[i]);
      }
    }
    return made;
  }

  static Object entry(Value value, Target target, int depth) {
    Value[] items = value.items();
    if (items.length != 2) {
      throw Refusal.mismatch("a java.util.Map.Entry needs 2 items, not " + items.length);
    }
    return new AbstractMap.SimpleImmutableEntry<>(
        item(items, 0, target.argument(0), depth), item(items, 1, target.argument(1), depth));
  }

  static Object optional(Value value, Target target, int depth) {
    boolean empty = value.form() == Abi.FORM_NONE;
    if (target.raw == OptionalInt.class) {
      return empty ? OptionalInt.empty() : OptionalInt.of(as(int.class, value, depth));
    } else if (target.raw == OptionalLong.class) {
      return empty ? OptionalLong.empty() : OptionalLong.of(as(long.class, value, depth));
    } else if (target.raw == OptionalDouble.class) {
      return empty ? OptionalDouble.empty() : OptionalDouble.of(as(double.class, value, depth));
    }
    return Optional.ofNullable(Conversions.convert(value, target.argument(0), depth));
  }

  @SuppressWarnings("unchecked")
  private static <T> T as(Class<T> type, Value value, int depth) {
    return (T) Conversions.convert(value, Target.of(type, Object.class), depth);
  }

  /** Where the type leaves the box open, all ints get the same, so that Java can compare them. */
  private static Object[] convert(Value[] items, Target type, int depth) {
    boolean wide = false;
    if (type.raw.isAssignableFrom(Long.class)) {
      for (Value item : items) {
        wide |=
            item.form() == Abi.FORM_INT && item.content() instanceof Long n && n != n.intValue();
      }
    }
    Object[] made = new Object[items.length];
    for (int i = 0; i < items.length; i++) {
      made[i] = item(items, i, wide && items[i].form() == Abi.FORM_INT ? LONG : type, depth);
    }
    return made;
  }

  private static Object item(Value[] items, int index, Target type, int depth) {
    try {
      return Conversions.convert(items[index], type, depth + 1);
    } catch (Refusal e) {
      throw e.under("[" + index + "]");
    }
  }
}
