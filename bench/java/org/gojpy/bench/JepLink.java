package org.gojpy.bench;

// DEPS black.ninia:jep:4.3.1

import jep.Interpreter;
import jep.SharedInterpreter;
import jep.python.PyCallable;
import jep.python.PyObject;

/** Jep's link. A callable is faster than Interpreter.invoke, and also as a proxy than a module. */
public final class JepLink implements Link {
  private final Interpreter python = new SharedInterpreter();
  private final PyObject callee = importCallee();
  private final PyCallable add = callee.getAttr("add", PyCallable.class);
  private final PyCallable echo = callee.getAttr("echo", PyCallable.class);
  private final PyCallable nothing = callee.getAttr("nothing", PyCallable.class);
  private final PyCallable token = callee.getAttr("Token", PyCallable.class);

  private PyObject importCallee() {
    python.exec("import callee");
    return python.getValue("callee", PyObject.class);
  }

  @Override
  public long add(long a, long b) {
    return (Long) add.call(a, b);
  }

  @Override
  public String echo(String text) {
    return (String) echo.call(text);
  }

  @Override
  public void nothing() {
    nothing.call();
  }

  @Override
  public Adder proxy() {
    return add.as(Adder.class);
  }

  @Override
  public void dropToken() {
    token.callAs(PyObject.class);
  }

  /** Jep releases dead handles when it makes one. */
  @Override
  public void reclaim() {
    token.callAs(PyObject.class).close();
  }

  @Override
  public long tokens() {
    return (Long) python.invoke("callee.tokens");
  }

  @Override
  public void exec(String statements) {
    python.exec(statements);
  }

  @Override
  public void close() {
    python.close();
  }
}
