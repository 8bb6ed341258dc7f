package org.apache.arrow.c;

import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.ipc.ArrowReader;

/** Declares what gojpy uses of this Arrow type, so that the jar builds without Arrow. */
public final class Data {
  public static native void exportVectorSchemaRoot(
      BufferAllocator allocator,
      VectorSchemaRoot root,
      DictionaryProvider provider,
      ArrowArray array,
      ArrowSchema schema);

  public static native void exportArrayStream(
      BufferAllocator allocator, ArrowReader reader, ArrowArrayStream stream);

  public static native VectorSchemaRoot importVectorSchemaRoot(
      BufferAllocator allocator,
      ArrowArray array,
      ArrowSchema schema,
      CDataDictionaryProvider provider);

  public static native ArrowReader importArrayStream(
      BufferAllocator allocator, ArrowArrayStream stream);
}
