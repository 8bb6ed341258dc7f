package org.jpy;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jpy.Differs.OnJpy;
import org.junit.jupiter.api.Test;

/** Values that cross the border in a call from Java. */
class ConversionTest extends Conformance {
  private static String inPython(Object value, Class<?> declared) {
    main().setAttribute("value", value, declared);
    return repr("value").replaceAll("objectRef=\\w+(, text='[^']*')?", "");
  }

  private static <T> T inJava(String expression, Class<T> target) {
    exec("import jpy; value = " + expression);
    return main().getAttribute("value", target);
  }

  @Test
  void primitivesBoxesAndStringsBecomePythonValues() {
    Map.of(
            true,
            "True",
            'A',
            "65",
            (byte) -1,
            "-1",
            (short) 2,
            "2",
            3,
            "3",
            Long.MIN_VALUE,
            "-9223372036854775808",
            1.5f,
            "1.5",
            2.5,
            "2.5",
            "x",
            "'x'")
        .forEach(
            (value, expected) -> {
              assertEquals(expected, inPython(value, value.getClass()));
              assertEquals(expected, inPython(value, Object.class));
              assertEquals(expected, PyModule.getBuiltins().call("repr", value).str());
            });
    assertEquals("None", PyModule.getBuiltins().call("repr", (Object) null).str());
  }

  @Test
  void otherValuesAreWrappedAsTheirDeclaredType() {
    assertEquals("java.lang.Number()", inPython(1, Number.class));
    assertEquals("java.lang.CharSequence()", inPython("x", CharSequence.class));
    assertEquals(
        "java.util.RandomAccess()", inPython(new ArrayList<>(), java.util.RandomAccess.class));
    assertEquals("java.util.ArrayList()", inPython(new ArrayList<>(), Object.class));
    assertEquals("[I()", inPython(new int[0], int[].class));
  }

  @Test
  void handlesAndProxiesBecomeTheOriginalObject() {
    exec("x = []; import sys");
    assertEquals("[]", inPython(eval("x"), PyObject.class));
    assertPython("value is x");
    inPython(eval("x").createProxy(Runnable.class), Runnable.class);
    assertPython("value is x");
    inPython(PyModule.importModule("sys"), PyModule.class);
    assertPython("value is sys");
  }

  @Test
  void integersTakeTheNarrowestBox() {
    Map.<String, Object>of(
            "127",
            (byte) 127,
            "-128",
            (byte) -128,
            "128",
            (short) 128,
            "-32769",
            -32769,
            "2**31 - 1",
            Integer.MAX_VALUE,
            "2**31",
            1L << 31,
            "-2**63",
            Long.MIN_VALUE)
        .forEach(
            (expression, expected) -> {
              assertEquals(expected, eval(expression).getObjectValue());
              assertEquals(expected, inJava(expression, Number.class));
              assertEquals(expected, inJava(expression, Serializable.class));
            });
    assertEquals(1, inJava("1", Comparable.class));
  }

  @Test
  void valuesConvertToTheirTarget() {
    assertNull(inJava("None", String.class));
    assertNull(inJava("None", PyObject.class));
    assertEquals(
        List.of(true, false), List.of(inJava("[0]", Boolean.class), inJava("''", boolean.class)));
    assertEquals('A', inJava("65", char.class));
    assertEquals(2f, inJava("2", Float.class));
    assertEquals(
        List.of("x", true, 1.5),
        List.of(
            inJava("'x'", CharSequence.class),
            inJava("True", Object.class),
            inJava("1.5", Number.class)));
    assertArrayEquals(new long[][] {{1}, {2, 3}}, inJava("[(1,), range(2, 4)]", long[][].class));
    assertEquals("{}", inJava("{}", PyObject.class).repr());
    assertEquals(String.class, inJava("jpy.get_type('java.lang.String')", Object.class));
  }

  @Test
  void aWrapperGivesItsObject() {
    Object object = new ArrayList<>();
    main().setAttribute("wrapper", object);
    assertSame(object, eval("wrapper").getObjectValue());
    assertSame(object, inJava("wrapper", List.class));
  }

  @Test
  void otherConversionsAreValueErrors() {
    Map.of("[]", "list", "{}", "dict", "lambda: 0", "function")
        .forEach(
            (expression, type) ->
                assertPythonError(
                    "ValueError: cannot convert a Python '"
                        + type
                        + "' to a Java 'java.lang.Object'",
                    eval(expression)::getObjectValue));
    assertPythonError(
        "ValueError: cannot convert a Python 'str' to a Java 'java.lang.Character'",
        () -> inJava("'A'", Character.class));
    assertPythonError(
        "ValueError: cannot convert a Python 'int' to a Java array of type 'int'",
        () -> inJava("1", int[].class));
  }

  @Test
  @Differs("integer-overflow")
  void gettersRefuseWhatDoesNotFit() {
    assertPythonError("OverflowError", eval("2**31")::getIntValue);
    assertPythonError("OverflowError", eval("-2**31 - 1")::getIntValue);
    assertPythonError("OverflowError", () -> inJava("2**15", Short.class));
    assertPythonError("OverflowError", eval("2**63")::getObjectValue);
  }

  @Test
  @Differs(value = "lossless-text", onJpy = OnJpy.CHILD)
  void textCrossesUnchanged() {
    String text = "\ufeffa\0\ud83d\ude00\ud800";
    main().setAttribute("text", text);
    assertPython("text == '\\ufeffa\\0\\U0001f600\\ud800'");
    assertEquals(text, eval("text").getStringValue());
    assertEquals(text, eval("text").str());
  }

  @Test
  @Differs(value = "lossless-text", onJpy = OnJpy.CHILD)
  void codeNamesReprAndMessagesKeepTheirText() {
    String face = "\ud83d\ude00";
    assertEquals(0x1f600, number("ord('" + face + "')"));
    assertEquals("'" + face + "'", repr("chr(0x1f600)"));
    main().setAttribute(face + "\0", 1);
    assertPython("globals()[chr(0x1f600) + chr(0)] == 1");
    assertPythonError(
        "ValueError: " + face + "\0.", () -> exec("raise ValueError(chr(0x1f600) + chr(0) + '.')"));
  }

  @Test
  void integersOnBothSidesOfEachLimitAreExact() {
    for (int bits : new int[] {8, 16, 32, 64}) {
      long highest = -1L >>> (65 - bits);
      for (long value : new long[] {highest, highest + 1, -highest - 1, -highest - 2}) {
        PyObject handle = eval(Long.toString(value));
        assertEquals(value, handle.getLongValue());
        assertEquals(value, ((Number) handle.getObjectValue()).longValue());
        assertEquals(Long.toString(value), PyModule.getBuiltins().call("str", value).str());
        if (value == (int) value) {
          assertEquals(value, handle.getIntValue());
        }
      }
    }
  }

  @Test
  void aPrimitiveTargetIsNamedAsSuch() {
    for (Class<?> target : List.of(int.class, long.class, double.class, short.class)) {
      assertPythonError(
          "cannot convert a Python 'str' to a Java '" + target + "'", () -> inJava("'1'", target));
    }
  }
}
