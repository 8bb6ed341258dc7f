package lifecycle;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.gojpy.Bridge;
import org.gojpy.PythonException;
import org.gojpy.RowException;
import org.jpy.KeyError;
import org.jpy.PyInputMode;
import org.jpy.PyObject;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.function.Executable;

/** Bridge.function and Bridge.map. */
@ExtendWith(StopAfterEach.class)
class FunctionTest {
  private interface Everything {
    String show(boolean z, byte b, char c, short s, int i, long j, float f, double d, String text);
  }

  private interface Shout extends Function<String, String> {
    @Override
    String apply(String text);
  }

  private interface Small {
    byte get();
  }

  @BeforeEach
  void start() {
    Probe.start();
  }

  private static PyObject python(String expression) {
    return PyObject.executeCode(expression, PyInputMode.EXPRESSION);
  }

  private static <T> T function(Class<T> type, String expression) {
    return Bridge.function(type, python(expression));
  }

  private static <T extends Throwable> T fails(Class<T> type, String text, Executable body) {
    T thrown = assertThrows(type, body);
    assertTrue(thrown.getMessage().contains(text), thrown.getMessage());
    return thrown;
  }

  @Test
  @SuppressWarnings("unchecked")
  void aFunctionTakesAndGivesItsDeclaredTypes() {
    assertEquals(
        "(True, -2, 233, -300, 70000, 1099511627776, 0.5, 0.1, 'é')",
        function(Everything.class, "lambda *all: repr(all)")
            .show(true, (byte) -2, 'é', (short) -300, 70_000, 1L << 40, 0.5f, 0.1, "é"));
    assertEquals(3.0, function(DoubleSupplier.class, "lambda: 3").getAsDouble());
    assertEquals(-128, function(Small.class, "lambda: -128").get());
    IntPredicate odd = function(IntPredicate.class, "lambda n: n % 2 == 1");
    assertTrue(odd.test(3));
    assertFalse(odd.or(n -> false).test(4));
    Function<String, String> wide = function(Shout.class, "str.upper");
    assertEquals("A", wide.apply("a"));
    Object thing = new Object();
    assertSame(thing, function(UnaryOperator.class, "lambda x: x").apply(thing));
    assertEquals(-1, function(Comparator.class, "lambda a, b: len(a) - len(b)").compare("", "a"));
    function(Runnable.class, "object").run();
  }

  @Test
  void aFunctionMakesNoHandleAndEndsWithItsOwn() {
    PyObject add = python("lambda a, b: a + b");
    LongBinaryOperator sum = Bridge.function(LongBinaryOperator.class, add);
    long made = Probe.stat("made");
    assertEquals(50_005_000, LongStream.rangeClosed(1, 10_000).parallel().reduce(0, sum));
    assertEquals(made, Probe.stat("made"));
    add.close();
    fails(IllegalStateException.class, "closed", () -> sum.applyAsLong(1, 2));
  }

  @Test
  void aFunctionRefusesWhatDoesNotFit() {
    fails(
        RuntimeException.class, "not fit", function(IntSupplier.class, "lambda: 2**31")::getAsInt);
    fails(RuntimeException.class, "not fit", function(Small.class, "lambda: 256")::get);
    fails(RuntimeException.class, "None", function(IntSupplier.class, "lambda: None")::getAsInt);
    fails(RuntimeException.class, "str", function(DoubleSupplier.class, "str")::getAsDouble);
    fails(KeyError.class, "7", function(Runnable.class, "lambda: {}[7]")::run);
    fails(IllegalArgumentException.class, "int is not callable", () -> function(Small.class, "1"));
    fails(IllegalArgumentException.class, "one abstract", () -> function(List.class, "len"));
    fails(IllegalArgumentException.class, "one abstract", () -> function(Number.class, "len"));
  }

  @Test
  void mapGivesWhatSingleCallsWould() {
    for (int rows : new int[] {0, 1, 255, 256, 257, 1000}) {
      int[] ints = IntStream.range(0, rows).map(n -> 1000 * n - 7).toArray();
      List<String> texts = Arrays.stream(ints).mapToObj(String::valueOf).toList();
      assertArrayEquals(
          Arrays.stream(ints).mapToDouble(n -> n + n / 2.0).toArray(),
          Bridge.map(double[].class, python("lambda n, text: n + int(text) / 2"), ints, texts));
      // A bool is no plain int, so every second result takes the slow way.
      short[] mixed = Bridge.map(short[].class, python("lambda n: n % 2000 > 1000 or -2"), ints);
      for (int row = 0; row < rows; row++) {
        assertEquals(row % 2 == 0 ? 1 : -2, mixed[row]);
      }
    }
    assertArrayEquals(
        new String[] {"(True, 'a', 97, -1, 0.5)", "(False, None, 98, 2, 1.5)"},
        Bridge.map(
            String[].class,
            python("lambda *all: repr(all)"),
            new boolean[] {true, false},
            new String[] {"a", null},
            new char[] {'a', 'b'},
            new byte[] {-1, 2},
            List.of(0.5, 1.5)));
    assertArrayEquals(
        new Long[] {1L, null},
        Bridge.map(Long[].class, python("lambda n: n or None"), List.of(1, 0)));
    Object[] second = new String[] {"x", "y"};
    assertArrayEquals(
        new String[] {"x", "yy"},
        Bridge.map(String[].class, python("lambda n, s: n * s"), new int[] {1, 2}, second));
  }

  @Test
  void mapNamesTheRowThatFails() {
    int[] rows = IntStream.range(0, 1000).toArray();
    for (String[] failure :
        new String[][] {
          {"1 // (n - 700)", "ZeroDivisionError"},
          {"2**31 * (n == 700)", "OverflowError"},
          {"None if n == 700 else n", "TypeError"},
          {"next(iter(range(n, 700)))", "StopIteration"},
        }) {
      PyObject function = python("lambda n: " + failure[0]);
      RowException thrown =
          fails(RowException.class, "row 700: ", () -> Bridge.map(int[].class, function, rows));
      assertEquals(700, thrown.getRow());
      assertEquals(failure[1], PythonException.of(thrown).getType());
    }
    PyObject lookUp = python("{0: 1}.__getitem__");
    assertInstanceOf(
        KeyError.class,
        fails(RowException.class, "row 1", () -> Bridge.map(int[].class, lookUp, rows)).getCause());
  }

  @Test
  void mapRefusesWhatIsNoColumn() {
    PyObject max = python("max");
    int[] two = {1, 2};
    Class<IllegalArgumentException> bad = IllegalArgumentException.class;
    fails(bad, "column 1 has 1 rows", () -> Bridge.map(int[].class, max, two, List.of(1)));
    fails(bad, "column 0 is a java.lang.String", () -> Bridge.map(int[].class, max, "ab"));
    fails(bad, "must be an array's", () -> Bridge.map(List.class, max, two));
  }
}
