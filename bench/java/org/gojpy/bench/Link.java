package org.gojpy.bench;

/** One thread's way to the functions of callee.py, through a bridge's fastest ordinary API. */
public interface Link extends AutoCloseable {
  /** Opens a link for this thread. The first one starts Python. */
  static Link open() {
    try {
      return (Link) Class.forName(System.getenv("MEASURE_LINK")).getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Calls add. */
  long add(long a, long b);

  /** Calls echo. */
  String echo(String text);

  /** Calls echo without making a handle, which only some bridges do at all. */
  default String echoTyped(String text) {
    return echo(text);
  }

  /** Calls nothing. */
  void nothing();

  /** Returns a proxy for add. */
  default Adder proxy() {
    throw new UnsupportedOperationException();
  }

  /** Calls Token, and drops the handle without closing it. */
  default void dropToken() {
    throw new UnsupportedOperationException();
  }

  /** Asks the bridge to release the handles that Java's collector has found dead. */
  default void reclaim() {
    throw new UnsupportedOperationException();
  }

  /** Calls tokens. */
  default long tokens() {
    throw new UnsupportedOperationException();
  }

  /** Runs Python statements. */
  default void exec(String statements) {
    throw new UnsupportedOperationException();
  }

  @Override
  default void close() {}
}
