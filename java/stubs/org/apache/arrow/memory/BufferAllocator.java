package org.apache.arrow.memory;

/** Declares what gojpy uses of this Arrow type, so that the jar builds without Arrow. */
public interface BufferAllocator {}
