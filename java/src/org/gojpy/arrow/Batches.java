package org.gojpy.arrow;

import java.util.function.Consumer;
import org.apache.arrow.c.ArrowArray;
import org.apache.arrow.c.ArrowArrayStream;
import org.apache.arrow.c.ArrowSchema;
import org.apache.arrow.c.Data;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.jpy.PyModule;
import org.jpy.PyObject;

/**
 * Passes Arrow data between Java and Python with no copy.
 *
 * <p>Each side frees its own objects as usual, on any thread. The memory goes when both have. Do
 * not change a vector while Python may read it. Close Python's batches before you stop Python.
 */
public final class Batches {
  private Batches() {}

  /**
   * Returns an object that {@code pyarrow.record_batch}, {@code polars.DataFrame} and the like
   * take, once. The caller may close the batch at once. A batch with dictionaries must go by a
   * reader.
   */
  public static PyObject toPython(BufferAllocator allocator, VectorSchemaRoot batch) {
    return export(
        "new_batch",
        made ->
            Data.exportVectorSchemaRoot(
                allocator,
                batch,
                null,
                ArrowArray.wrap(address(made, 1)),
                ArrowSchema.wrap(address(made, 0))));
  }

  /**
   * Returns an object that {@code pyarrow.table}, {@code polars.DataFrame} and the like take, once.
   * It takes the reader over, and closes it when Python is done.
   */
  public static PyObject toPython(BufferAllocator allocator, ArrowReader reader) {
    return export(
        "new_stream",
        made -> Data.exportArrayStream(allocator, reader, ArrowArrayStream.wrap(address(made, 0))));
  }

  /** Shares a {@code pyarrow.RecordBatch}, or any batch that has {@code __arrow_c_array__}. */
  public static VectorSchemaRoot toBatch(BufferAllocator allocator, PyObject batch) {
    try (PyObject taken = call("batch_of", batch)) {
      return Data.importVectorSchemaRoot(
          allocator, ArrowArray.wrap(address(taken, 1)), ArrowSchema.wrap(address(taken, 0)), null);
    }
  }

  /**
   * Reads a table of pyarrow, a data frame of pandas or Polars, or anything else that has {@code
   * __arrow_c_stream__}.
   */
  public static ArrowReader toReader(BufferAllocator allocator, PyObject table) {
    try (PyObject taken = call("stream_of", table)) {
      return Data.importArrayStream(allocator, ArrowArrayStream.wrap(address(taken, 0)));
    }
  }

  private static PyObject export(String maker, Consumer<PyObject> fill) {
    PyObject made = call(maker);
    try {
      fill.accept(made);
      return made;
    } catch (RuntimeException | Error e) {
      made.close();
      throw e;
    }
  }

  private static PyObject call(String function, Object... args) {
    try (PyModule module = PyModule.importModule("jpy._arrow")) {
      return module.call(function, args);
    }
  }

  private static long address(PyObject capsules, int index) {
    return capsules.call(Long.class, "_address", Integer.class, index);
  }
}
