package org.gojpy.bench;

// DEPS com.alibaba:pemja:0.6.0

import pemja.core.PythonInterpreter;
import pemja.core.PythonInterpreterConfig;

/** PemJa's link. Invoking a global is faster than invoking a method of the module. */
public final class PemJaLink implements Link {
  private final PythonInterpreter python =
      new PythonInterpreter(PythonInterpreterConfig.newBuilder().setPythonExec("python3").build());

  /** Opens an interpreter for this thread. */
  public PemJaLink() {
    python.exec("from callee import add, echo, nothing");
  }

  @Override
  public long add(long a, long b) {
    return (Long) python.invoke("add", a, b);
  }

  @Override
  public String echo(String text) {
    return (String) python.invoke("echo", text);
  }

  @Override
  public void nothing() {
    python.invoke("nothing");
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
