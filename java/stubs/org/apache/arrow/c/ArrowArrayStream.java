package org.apache.arrow.c;

/** Declares what gojpy uses of this Arrow type, so that the jar builds without Arrow. */
public class ArrowArrayStream {
  public static native ArrowArrayStream wrap(long address);
}
