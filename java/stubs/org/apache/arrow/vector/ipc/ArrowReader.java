package org.apache.arrow.vector.ipc;

/** Declares what gojpy uses of this Arrow type, so that the jar builds without Arrow. */
public abstract class ArrowReader {}
