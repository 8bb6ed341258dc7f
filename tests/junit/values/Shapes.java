package values;

import java.time.DayOfWeek;
import java.util.Arrays;
import java.util.HashMap;

/** Overloads that differ only in their arrays or characters, as numerical libraries have them. */
public final class Shapes {
  private Shapes() {}

  public static String matrix(double[] column) {
    return Arrays.toString(column);
  }

  public static String matrix(double[][] rows) {
    return Arrays.deepToString(rows);
  }

  public static String matrix(double[] column, DayOfWeek day) {
    return matrix(column);
  }

  public static String matrix(double[][] rows, DayOfWeek day) {
    return matrix(rows);
  }

  public static String items(int[] items) {
    return "int";
  }

  public static String items(long[] items) {
    return "long";
  }

  public static String items(double[] items) {
    return "double";
  }

  public static String items(Double[] items) {
    return "Double";
  }

  public static String items(boolean[] items) {
    return "boolean";
  }

  public static String items(StringBuilder[] items) {
    return "StringBuilder";
  }

  public static String items(Number[] items) {
    return "Number";
  }

  public static String separator(char separator, DayOfWeek day) {
    return "char";
  }

  public static String separator(String separator, DayOfWeek day) {
    return "String";
  }

  /** Has a get of its own with two parameters. */
  @SuppressWarnings("serial")
  public static final class Grid extends HashMap<String, String> {
    public Grid() {}

    public String get(int row, int column) {
      return "cell";
    }
  }
}
