package org.gojpy.bench;

/** The interface that Python implements through a proxy. */
@FunctionalInterface
public interface Adder {
  /** Returns the sum. */
  long add(long a, long b);
}
