package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.StringReader;
import java.util.List;
import java.util.Map;
import javax.script.Invocable;
import javax.script.ScriptContext;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineFactory;
import javax.script.ScriptEngineManager;
import javax.script.ScriptException;
import org.jpy.jsr223.ScriptEngineFactoryImpl;
import org.junit.jupiter.api.Test;

/** The javax.script engine. */
class ScriptEngineTest extends Conformance {
  public interface Greeter {
    String greet(String name);
  }

  private final ScriptEngineFactory factory = new ScriptEngineFactoryImpl();

  @Test
  void theFactoryDescribesItself() {
    assertEquals(
        List.of("jpy Python Engine", "0.1-alpha", "python", "3.x"),
        List.of(
            factory.getEngineName(),
            factory.getEngineVersion(),
            factory.getLanguageName(),
            factory.getLanguageVersion()));
    assertEquals(List.of("cpython", "python"), factory.getNames());
    assertEquals(List.of("py", "pyc"), factory.getExtensions());
    assertEquals(
        List.of("text/python", "application/python", "text/x-python", "application/x-python"),
        factory.getMimeTypes());
    Map.of(
            ScriptEngine.ENGINE,
            "jpy Python Engine",
            ScriptEngine.ENGINE_VERSION,
            "0.1-alpha",
            ScriptEngine.NAME,
            "cpython",
            ScriptEngine.LANGUAGE,
            "python",
            ScriptEngine.LANGUAGE_VERSION,
            "3.x")
        .forEach((key, value) -> assertEquals(value, factory.getParameter(key)));
    assertNull(factory.getParameter("THREADING"));
  }

  @Test
  void theFactoryWritesPython() {
    assertEquals("o.m(a, b)", factory.getMethodCallSyntax("o", "m", "a", "b"));
    assertEquals("print(x)", factory.getOutputStatement("x"));
    assertEquals("a\nb", factory.getProgram("a", "b"));
  }

  @Test
  @Fresh("-Dorg.jpy.jsr223.ScriptEngineImpl.extraPaths=/one:/two")
  void theOneEngineStartsPythonWithItsPaths() {
    assertFalse(PyLib.isPythonRunning());
    ScriptEngine engine = factory.getScriptEngine();
    assertTrue(PyLib.isPythonRunning());
    assertEquals(
        "['/one', '/two']", repr("[p for p in __import__('sys').path if p in ('/one', '/two')]"));
    assertSame(engine, factory.getScriptEngine());
    assertSame(factory, engine.getFactory());
  }

  @Test
  void scopesAreGlobalsAndLocals() throws ScriptException {
    ScriptEngine engine = factory.getScriptEngine();
    engine.setBindings(engine.createBindings(), ScriptContext.GLOBAL_SCOPE);
    engine.getBindings(ScriptContext.GLOBAL_SCOPE).put("a", "global");
    engine.put("b", "local");
    Object result = engine.eval(new StringReader("c = globals()['a'] + locals()['b']"));
    assertTrue(assertInstanceOf(PyObject.class, result).isNone());
    assertEquals("globallocal", engine.get("c"));
    assertPythonError("ZeroDivisionError", () -> engine.eval("1 / 0"));
  }

  @Test
  void functionsOfMainAndMethodsAreInvoked() throws Exception {
    Invocable engine = (Invocable) factory.getScriptEngine();
    exec("def greet(name): return 'hello ' + name");
    assertEquals("hello you", engine.invokeFunction("greet", "you").toString());
    assertEquals("hello you", engine.invokeMethod(main(), "greet", "you").toString());
    assertEquals("hello you", engine.getInterface(Greeter.class).greet("you"));
    assertEquals("hello you", engine.getInterface(main(), Greeter.class).greet("you"));
    assertPythonError("AttributeError", () -> engine.invokeFunction("missing"));
  }

  @Test
  void receiversMustBeHandlesAndTypesInterfaces() {
    Invocable engine = (Invocable) factory.getScriptEngine();
    assertThrows(IllegalArgumentException.class, () -> engine.invokeMethod("text", "upper"));
    assertThrows(IllegalArgumentException.class, () -> engine.getInterface("text", Greeter.class));
    assertThrows(IllegalArgumentException.class, () -> engine.getInterface(String.class));
    assertThrows(IllegalArgumentException.class, () -> engine.getInterface(main(), String.class));
  }

  @Test
  @Differs("script-engine")
  void whatEvalDefinedIsFoundFirst() throws Exception {
    ScriptEngine engine = factory.getScriptEngine();
    exec("def greet(name): return 'from main'");
    engine.eval("def greet(name): return 'from eval'");
    assertEquals("from eval", ((Invocable) engine).invokeFunction("greet", "you").toString());
    assertEquals("from eval", ((Invocable) engine).getInterface(Greeter.class).greet("you"));
  }

  @Test
  @Differs("script-engine")
  void theManagerFindsTheEngine() throws ScriptException {
    ScriptEngine engine = new ScriptEngineManager().getEngineByName("python");
    assertNotNull(engine);
    engine.eval("x = 'set'");
    assertEquals("set", engine.get("x"));
  }

  @Test
  @Differs("script-engine")
  void functionsSeeTheScriptsImportsAndTheEnginesPresentValues() throws Exception {
    ScriptEngine engine = new ScriptEngineManager().getEngineByName("python");
    engine.put("untouched", 1L);
    engine.eval("import math\nn = 0\ndef f():\n  global n\n  n += 1\n  return math.floor(x)\n");
    engine.put("x", 2.5);
    assertEquals("2", engine.eval("f()").toString());
    engine.put("x", 3.5);
    assertEquals("3", ((Invocable) engine).invokeFunction("f").toString());
    assertEquals(List.of((byte) 2, 1L), List.of(engine.get("n"), engine.get("untouched")));
    engine.eval("del x");
    assertNull(engine.get("x"));
    assertPythonError("NameError", () -> engine.eval("f", engine.createBindings()));
  }

  @Test
  @Differs("script-engine")
  void aClosingExpressionIsTheResult() throws ScriptException {
    assertEquals(3, ((PyObject) factory.getScriptEngine().eval("a = 1\na + 2")).getIntValue());
  }

  @Test
  void withoutAGlobalScopeScriptsSeeMain() throws ScriptException {
    ScriptEngine engine = factory.getScriptEngine();
    exec("given = 'from main'");
    engine.eval("seen = given\nglobal changed");
    engine.eval("global given\ngiven = 'from the script'");
    assertEquals("from main", engine.get("seen"));
    assertEquals("'from the script'", repr("given"));
  }
}
