package org.jpy;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jpy.Differs.OnJpy;
import org.junit.jupiter.api.Test;

/** Values, attributes and calls through a handle. */
class PyObjectTest extends Conformance {
  @Test
  void nullNamesCodeAndModesAreRefused() {
    PyObject one = eval("1");
    assertThrows(NullPointerException.class, () -> PyObject.executeCode(null, PyInputMode.SCRIPT));
    assertThrows(NullPointerException.class, () -> PyObject.executeCode("1", null));
    assertThrows(
        NullPointerException.class, () -> PyObject.executeScript(null, PyInputMode.SCRIPT));
    assertThrows(NullPointerException.class, () -> one.getAttribute(null));
    assertThrows(NullPointerException.class, () -> one.getAttribute(null, Object.class));
    assertThrows(NullPointerException.class, () -> one.setAttribute(null, 1));
    assertThrows(NullPointerException.class, () -> one.delAttribute(null));
    assertThrows(NullPointerException.class, () -> one.hasAttribute(null));
    assertThrows(NullPointerException.class, () -> one.getObjectArrayValue(null));
    assertThrows(NullPointerException.class, () -> one.call(null));
    assertThrows(NullPointerException.class, () -> one.callMethod(null));
    assertThrows(NullPointerException.class, () -> PyModule.importModule(null));
  }

  @Test
  void pointerIsPythonsId() {
    exec("x = object()");
    assertEquals(eval("id(x)").getLongValue(), eval("x").getPointer());
  }

  @Test
  void typedGettersReturnTheValue() {
    assertEquals(Integer.MIN_VALUE, eval("-2**31").getIntValue());
    assertEquals(1, eval("True").getIntValue());
    assertEquals(Long.MAX_VALUE, eval("2**63 - 1").getLongValue());
    assertEquals(1.5, eval("1.5").getDoubleValue());
    assertEquals(5.0, eval("5").getDoubleValue());
    assertEquals("é€", eval("'\\xe9\\u20ac'").getStringValue());
    assertNull(eval("None").getStringValue());
  }

  @Test
  void typedGettersRefuseOtherTypes() {
    for (String value : List.of("None", "'1'", "[]", "1.5")) {
      assertPythonError("TypeError", eval(value)::getIntValue);
      assertPythonError("TypeError", eval(value)::getLongValue);
    }
    assertPythonError("TypeError", eval("'1'")::getDoubleValue);
    assertPythonError("TypeError", eval("1")::getStringValue);
    assertPythonError("OverflowError", eval("2**63")::getLongValue);
  }

  @Test
  @Differs("exact-numbers")
  void otherLibrariesBooleansAndLargeIntsAreNotMisread() {
    assertTrue(eval("__import__('ctypes').c_bool(True)").getBooleanValue());
    assertFalse(eval("__import__('ctypes').c_bool(False)").getBooleanValue());
    assertEquals(0x1p70, eval("2**70").getDoubleValue());
    assertPythonError("ValueError", () -> eval("2**53 + 1").getDoubleValue());
    assertPythonError(
        "ValueError", () -> eval("__import__('fractions').Fraction(1, 3)").getDoubleValue());
  }

  @Test
  void onlyTrueIsTrue() {
    assertTrue(eval("True").getBooleanValue());
    for (String value : List.of("False", "1", "'x'", "None")) {
      assertFalse(eval(value).getBooleanValue(), value);
    }
  }

  @Test
  void objectArraysComeFromSequencesWrappersAndNone() {
    assertNull(eval("None").getObjectArrayValue(Object.class));
    assertArrayEquals(
        new Object[] {(byte) 1, "a", null, 1.5},
        eval("1, 'a', None, 1.5").getObjectArrayValue(Object.class));
    String[] strings = eval("['a', None]").getObjectArrayValue(String.class);
    assertArrayEquals(new String[] {"a", null}, strings);
    main().setAttribute("array", strings);
    assertSame(strings, eval("array").getObjectArrayValue(String.class));
    assertThrows(RuntimeException.class, () -> eval("5").getObjectArrayValue(Object.class));
  }

  @Test
  @Differs("array-item-type")
  void objectArrayItemsAreConvertedToTheItemType() {
    assertArrayEquals(new Integer[] {1, 2}, eval("[1, 2]").getObjectArrayValue(Integer.class));
    assertTrue(eval("[[]]").getObjectArrayValue(PyObject.class)[0].isList());
  }

  @Test
  void typeIsThePythonType() {
    assertEquals(eval("float"), eval("1.5").getType());
  }

  @Test
  void kindsIncludeSubclasses() {
    Map<String, Predicate<PyObject>> kinds =
        Map.ofEntries(
            Map.entry("bool", PyObject::isBoolean),
            Map.entry("callable", PyObject::isCallable),
            Map.entry("convertible", PyObject::isConvertible),
            Map.entry("dict", PyObject::isDict),
            Map.entry("float", PyObject::isFloat),
            Map.entry("function", PyObject::isFunction),
            Map.entry("int", PyObject::isInt),
            Map.entry("list", PyObject::isList),
            Map.entry("long", PyObject::isLong),
            Map.entry("module", PyObject::isModule),
            Map.entry("none", PyObject::isNone),
            Map.entry("str", PyObject::isString),
            Map.entry("tuple", PyObject::isTuple));
    exec("import jpy, sys\ndef sub(base, *args): return type('Sub', (base,), {})(*args)");
    """
    None: convertible none
    True: bool convertible int long
    sub(int): convertible int long
    sub(float): convertible float
    sub(str): convertible str
    sub(dict): dict
    sub(list): list
    sub(tuple): tuple
    sub(type(sys), 'm'): module
    sub: callable function
    len: callable
    jpy.get_type('java.lang.Object')(): convertible
    """
        .lines()
        .forEach(
            line -> {
              String[] row = line.split(": ");
              PyObject value = eval(row[0]);
              assertEquals(
                  List.of(row[1].split(" ")),
                  kinds.keySet().stream()
                      .filter(kind -> kinds.get(kind).test(value))
                      .sorted()
                      .toList(),
                  row[0]);
            });
  }

  @Test
  void viewsNeedTheRightType() {
    assertThrows(ClassCastException.class, eval("()")::asList);
    assertThrows(ClassCastException.class, eval("[]")::asDict);
  }

  @Test
  void attributesAreSetReadAndDeleted() {
    PyObject bag = eval("type('Bag', (), {})()");
    assertFalse(bag.hasAttribute("a"));
    bag.setAttribute("a", 300);
    assertTrue(bag.hasAttribute("a"));
    assertEquals(300, bag.getAttribute("a").getIntValue());
    assertEquals(300L, bag.getAttribute("a", Long.class));
    assertEquals((short) 300, bag.<Object>getAttribute("a", null));
    bag.delAttribute("a");
    assertPythonError("AttributeError", () -> bag.getAttribute("a"));
    assertPythonError("AttributeError", () -> bag.getAttribute("a", Object.class));
    assertPythonError("AttributeError", () -> bag.delAttribute("a"));
  }

  @Test
  @Differs(value = "null-is-none", onJpy = OnJpy.CHILD)
  void nullAttributeIsNone() {
    main().setAttribute("x", null);
    assertPython("x is None");
  }

  @Test
  void callAndCallMethodAreAlike() {
    PyObject text = eval("'a,b'");
    assertEquals("['a', 'b']", text.call("split", ",").repr());
    assertEquals("['a', 'b']", text.callMethod("split", ",").repr());
    assertTrue(eval("[]").call("append", (Object) null).isNone());
    assertPythonError("AttributeError", () -> text.call("missing"));
  }

  @Test
  void typedCallsConvertArgumentsAndResult() {
    exec("def add(*numbers): return sum(numbers)");
    assertEquals(0L, main().call(Long.class, "add", new Class<?>[0], new Object[0]));
    assertEquals(1, main().call(int.class, "add", int.class, 1));
    assertEquals(3.5, main().call(Double.class, "add", Integer.class, 1, double.class, 2.5));
    assertEquals(
        "6",
        main()
            .call(PyObject.class, "add", int.class, 1, long.class, 2L, short.class, (short) 3)
            .repr());
  }

  @Test
  void typedCallsCheckTheirArguments() {
    PyObject builtins = PyModule.getBuiltins();
    Class<?>[] types = {long.class};
    assertThrows(
        NullPointerException.class,
        () -> builtins.call((Class<?>) null, "abs", types, new Object[] {1L}));
    assertThrows(
        NullPointerException.class,
        () -> builtins.call(Long.class, "abs", (Class<?>[]) null, new Object[] {1L}));
    assertThrows(NullPointerException.class, () -> builtins.call(Long.class, "abs", types, null));
    assertThrows(
        NullPointerException.class,
        () -> builtins.call(Long.class, "abs", types, new Object[] {null}));
    assertThrows(
        NullPointerException.class,
        () -> builtins.call(Long.class, "abs", new Class<?>[] {null}, new Object[] {1L}));
    assertThrows(
        IllegalArgumentException.class,
        () -> builtins.call(Long.class, "abs", types, new Object[0]));
    assertThrows(
        IllegalArgumentException.class,
        () -> builtins.call(Long.class, "abs", types, new Object[] {1}));
  }

  @Test
  @Differs(value = "errors-are-thrown", onJpy = OnJpy.CHILD)
  void callingANonCallableThrows() {
    assertPythonError("TypeError", () -> eval("1").call("real"));
  }

  @Test
  @Differs(value = "errors-are-thrown", onJpy = OnJpy.CHILD)
  void failingReprThrows() {
    assertPythonError(
        "ZeroDivisionError", eval("type('Bad', (), {'__repr__': lambda self: 1 / 0})()")::repr);
  }

  @Test
  void textHashAndEqArePythons() {
    PyObject text = eval("'a'");
    assertEquals(List.of("a", "a", "'a'"), List.of(text.str(), text.toString(), text.repr()));
    assertEquals(eval("hash('a')").getLongValue(), text.hash());
    assertPythonError("unhashable", eval("[]")::hash);
    assertTrue(text.eq("a"));
    assertTrue(eval("1.0").eq(eval("1")));
    assertFalse(text.eq(null));
    assertTrue(eval("None").eq(null));
  }

  @Test
  void eqHasNoIdentityShortcut() {
    PyObject nan = eval("float('nan')");
    assertFalse(nan.eq(nan));
  }

  @Test
  void equalsAndHashCodeFollowThePointer() {
    exec("x = []");
    PyObject x = eval("x");
    assertEquals(x, eval("x"));
    assertNotEquals(x, eval("[]"));
    assertNotEquals(eval("'a'"), "a");
    assertEquals(Long.hashCode(x.getPointer()), x.hashCode());
  }

  @Test
  void anAttributeWhoseGetterFailsIsAbsent() {
    assertFalse(eval("type('Bad', (), {'a': property(lambda self: 1 / 0)})()").hasAttribute("a"));
  }

  @Test
  void aNumberIsWidenedToItsDeclaredType() {
    main().setAttribute("whole", 1, long.class);
    main().setAttribute("real", 1, double.class);
    assertEquals("(1, 1.0)", repr("whole, real"));
  }

  @Test
  @Differs(value = "errors-are-thrown", onJpy = OnJpy.CHILD)
  void aValueThatIsNotOfItsDeclaredTypeIsRefused() {
    assertThrows(IllegalArgumentException.class, () -> main().setAttribute("x", 1, String.class));
  }
}
