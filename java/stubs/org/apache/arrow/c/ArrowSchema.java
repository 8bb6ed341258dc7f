package org.apache.arrow.c;

/** Declares what gojpy uses of this Arrow type, so that the jar builds without Arrow. */
public class ArrowSchema {
  public static native ArrowSchema wrap(long address);
}
