package values;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.IntUnaryOperator;
import org.jpy.PyObject;

/** Declared types for tests/python to convert to. Most methods return what they got. */
public final class Declared {
  record Order(String itemName, BigDecimal price, DayOfWeek day, Optional<Long> from) {
    Order {
      if (itemName.isEmpty()) {
        throw new IllegalArgumentException("no name");
      }
    }
  }

  record Point(int x, int y) {}

  record Tree<T>(T value, List<Tree<T>> children) {}

  /** Binds the variable of its base. */
  public static final class Longs extends ArrayList<Long> {
    private static final long serialVersionUID = 1L;

    public Longs() {}
  }

  /** Its methods return this declared as less than it is. */
  public static class Builder {
    public int size;

    public Builder() {}

    public Builder size(int size) {
      this.size = size;
      return this;
    }

    public String add(int item) {
      return "int";
    }

    /** Is hidden in the subclass. */
    public static class Part {
      Part() {}
    }
  }

  /** Has more members, and more overloads. */
  public static final class Painter extends Builder {
    public String colour;

    public Painter() {}

    public Builder paint(String colour) {
      this.colour = colour;
      return this;
    }

    public String add(String item) {
      return "String";
    }

    /** Hides the base's. */
    public static final class Part {
      Part() {}
    }
  }

  public static List<Long> field;

  private Declared() {}

  /** Names the classes of the items. */
  public static String classes(Object items) {
    return ((Collection<?>) items)
        .stream().map(item -> item.getClass().getSimpleName()).toList().toString();
  }

  public static Object longs(List<Long> items) {
    return items;
  }

  public static Object floats(List<Float> items) {
    return items;
  }

  public static <T extends Short> Object bounded(Collection<? extends T> items) {
    return items;
  }

  public static Object nested(Map<Long, ? extends Set<List<Short>>> items) {
    return items;
  }

  public static Object lists(List<Long>[] items) {
    return items;
  }

  public static Object orders(List<Order> orders) {
    return orders;
  }

  public static Object tree(Tree<Long> tree) {
    return tree;
  }

  public static Object optional(Optional<Long> item) {
    return item.get().getClass().getSimpleName();
  }

  public static Object handles(Map<String, List<PyObject>> items) {
    return items;
  }

  public static int applyAll(List<IntUnaryOperator> steps, int start) {
    return steps.stream().reduce(IntUnaryOperator::andThen).orElseThrow().applyAsInt(start);
  }

  public static Object instant(String name, Instant instant) {
    return instant;
  }

  public static String pick(Object item) {
    return "Object";
  }

  public static String pick(Iterable<?> items) {
    return "Iterable";
  }

  public static String pick(List<?> items) {
    return "List";
  }

  public static String pick(Set<?> items) {
    return "Set";
  }

  public static String pick(Map<?, ?> items) {
    return "Map";
  }

  public static String pick(long number) {
    return "long";
  }

  public static String tie(List<?> a, Object b) {
    return "first";
  }

  public static String tie(Object a, List<?> b) {
    return "second";
  }

  public static Object second(List<String> items, String name) {
    return "lost";
  }

  public static Object second(Collection<String> items, int number) {
    return items;
  }

  /** Says which clause catches what the task throws. */
  public static String catches(Callable<?> task) throws Exception {
    try {
      return "nothing, but " + task.call();
    } catch (IOException | IllegalStateException e) {
      return e.toString();
    }
  }

  /** Has members with the names of a dict's methods. */
  @SuppressWarnings("serial")
  public static class Wordy extends java.util.HashMap<String, String> {
    public String keys = "field";

    public String items() {
      return "method";
    }
  }

  @SuppressWarnings("serial")
  public static class Heir extends Wordy {}
}
