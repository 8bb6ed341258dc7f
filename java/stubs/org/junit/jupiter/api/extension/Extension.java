package org.junit.jupiter.api.extension;

/** Declares what gojpy uses of this JUnit type, so that the jar builds without JUnit. */
public interface Extension {}
