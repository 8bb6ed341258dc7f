package typed;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.gojpy.Bridge;
import org.gojpy.ByValue;
import org.gojpy.TypeOf;
import org.jpy.KeyError;
import org.jpy.PyModule;
import org.jpy.PyObject;
import org.junit.jupiter.api.Test;

/** Results get their declared types, and arguments Python's if they are marked. */
class DeclaredTypesTest extends Base {
  record Order(String item, BigDecimal price, Optional<LocalDate> dueDay) {}

  interface Shop {
    List<Order> orders();

    Order[] array();

    long[][] grid();

    Map<DayOfWeek, Set<Long>> days();

    Optional<Order> first();

    List<Long> numbers();

    List<PyObject> handles();

    Object anything();

    long count();
  }

  interface Kinds {
    String plain(List<Long> items);

    String one(@ByValue List<Long> copied, List<Long> kept);

    @ByValue
    String all(Optional<Order> order, Object number, Instant time, Object other);
  }

  interface Totals extends Supplier<List<Long>> {}

  interface Count extends Supplier<Long> {}

  @ByValue
  interface Reverse extends Function<List<Long>, List<Long>> {}

  private static final Order TEA = new Order("tea", new BigDecimal("1.10"), Optional.empty());

  @Test
  void noneForAPrimitiveNamesTheMethod() {
    Shop shop = implement(Shop.class, "def count(): pass");
    fails(NullPointerException.class, "count returned None, but Java needs a long", shop::count);
  }

  @Test
  void aRefusalNamesAContainersOwnType() {
    Shop shop =
        implement(
            Shop.class,
            """
            import collections
            def orders(): return collections.Counter()
            def numbers(): return [1, range(2)]
            """);
    refused("orders: cannot convert a Python 'Counter' to a Java 'java.util.List'", shop::orders);
    refused(
        "numbers[1]: cannot convert a Python 'range' to a Java 'java.lang.Long'", shop::numbers);
  }

  @Test
  void resultsGetTheirDeclaredTypes() {
    Shop shop =
        implement(
            Shop.class,
            """
            import collections, dataclasses, datetime, enum
            from decimal import Decimal
            @dataclasses.dataclass
            class Order:
                item: 'str'
                price: Decimal
                due_day: object = None
            Short = collections.namedtuple('Short', 'price item')
            Day = enum.IntEnum('Day', 'MONDAY')
            cost = Decimal('1.10')
            def orders(): return [Order('tea', cost), Short(cost, 'tea'), {'item': 'tea', 'price': cost}]
            array = orders
            def grid(): return (range(n) for n in (1, 2))
            def days(): return {Day.MONDAY: {1}, 'FRIDAY': []}
            def first(): return None
            def numbers(): return [1, 2**40]
            def handles(): return [orders, [1]]
            def anything(): return {'a': [1, datetime.date(2020, 1, 2)]}
            class Seven:
                def __index__(self): return 7
            count = Seven
            """);
    assertEquals(List.of(TEA, TEA, TEA), shop.orders());
    assertArrayEquals(new Order[] {TEA, TEA, TEA}, shop.array());
    assertArrayEquals(new long[][] {{0}, {0, 1}}, shop.grid());
    assertEquals(Map.of(DayOfWeek.MONDAY, Set.of(1L), DayOfWeek.FRIDAY, Set.of()), shop.days());
    assertEquals(Optional.empty(), shop.first());
    assertEquals(List.of(1L, 1L << 40), shop.numbers());
    assertTrue(shop.handles().get(1).isList());
    assertEquals(Map.of("a", List.of(1, LocalDate.of(2020, 1, 2))), shop.anything());
    assertEquals(7, shop.count());
  }

  @Test
  void whatWorkedByJpysRulesStillDoes() {
    List<Long> own = new ArrayList<>();
    PyObject holder = python.eval("type('Holder', (), {})()", PyObject.class);
    holder.setAttribute("own", own);
    python.set("holder", holder);
    Shop shop =
        implement(
            Shop.class,
            "numbers = lambda: holder.own\norders = lambda: None\nanything = lambda: 1");
    assertSame(own, shop.numbers());
    assertNull(shop.orders());
    assertEquals((byte) 1, shop.anything());
  }

  @Test
  void aMismatchNamesItsPathAndLeavesNoHandle() {
    Shop shop =
        implement(
            Shop.class,
            """
            def orders(): return [{'item': 'a', 'price': p} for p in (1, 2, 3, 'four')]
            def numbers(): return [2**63]
            def days(): return 'text'
            """);
    long open = Bridge.stats().get("made") - Bridge.stats().get("closed");
    refused(
        "orders[3].price: cannot convert a Python 'str' to a Java 'java.math.BigDecimal'",
        shop::orders);
    refused("numbers[0]: 9223372036854775808 does not fit a Java java.lang.Long", shop::numbers);
    refused("days: cannot convert a Python 'str' to a Java 'java.util.Map'", shop::days);
    assertEquals(open, Bridge.stats().get("made") - Bridge.stats().get("closed"));
  }

  @Test
  void argumentsAreCopiedOnlyIfMarked() {
    Kinds kinds =
        implement(
            Kinds.class,
            """
            def plain(*given): return ' '.join(type(each).__name__ for each in given)
            one = plain
            def all(*given): return repr(given[:3]) + type(given[3]).__name__
            """);
    assertEquals("List", kinds.plain(List.of(1L)));
    assertEquals("list List", kinds.one(List.of(1L), List.of(1L)));
    assertEquals(
        "(Order(item='tea', price=Decimal('1.10'), dueDay=None), 1, None)StringBuilder",
        kinds.all(Optional.of(TEA), 1, null, new StringBuilder()));
    fails(
        IllegalArgumentException.class,
        "truncatedTo(MICROS)",
        () -> kinds.all(null, null, Instant.ofEpochSecond(0, 1), null));
  }

  @Test
  void inheritedTypeArgumentsCountForProxiesAndFunctions() {
    assertEquals(List.of(1L), implement(Totals.class, "get = lambda: [1]").get());
    assertEquals(1L, implement(Count.class, "get = lambda: 1").get());
    Reverse proxy = implement(Reverse.class, "apply = lambda items: items[::-1] + [3]");
    assertEquals(List.of(2L, 1L, 3L), proxy.apply(List.of(1L, 2L)));
    Reverse function = Bridge.function(Reverse.class, python.get("apply", PyObject.class));
    assertEquals(List.of(2L, 1L, 3L), function.apply(List.of(1L, 2L)));
    assertEquals(1L, Bridge.function(Count.class, python.get("get", PyObject.class)).get());
  }

  @Test
  void anyHandleConvertsAndStaysOpen() {
    PyObject list = Bridge.toPython(List.of(TEA));
    assertEquals(List.of(TEA), Bridge.toJava(list, new TypeOf<List<Order>>() {}));
    Bridge.toJava(list, PyObject.class).close();
    assertArrayEquals(new Order[] {TEA}, Bridge.toJava(list, Order[].class));
    refused(
        "value: cannot convert a Python 'NoneType' to a Java 'int'",
        () -> python.eval("None", int.class));
    fails(KeyError.class, "nothing", () -> python.get("nothing", Object.class));
  }

  @Test
  void aMissingModuleSaysWhereItWasSought() {
    String executable = python.eval("__import__('sys').executable", String.class);
    for (Runnable seek :
        List.<Runnable>of(
            () -> PyModule.importModule("no_such_module"),
            () -> python.exec("try: import no_such_module\nexcept ImportError: raise OSError"))) {
      String message = fails(RuntimeException.class, " at " + executable, seek::run).getMessage();
      assertTrue(message.startsWith("Error in Python interpreter:\n"), message);
      assertTrue(message.contains("-Dgojpy.python="), message);
    }
  }
}
