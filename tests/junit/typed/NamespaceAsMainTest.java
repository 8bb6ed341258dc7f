package typed;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.function.Supplier;
import org.gojpy.Bridge;
import org.gojpy.Namespace;
import org.jpy.PyInputMode;
import org.jpy.PyModule;
import org.jpy.PyObject;
import org.junit.jupiter.api.Test;

/** A namespace serves its code as a module would. */
class NamespaceAsMainTest extends Base {
  private static final String CODE =
      """
      from __future__ import annotations
      import dataclasses, pickle, typing
      from typing import ClassVar
      @dataclasses.dataclass
      class Node:
          made: ClassVar[int] = 0
          next: Node | None
      def twice(n): return 2 * n
      """;

  @Test
  void itsClassesAndFunctionsArePickledAsThoseOfAMainProgram() {
    python.exec(CODE);
    assertPython("Node(next=Node(next=None))", "pickle.loads(pickle.dumps(Node(Node(None))))");
    assertPython("True", "pickle.loads(b'c__main__\\ntwice\\n.') is twice");
    try (Namespace other = Bridge.namespace(text -> {}, text -> {})) {
      other.set("saved", python.eval("pickle.dumps(Node(None)).hex()", String.class));
      String load = "type(__import__('pickle').loads(bytes.fromhex(saved))) is Node";
      fails(RuntimeException.class, "'Node'", () -> other.exec(load));
      other.exec(CODE);
      assertEquals(true, other.eval(load, boolean.class));
    }
  }

  @Test
  void annotationsInQuotesAreFound() {
    python.exec(CODE);
    assertPython("['next']", "[field.name for field in dataclasses.fields(Node)]");
    assertPython("True", "typing.get_type_hints(Node)['next'] == Node | None");
  }

  @Test
  void otherCodeKeepsTheRealMain() {
    python.exec(CODE);
    assertFalse(PyModule.getMain().hasAttribute("twice"));
    Supplier<Boolean> seen =
        () ->
            PyObject.executeCode(
                    "'twice' in globals() or hasattr(__import__('__main__'), 'twice')",
                    PyInputMode.EXPRESSION)
                .getBooleanValue();
    python.set("seen", seen);
    assertPython("False", "seen.get()");
  }

  interface Colours {
    double[] rgb_to_yiq(double red, double green, double blue);
  }

  @Test
  void aLazyImportGivesTheThingItself() {
    assumeTrue(python.eval("__import__('sys').version_info >= (3, 15)", boolean.class));
    python.exec("lazy from string import digits\nlazy from colorsys import rgb_to_yiq");
    assertEquals("0123456789", python.get("digits", String.class));
    assertEquals(3, python.createProxy(Colours.class).rgb_to_yiq(0, 0, 0).length);
  }
}
