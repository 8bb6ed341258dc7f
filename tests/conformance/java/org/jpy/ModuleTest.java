package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

/** PyModule, CreateModule and IdentityModule. */
class ModuleTest extends Conformance {
  public interface Answer {
    int answer();
  }

  public interface Widening {
    double identity(int value);
  }

  @Test
  void importGivesTheLeafOfADottedName() {
    PyModule module = PyModule.importModule("json.decoder");
    assertEquals("json.decoder", module.getName());
    assertEquals("json.decoder", module.getAttribute("__name__").str());
    assertPythonError("ModuleNotFoundError", () -> PyModule.importModule("no_such_module"));
  }

  @Test
  void mainAndBuiltinsHaveShorthands() {
    assertEquals("__main__", PyModule.getMain().getName());
    assertEquals(eval("__import__('builtins')"), PyModule.getBuiltins());
  }

  @Test
  void sysPathGrowsAtEitherEnd() {
    exec("import sys");
    assertEquals(eval("sys.path"), PyModule.extendSysPath("/first", true));
    PyModule.extendSysPath("/last", false);
    assertEquals("('/first', '/last')", repr("sys.path.pop(0), sys.path.pop()"));
  }

  @Test
  void aModuleIsProxied() {
    exec("def answer(): return 42");
    assertEquals(42, main().createProxy(Answer.class).answer());
  }

  @Test
  void createdModulesStayOutOfSysModules() {
    try (CreateModule maker = CreateModule.create()) {
      PyObject module = maker.call("made", "name = __name__");
      assertTrue(module.isModule());
      assertEquals("made", module.getAttribute("name").str());
      assertPython("'made' not in __import__('sys').modules");
      assertPythonError("ZeroDivisionError", () -> maker.call("bad", "1 / 0"));
    }
  }

  @Test
  void createdModulesAreProxiedAndOutliveTheirMaker() {
    CreateModule maker = CreateModule.create();
    Answer function = maker.callAsFunctionModule("a", "def answer(): return 1", Answer.class);
    Answer method = maker.callAsMethodModule("b", "def answer(): return 2", Answer.class);
    maker.close();
    assertEquals(List.of(1, 2), List.of(function.answer(), method.answer()));
    assertThrows(IllegalStateException.class, () -> maker.call("c", ""));
  }

  @Test
  void identityGivesAValuesPythonForm() {
    try (CreateModule maker = CreateModule.create()) {
      IdentityModule module = IdentityModule.create(maker);
      assertEquals("'text'", module.identity("text").repr());
      assertNull(module.identity(null));
      module.close();
      assertThrows(IllegalStateException.class, () -> module.identity(1));
      assertEquals(3.0, IdentityModule.create(maker, Widening.class).identity(3));
    }
    exec(IdentityModule.IDENTITY_CODE);
    assertPython("identity(identity) is identity");
  }
}
