import org.apache.spark.SparkFiles;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.jpy.PyLib;
import org.jpy.PyModule;

/** Runs a query whose function {@code signature} is Python, inside the executors' own JVMs. */
public final class SparkJob {
  private SparkJob() {}

  /** Starts Python once in each executor, when its first task needs it. */
  private static final class Python {
    static final PyModule WORDS;

    static {
      PyLib.startPython(SparkFiles.getRootDirectory());
      WORDS = PyModule.importModule("words");
    }
  }

  /** Takes the query and the number of rounds, and prints each round's answer. */
  public static void main(String[] args) {
    // Nothing is closed here. The cleanup strategy releases both Python objects of every row.
    UDF1<String, Long> signature =
        line -> Python.WORDS.call("summarise", line).getAttribute("signature").getLongValue();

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
