package org.gojpy.compare;

import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.StringJoiner;
import org.gojpy.Bridge;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Writes a line of JSON with the bridge's counters when a test starts, and when it ends. */
public final class TestRecorder implements TestExecutionListener {
  private static final int LONGEST_TEXT = 1000;

  private volatile TestPlan plan;
  private Path file;

  /** JUnit's service loader calls this. */
  public TestRecorder() {}

  @Override
  public void testPlanExecutionStarted(TestPlan plan) {
    this.plan = plan;
  }

  @Override
  public void executionSkipped(TestIdentifier test, String reason) {
    if (test.isTest()) {
      write(test, "skipped", reason);
    }
  }

  @Override
  public void executionStarted(TestIdentifier test) {
    if (test.isTest()) {
      write(test, "unfinished", "");
    }
  }

  @Override
  public void executionFinished(TestIdentifier test, TestExecutionResult result) {
    boolean passed = result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
    boolean failed = result.getStatus() == TestExecutionResult.Status.FAILED;
    // A class fails as a whole when its set-up does, and then none of its tests starts.
    if (test.isTest() || failed) {
      String status = passed ? "passed" : failed ? "failed" : "aborted";
      write(test, status, result.getThrowable().map(Throwable::toString).orElse(""));
    }
  }

  private synchronized void write(TestIdentifier test, String status, String message) {
    String folder = System.getenv("GOJPY_RECORD");
    if (folder == null) {
      return;
    }
    try {
      StringJoiner counters = new StringJoiner(",", "{", "}");
      Bridge.stats().forEach((name, value) -> counters.add(quote(name) + ":" + value));
      StringJoiner line = new StringJoiner(",", "{", "}\n");
      line.add("\"id\":" + quote(test.getUniqueId()));
      line.add("\"name\":" + quote(shorten(name(test))));
      line.add("\"status\":" + quote(status));
      line.add("\"message\":" + quote(shorten(String.valueOf(message))));
      line.add("\"pages\":" + residentPages());
      line.add("\"stats\":" + counters);
      line.add("\"clock_ns\":" + System.nanoTime());
      if (file == null) {
        file = Files.createTempFile(Path.of(folder), "tests-", ".jsonl");
      }
      // A stream, unlike a channel, is not closed by the interrupt that a test may have left set.
      try (var out = new FileOutputStream(file.toFile(), true)) {
        out.write(line.toString().getBytes(StandardCharsets.US_ASCII));
      }
    } catch (IOException | LinkageError e) {
      System.err.println("gojpy compare: cannot record " + test.getDisplayName() + ": " + e);
    }
  }

  private static String residentPages() throws IOException {
    try (var in = new FileInputStream("/proc/self/statm")) {
      return new String(in.readAllBytes(), StandardCharsets.US_ASCII).split(" ")[1];
    }
  }

  /** Joins the display names below the engine's. */
  private String name(TestIdentifier test) {
    return plan.getParent(test)
        .filter(parent -> plan.getParent(parent).isPresent())
        .map(parent -> name(parent) + " › " + test.getDisplayName())
        .orElse(test.getDisplayName());
  }

  private static String shorten(String text) {
    return text.length() <= LONGEST_TEXT ? text : text.substring(0, LONGEST_TEXT) + "…";
  }

  private static String quote(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (char c : text.toCharArray()) {
      if (c < ' ' || c > '~' || c == '"' || c == '\\') {
        json.append("\\u").append(HexFormat.of().toHexDigits(c));
      } else {
        json.append(c);
      }
    }
    return json.append('"').toString();
  }
}
