package org.apache.arrow.vector.dictionary;

/** Declares what gojpy uses of this Arrow type, so that the jar builds without Arrow. */
public interface DictionaryProvider {}
