package org.jpy.jsr223;

import java.util.List;
import javax.script.ScriptEngine;
import javax.script.ScriptEngineFactory;

/** Describes the Python script engine and hands out its one instance. */
public class ScriptEngineFactoryImpl implements ScriptEngineFactory {
  private ScriptEngineImpl engine;

  /** Creates the factory. Python is not started until an engine is asked for. */
  public ScriptEngineFactoryImpl() {}

  @Override
  public String getEngineName() {
    return "jpy Python Engine";
  }

  @Override
  public String getEngineVersion() {
    return "0.1-alpha";
  }

  @Override
  public List<String> getExtensions() {
    return List.of("py", "pyc");
  }

  @Override
  public List<String> getMimeTypes() {
    return List.of("text/python", "application/python", "text/x-python", "application/x-python");
  }

  @Override
  public List<String> getNames() {
    return List.of("cpython", "python");
  }

  @Override
  public String getLanguageName() {
    return "python";
  }

  @Override
  public String getLanguageVersion() {
    return "3.x";
  }

  @Override
  public Object getParameter(String key) {
    return switch (key) {
      case ScriptEngine.ENGINE -> getEngineName();
      case ScriptEngine.ENGINE_VERSION -> getEngineVersion();
      case ScriptEngine.NAME -> getNames().get(0);
      case ScriptEngine.LANGUAGE -> getLanguageName();
      case ScriptEngine.LANGUAGE_VERSION -> getLanguageVersion();
      default -> null;
    };
  }

  @Override
  public String getMethodCallSyntax(String object, String method, String... args) {
    return object + "." + method + "(" + String.join(", ", args) + ")";
  }

  /** Returns a {@code print} call. As in jpy, {@code expression} is Python source, not text. */
  @Override
  public String getOutputStatement(String expression) {
    return "print(" + expression + ")";
  }

  @Override
  public String getProgram(String... statements) {
    return String.join("\n", statements);
  }

  /** Starts Python if it is down, and returns this factory's engine. */
  @Override
  public ScriptEngine getScriptEngine() {
    // Starting takes the GIL, so it must not happen inside the monitor.
    ScriptEngineImpl.startPython();
    synchronized (this) {
      if (engine == null) {
        engine = new ScriptEngineImpl(this);
      }
      return engine;
    }
  }
}
