package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The table of conversions, as Java code uses it. */
class ValuesTest {
  record Order(BigDecimal price, Optional<LocalDate> day) {}

  interface Types {
    Map<String, List<Order>> orders();

    List<PyObject> handles();
  }

  ValuesTest() {}

  @BeforeEach
  void startPython() {
    PyLib.startPython();
  }

  private static Object convert(PyObject object, String method) throws NoSuchMethodException {
    Target target = Target.of(Types.class.getMethod(method).getGenericReturnType(), Types.class);
    return Values.toJava(object, target, method);
  }

  private static Object convert(String code, String method) throws NoSuchMethodException {
    try (PyObject object = PyObject.executeCode(code, PyInputMode.EXPRESSION)) {
      return convert(object, method);
    }
  }

  @Test
  void aValueGoesThereAndBack() throws NoSuchMethodException {
    Order order = new Order(new BigDecimal("1.10"), Optional.of(LocalDate.of(2020, 1, 2)));
    try (PyObject there = Values.toPython(Map.of("a", List.of(order)), "orders")) {
      assertEquals(
          "{'a': [Order(price=Decimal('1.10'), day=datetime.date(2020, 1, 2))]}", there.repr());
      assertEquals(Map.of("a", List.of(order)), convert(there, "orders"));
    }
  }

  @Test
  void aRefusalNamesItsPath() {
    assertEquals(
        "orders['a'][0].price: cannot convert a Python 'str' to a Java 'java.math.BigDecimal'",
        assertThrows(Refusal.class, () -> convert("{'a': [{'price': 'x'}]}", "orders"))
            .getMessage());
    String ring = "(lambda a: a.append(a) or {'a': a})([])";
    assertEquals(
        "orders['a'][0]: the container holds itself",
        assertThrows(Refusal.class, () -> convert(ring, "orders")).getMessage());
  }

  @Test
  void aHandleStaysAHandle() throws NoSuchMethodException {
    try (PyObject item = (PyObject) ((List<?>) convert("[[1]]", "handles")).get(0)) {
      assertTrue(item.isList());
    }
  }
}
