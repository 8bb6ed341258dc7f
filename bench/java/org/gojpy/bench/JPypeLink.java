package org.gojpy.bench;

/** JPype's link. Python is the host, and Java reaches it only through a proxy. */
public final class JPypeLink implements Link {
  /** The functions of callee.py. */
  public interface Callee extends Adder {
    /** Returns the text. */
    String echo(String text);

    /** Does nothing. */
    void nothing();
  }

  private static Callee callee;

  /** Takes the proxy that Python has made. */
  public static void use(Callee proxy) {
    callee = proxy;
  }

  @Override
  public long add(long a, long b) {
    return callee.add(a, b);
  }

  @Override
  public String echo(String text) {
    return callee.echo(text);
  }

  @Override
  public void nothing() {
    callee.nothing();
  }

  @Override
  public Adder proxy() {
    return callee;
  }
}
