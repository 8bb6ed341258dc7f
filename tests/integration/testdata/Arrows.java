// DEPS org.apache.arrow:arrow-c-data:19.0.0
// DEPS org.apache.arrow:arrow-memory-unsafe:19.0.0
// DEPS org.checkerframework:checker-qual:3.37.0

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowReader;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.ipc.ArrowStreamWriter;
import org.gojpy.Bridge;
import org.gojpy.arrow.Batches;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** Arrow's allocator counts what is held, and throws at a second release. */
public final class Arrows {
  private static final BufferAllocator MEMORY = new RootAllocator();
  private static PyModule python;

  private Arrows() {}

  /** Runs every check in a scope, after which nothing may be held. */
  @SuppressWarnings("try")
  public static void main(String[] args) throws Exception {
    PyLib.startPython();
    python = PyModule.importModule("arrows");
    List<Callable<?>> checks = new ArrayList<>();
    List.of("pyarrow", "polars").forEach(name -> checks.add(() -> sharesJavasMemory(name)));
    List.of("pyarrow", "polars", "pandas").forEach(name -> checks.add(() -> goesAndReturns(name)));
    checks.add(Arrows::sharesPythonsMemory);
    checks.add(Arrows::refuses);
    checks.add(Arrows::readsDictionariesAndFailures);
    for (Callable<?> check : checks) {
      try (var scope = Bridge.scope()) {
        check.call();
      }
      assert MEMORY.getAllocatedMemory() == 0 : checks.indexOf(check) + MEMORY.toVerboseString();
    }
    dropsOnManyThreads();
    MEMORY.close();
    System.out.println("all released");
  }

  private static VectorSchemaRoot batch() {
    BigIntVector numbers = new BigIntVector("n", MEMORY);
    VarCharVector texts = new VarCharVector("text", MEMORY);
    for (int row = 0; row < 3; row++) {
      numbers.setSafe(row, row + 1);
      texts.setSafe(row, ("é" + row).getBytes(StandardCharsets.UTF_8));
    }
    texts.setNull(1);
    VectorSchemaRoot batch = VectorSchemaRoot.of(numbers, texts);
    batch.setRowCount(3);
    return batch;
  }

  private static PyObject shared() {
    try (VectorSchemaRoot batch = batch()) {
      return Batches.toPython(MEMORY, batch);
    }
  }

  private static ArrowReader twoBatches() throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (VectorSchemaRoot batch = batch();
        ArrowStreamWriter writer = new ArrowStreamWriter(batch, null, bytes)) {
      writer.writeBatch();
      writer.writeBatch();
    }
    return new ArrowStreamReader(new ByteArrayInputStream(bytes.toByteArray()), MEMORY);
  }

  private static Void sharesJavasMemory(String library) {
    try (VectorSchemaRoot batch = batch();
        PyObject data = Batches.toPython(MEMORY, batch)) {
      python.call("keep", library, data);
      long address = python.call("kept_address").getLongValue();
      assert address == batch.getVector("n").getDataBufferAddress() : library;
    }
    assert MEMORY.getAllocatedMemory() > 0 : library;
    python.call("drop_on_another_thread");
    return null;
  }

  private static Void goesAndReturns(String library) throws IOException {
    PyObject result = python.call("doubled", library, Batches.toPython(MEMORY, twoBatches()));
    StringBuilder rows = new StringBuilder();
    try (ArrowReader reader = Batches.toReader(MEMORY, result)) {
      while (reader.loadNextBatch()) {
        rows.append(reader.getVectorSchemaRoot().contentToTSVString().replace("n\ttext\n", ""));
      }
    }
    assert rows.toString().equals("2\té0\n4\tnull\n6\té2\n".repeat(2)) : library + rows;
    return null;
  }

  private static Void sharesPythonsMemory() {
    for (int round = 0; round < 100; round++) {
      VectorSchemaRoot batch;
      try (PyObject made = python.call("over_python_memory")) {
        batch = Batches.toBatch(MEMORY, made);
        long address = python.call("address", made).getLongValue();
        assert address == batch.getVector("n").getDataBufferAddress();
      }
      assert batch.getVector("n").toString().equals("[1, 2, 3]");
      assert python.call("freed").getIntValue() == round;
      if (round % 10 == 0) {
        CompletableFuture.runAsync(batch::close).join();
      } else {
        python.call("close_from_python", batch);
      }
      assert python.call("freed").getIntValue() == round + 1;
    }
    return null;
  }

  private static void fails(String text, Callable<?> body) {
    try {
      body.call();
    } catch (Exception e) {
      assert e.getMessage().contains(text) : e;
      return;
    }
    throw new AssertionError("no failure with " + text);
  }

  private static Void refuses() throws IOException {
    shared(); // Nobody takes these two.
    Batches.toPython(MEMORY, twoBatches());
    Batches.toBatch(MEMORY, shared()).close();
    fails("use Batches.toBatch", () -> Batches.toReader(MEMORY, shared()));
    fails("use Batches.toReader", () -> Batches.toBatch(MEMORY, python.call("categories")));
    fails("no Arrow data", () -> Batches.toReader(MEMORY, python));
    fails("taken already", () -> python.call("take_twice", shared()));
    return null;
  }

  private static Void readsDictionariesAndFailures() throws IOException {
    try (ArrowReader reader = Batches.toReader(MEMORY, python.call("categories"))) {
      assert reader.loadNextBatch();
      assert reader.getVectorSchemaRoot().getVector("c").toString().equals("[1, 0, 1]");
      assert reader.getDictionaryVectors().get(0L).getVector().toString().equals("[a, b]");
    }
    try (ArrowReader reader = Batches.toReader(MEMORY, python.call("failing_stream"))) {
      assert reader.loadNextBatch();
      fails("no more", reader::loadNextBatch);
    }
    return null;
  }

  private static void dropsOnManyThreads() {
    IntStream.range(0, 2000).parallel().forEach(n -> shared());
    while (MEMORY.getAllocatedMemory() > 0) {
      System.gc();
      PyObject.cleanup();
    }
  }
}
