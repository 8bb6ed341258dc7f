package values;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.util.List;
import java.util.function.Supplier;

/** Classes and interfaces for Python to extend. */
public final class Bases {
  private Bases() {}

  /** Calls an override from its constructors. */
  public abstract static class Shape {
    protected static final int CORNERS = 4;
    protected int sides;
    protected String in = "in";
    public final String early;

    protected Shape(int sides) {
      this.sides = sides;
      early = name();
    }

    public Shape(List<Long> lengths) {
      this(lengths.size());
    }

    protected abstract String name();

    protected static String unit() {
      return "cm";
    }

    protected String sides() {
      return sides + " sides";
    }

    public String scale(int by) {
      return "int " + by;
    }

    protected String scale(String by) {
      return "String " + by;
    }

    public String scale(int x, int y) {
      return "both";
    }

    public final String describe() {
      return String.join(", ", name(), sides(), scale(1), scale("a"), scale(1, 2));
    }

    public Shape self() {
      return this;
    }
  }

  /** Passes each kind of value in and out. */
  public interface Kinds {
    double mix(boolean z, byte b, char c, short s, int i, long j, float f, double d, int[] a);

    boolean truth();

    char letter();

    float single();

    long big();

    byte[] bytes();

    List<Long> longs();

    BigDecimal price();

    DayOfWeek day();

    Supplier<String> later();

    default String all() {
      double mixed = mix(true, (byte) 2, 'a', (short) 4, 5, 1L << 40, 0.5f, 0.25, new int[] {7});
      long first = longs().get(0);
      return List.of(
              mixed,
              truth(),
              letter(),
              single(),
              big(),
              bytes().length,
              first,
              price(),
              day(),
              later().get())
          .toString();
    }
  }

  /** Has a default method. */
  public interface Left {
    default String side() {
      return "left";
    }

    default String from() {
      return "here";
    }
  }

  /** Has a rival one. */
  public interface Right {
    default String side() {
      return "right";
    }
  }

  /** Is generic. */
  public abstract static class Source<T> {
    public abstract T get();

    public String put(T item) {
      return "Source";
    }
  }

  /** Has bridges. */
  public abstract static class Longs extends Source<Long> {
    @Override
    public String put(Long item) {
      return "Longs";
    }

    public static String use(Source<Long> source) {
      return source.put(source.get() + 1);
    }
  }

  static class Hidden {
    public String word() {
      return "hidden";
    }
  }

  /** Has a bridge that only makes a method public. */
  public static class Shown extends Hidden {
    public String say() {
      return word();
    }
  }

  /** Declares a checked exception. */
  public interface Risky {
    void run() throws IOException;

    static String attempt(Risky risky) {
      try {
        risky.run();
        return "fine";
      } catch (IOException e) {
        return "checked " + e.getMessage();
      }
    }
  }

  /** Lets no other class in. */
  public sealed interface Closed {
    /** The one. */
    record Only() implements Closed {}
  }

  public static String pick(Object any) {
    return "Object";
  }

  public static String pick(Left left) {
    return "Left";
  }

  public static String pick(Right right, int unused) {
    return "Right";
  }

  public static String pick(Object any, int unused) {
    return "Object";
  }
}
