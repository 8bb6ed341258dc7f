import org.apache.spark.SparkFiles;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.jpy.PyLib;
import org.jpy.PyModule;
import org.jpy.PyObject;

/** Runs a query whose function {@code signature} is Python, inside the executors' own JVMs. */
public final class SparkJob {
  private SparkJob() {}

  /** Starts Python once in each executor, when its first task needs it. */
  private static final class Python {
    static final boolean CLOSE = Boolean.getBoolean("close");
    static final PyModule WORDS;

    static {
      PyLib.startPython(SparkFiles.getRootDirectory());
      WORDS = PyModule.importModule("words");
    }
  }

  private static long closing(String line) {
    try (PyObject summary = Python.WORDS.call("summarise", line)) {
      return summary.getAttribute("signature", Long.class);
    }
  }

  /** Leaves both Python objects of the row to the cleanup strategy. */
  private static long dropping(String line) {
    return Python.WORDS.call("summarise", line).getAttribute("signature").getLongValue();
  }

  /** Takes the query and the number of rounds, and prints each round's answer. */
  public static void main(String[] args) {
    UDF1<String, Long> signature = line -> Python.CLOSE ? closing(line) : dropping(line);

    SparkSession spark = SparkSession.builder().getOrCreate();
    spark.udf().register("signature", signature, DataTypes.LongType);
    for (int round = 0; round < Integer.parseInt(args[1]); round++) {
      long begin = System.nanoTime();
      long answer = spark.sql(args[0]).first().getLong(0);
      System.out.println("round " + answer + " " + (System.nanoTime() - begin) / 1e9);
    }
    spark.stop();
  }
}
