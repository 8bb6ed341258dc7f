import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.spark.SparkFiles;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.gojpy.Bridge;
import org.gojpy.arrow.Batches;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;
import scala.Tuple2;

/** Gives each line a signature that Python computes, inside the executors' own JVMs. */
public final class SparkJob {
  private static final int BATCH = 2000;

  private SparkJob() {}

  private interface Signer extends ToLongFunction<String> {
    @Override
    long applyAsLong(String line);
  }

  /** Starts Python once in each executor, when its first task needs it. */
  private static final class Python {
    static final PyModule WORDS;
    static final Signer SIGNATURE;
    static final BufferAllocator MEMORY = new RootAllocator();

    static {
      PyLib.startPython(SparkFiles.getRootDirectory());
      WORDS = PyModule.importModule("words");
      SIGNATURE = Bridge.function(Signer.class, WORDS.getAttribute("signature"));
    }
  }

  /** Makes one call for each row. */
  private static Dataset<Row> byRow(Dataset<Row> lines, UDF1<String, Long> sign) {
    return lines.withColumn(
        "signature", functions.udf(sign, DataTypes.LongType).apply(lines.col("line")));
  }

  /** Leaves both Python objects of the row to the cleanup strategy, as a program for jpy might. */
  private static long dropping(String line) {
    return Python.WORDS.call("summarise", line).getAttribute("signature").getLongValue();
  }

  /** Makes one call for many rows, which cross as an Arrow batch. */
  private static Dataset<Row> byBatch(Dataset<Row> lines) {
    MapPartitionsFunction<Tuple2<Long, byte[]>, Tuple2<Long, Long>> sign =
        rows ->
            Stream.generate(() -> take(rows))
                .takeWhile(batch -> !batch.isEmpty())
                .map(SparkJob::signed)
                .flatMap(Function.identity())
                .iterator();
    return lines
        .selectExpr("id", "cast(line AS binary)")
        .as(Encoders.tuple(Encoders.LONG(), Encoders.BINARY()))
        .mapPartitions(sign, Encoders.tuple(Encoders.LONG(), Encoders.LONG()))
        .toDF("id", "signature");
  }

  private static <T> List<T> take(Iterator<T> rows) {
    List<T> batch = new ArrayList<>(BATCH);
    while (batch.size() < BATCH && rows.hasNext()) {
      batch.add(rows.next());
    }
    return batch;
  }

  private static Stream<Tuple2<Long, Long>> signed(List<Tuple2<Long, byte[]>> rows) {
    VarCharVector lines = new VarCharVector("line", Python.MEMORY);
    try (VectorSchemaRoot batch = VectorSchemaRoot.of(lines)) {
      IntStream.range(0, rows.size()).forEach(row -> lines.setSafe(row, rows.get(row)._2()));
      batch.setRowCount(rows.size());
      try (PyObject shared = Batches.toPython(Python.MEMORY, batch);
          PyObject answer = Python.WORDS.call("signatures", shared);
          VectorSchemaRoot result = Batches.toBatch(Python.MEMORY, answer)) {
        BigIntVector signatures = (BigIntVector) result.getVector("signature");
        return IntStream.range(0, rows.size())
            .mapToObj(row -> new Tuple2<>(rows.get(row)._1(), signatures.get(row)))
            .toList()
            .stream();
      }
    }
  }

  /**
   * Takes the way to call, the query of lines, the answer's expression and the number of rounds.
   */
  public static void main(String[] args) {
    SparkSession spark = SparkSession.builder().getOrCreate();
    for (int round = 0; round < Integer.parseInt(args[3]); round++) {
      long begin = System.nanoTime();
      Dataset<Row> lines = spark.sql(args[1]);
      Dataset<Row> signed =
          switch (args[0]) {
            case "function" -> byRow(lines, line -> Python.SIGNATURE.applyAsLong(line));
            case "dropping" -> byRow(lines, SparkJob::dropping);
            default -> byBatch(lines);
          };
      long answer = signed.selectExpr(args[2]).first().getLong(0);
      System.out.println("round " + answer + " " + (System.nanoTime() - begin) / 1e9);
    }
    spark.stop();
  }
}
