package org.gojpy.internal;

/** Marks the classes that are made for Python's classes. It is not for programs to use. */
public interface Derived {}
