package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs one method of a test class in a new process on the same bridge. */
public final class Child {
  record Output(String out, String err) {}

  private static final String FINISHED = "the child finished";

  private Child() {}

  /** Runs the method, which takes no arguments, and fails unless it returns. */
  static Output run(Class<?> type, String method, boolean bare, String... options)
      throws IOException, InterruptedException {
    List<String> command = javaCommand();
    command.removeIf(option -> bare && option.startsWith("-Djpy."));
    command.addAll(List.of(options));
    Path top = Files.createTempDirectory("conformance");
    try {
      Path resources = Files.createDirectories(top.resolve("work/resources"));
      String classPath = System.getProperty("java.class.path") + File.pathSeparator + resources;
      command.addAll(List.of("-cp", classPath, Child.class.getName(), type.getName(), method));
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .directory(resources.getParent().toFile())
              .redirectOutput(top.resolve("out").toFile())
              .redirectError(top.resolve("err").toFile());
      // The tests choose their own strategies.
      builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "GOJPY_OVERRIDE"));
      Process process = builder.start();
      boolean ended = process.waitFor(60, TimeUnit.SECONDS);
      process.destroyForcibly().waitFor();
      Output output = new Output(read(top.resolve("out")), read(top.resolve("err")));
      assertTrue(ended, () -> "the child ran out of time: " + output);
      assertEquals(0, process.exitValue(), output::toString);
      assertTrue(output.out().contains(FINISHED), output::toString);
      return output;
    } finally {
      try (Stream<Path> files = Files.walk(top)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }

  private static List<String> javaCommand() {
    List<String> command = new ArrayList<>();
    if (Harness.ON_JPY) {
      command.add(System.getProperty("java.home") + "/bin/java");
      command.add("-XX:+SuppressFatalErrorMessage");
      for (String key : List.of("jpy.jpyLib", "jpy.jdlLib", "jpy.pythonLib")) {
        command.add("-D" + key + "=" + System.getProperty(key));
      }
    } else {
      command.addAll(List.of(System.getenv().getOrDefault("GOJPY_BIN", "gojpy"), "java"));
    }
    command.add("-XX:TieredStopAtLevel=1");
    return command;
  }

  private static String read(Path file) throws IOException {
    return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
  }

  /** Takes the class and the method. Starts Python first if the method is a {@link Differs}. */
  public static void main(String[] args) throws ReflectiveOperationException {
    Class<?> type = Class.forName(args[0]);
    Method method = type.getDeclaredMethod(args[1]);
    Harness.current = method;
    if (method.isAnnotationPresent(Differs.class) && !method.isAnnotationPresent(Fresh.class)) {
      PyLib.startPython();
    }
    try {
      method.invoke(type.getDeclaredConstructor().newInstance());
    } catch (InvocationTargetException e) {
      e.getCause().printStackTrace();
      Runtime.getRuntime().halt(1);
    }
    System.out.println(FINISHED);
    System.exit(0);
  }
}
