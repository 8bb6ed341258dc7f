package values;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Overloads that tell which was chosen, and what it was given. */
public final class Choices {
  private Choices() {}

  private static String tell(String overload, Object... given) {
    List<String> classes = new ArrayList<>();
    for (Object each : given) {
      classes.add(each == null ? "null" : each.getClass().getName());
    }
    return overload + classes + Arrays.deepToString(given);
  }

  public static String number(short a) {
    return tell("short", a);
  }

  public static String number(int a) {
    return tell("int", a);
  }

  public static String number(long a) {
    return tell("long", a);
  }

  public static String number(double a) {
    return tell("double", a);
  }

  public static String real(float a) {
    return tell("float", a);
  }

  public static String truth(boolean a) {
    return tell("boolean", a);
  }

  public static String boxed(Long a) {
    return tell("Long", a);
  }

  public static String boxed(Double a) {
    return tell("Double", a);
  }

  public static String any(Object a) {
    return tell("Object", a);
  }

  public static String big(BigInteger a) {
    return tell("BigInteger", a);
  }

  public static String big(BigDecimal a) {
    return tell("BigDecimal", a);
  }

  public static String text(char a) {
    return tell("char", a);
  }

  public static String text(String a) {
    return tell("String", a);
  }

  public static String text(List<String> a) {
    return tell("List<String>", a);
  }

  public static String container(List<Long> a) {
    return tell("List<Long>", a);
  }

  public static String container(Set<String> a) {
    return tell("Set<String>", a);
  }

  public static String container(Map<String, Integer> a) {
    return tell("Map<String, Integer>", a);
  }

  public static String array(byte[] a) {
    return tell("byte[]", a);
  }

  public static String array(long[] a) {
    return tell("long[]", a);
  }

  public static String array(String[] a) {
    return tell("String[]", (Object) a);
  }

  public static String array(List<Object> a) {
    return tell("List<Object>", a);
  }

  public static String buffer(ByteBuffer a) {
    return tell("ByteBuffer", a);
  }

  public static String time(Instant a) {
    return tell("Instant", a);
  }

  public static String time(LocalDate a) {
    return tell("LocalDate", a);
  }

  public static String time(LocalDateTime a) {
    return tell("LocalDateTime", a);
  }

  public static String pair(int a, List<Integer> b) {
    return tell("int, List<Integer>", a, b);
  }

  public static String pair(long a, Set<Integer> b) {
    return tell("long, Set<Integer>", a, b);
  }

  public static String pair(char a, long b) {
    return tell("char, long", a, b);
  }

  public static String pair(String a, double b) {
    return tell("String, double", a, b);
  }

  public static String pair(Object a, Object b) {
    return tell("Object, Object", a, b);
  }

  public static String many(int a, Object... b) {
    return tell("int, Object...", a, b);
  }

  public static String words(String... a) {
    return tell("String...", (Object) a);
  }
}
