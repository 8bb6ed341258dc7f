package typed;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.gojpy.TypeOf;
import org.junit.jupiter.api.Test;

/** Results that services commonly give. The classes are stand-ins for those of the libraries. */
class ModelsTest extends Base {
  record Item(String sku, double unitPrice) {}

  @Test
  void modelsOfPydanticAndAttrsConvertAsDataclassesDo() {
    python.exec(
        """
        import sys, types
        class BaseModel:
            __module__ = 'pydantic.main'
            def __init__(self, **fields): vars(self).update(fields)
            def __iter__(self): yield from vars(self).items()
        class Model(BaseModel):
            def __iter__(self): yield 'its own'
        class Attrs:
            __attrs_attrs__ = [types.SimpleNamespace(name=n) for n in ('sku', 'unit_price')]
            sku, unit_price = 'b', 2.5
        sys.modules['pydantic.main'] = types.SimpleNamespace(BaseModel=BaseModel)
        """);
    try {
      assertEquals(
          List.of(new Item("a", 1.5), new Item("b", 2.5)),
          python.eval("[Model(sku='a', unit_price=1.5), Attrs()]", new TypeOf<List<Item>>() {}));
      List<?> maps = python.eval("[Model(a='x')] * 99 + [Model(a='x', extra='y')]", List.class);
      assertEquals(Map.of("a", "x", "extra", "y"), maps.get(99));
    } finally {
      python.exec("del sys.modules['pydantic.main']");
    }
  }

  @Test
  void aCoroutineIsNotTrue() {
    BooleanSupplier allowed =
        implement(
            BooleanSupplier.class,
            "async def no(): return False\nwork = no()\ndef getAsBoolean(): return work");
    fails(RuntimeException.class, "declare a CompletableFuture", allowed::getAsBoolean);
    python.exec("work.close()");
  }
}
