package org.jpy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** The main class of "gojpy stubs", which writes a .pyi file for each package. */
final class Stubs {
  private static final String MARK = "# Written by gojpy stubs: ";
  private static final String WHOLE = MARK + "the whole package.\n";
  private static final String PART = MARK + "only the classes that other packages need.\n";

  /** Java tells int from long, so in Python its overloads and overrides overlap. */
  private static final String PREAMBLE =
      """
      # mypy: disable-error-code="assignment, misc, overload-cannot-match, overload-overlap, override"
      import builtins as _b
      import typing as _t
      import typing_extensions as _x
      """;

  /** One file's content. */
  private record Module(StubTypes types, Map<String, String> classes) {}

  private final Map<String, Module> modules = new TreeMap<>();
  private final Set<String> whole = new HashSet<>();
  private final Set<Class<?>> seen = new HashSet<>();
  private final Deque<Class<?>> unwritten = new ArrayDeque<>();

  private Stubs() {}

  /** Takes the folder to write in, and then the packages. */
  public static void main(String[] args) {
    try {
      new Stubs().run(Path.of(args[0]), Arrays.asList(args).subList(1, args.length));
    } catch (IOException | IllegalArgumentException e) {
      System.err.println("gojpy: stubs: " + (e instanceof IOException ? e : e.getMessage()));
      System.exit(1);
    }
  }

  private void run(Path folder, List<String> packages) throws IOException {
    for (String name : packages) {
      choose(name.replaceFirst("\\.\\*?$", ""));
    }
    while (!unwritten.isEmpty()) {
      Class<?> type = unwritten.remove();
      Module module = module(type.getPackageName());
      module.classes.put(type.getName(), StubClass.text(type, module.types, ""));
    }
    Map<Path, String> files = new TreeMap<>();
    for (String name : modules.keySet()) {
      Path file = folder.resolve(StubTypes.module(name).replace('.', '/')).resolve("__init__.pyi");
      String old =
          Files.exists(file) ? new String(Files.readAllBytes(file), StandardCharsets.UTF_8) : MARK;
      if (!old.startsWith(MARK)) {
        throw new IllegalArgumentException(
            file
                + " is not one of ours, so nothing was written (choose another folder with --out)");
      } else if (whole.contains(name) || !old.startsWith(WHOLE)) {
        files.put(file, text(name));
      }
    }
    for (Path file : files.keySet()) {
      Files.createDirectories(file.getParent());
      Files.writeString(file, files.get(file));
    }
    System.out.printf("wrote %d packages to %s%n", files.size(), folder);
  }

  private void choose(String name) throws IOException {
    int count = 0;
    for (String found : Packages.classNames(name)) {
      Class<?> type = Packages.publicClass(found);
      if (type != null) {
        whole.add(type.getPackageName());
        need(type);
        count++;
      }
    }
    if (count == 0) {
      throw new IllegalArgumentException(
          "the package \"" + name + "\" has no public class that loads (name its jars with -cp)");
    }
  }

  private void need(Class<?> topLevel) {
    if (seen.add(topLevel)) {
      unwritten.add(topLevel);
    }
  }

  private Module module(String name) {
    if (name.contains(".")) {
      module(name.substring(0, name.lastIndexOf('.')));
    }
    return modules.computeIfAbsent(
        name, n -> new Module(new StubTypes(this::need), new TreeMap<>()));
  }

  private String text(String name) {
    Module module = modules.get(name);
    StringBuilder text = new StringBuilder(whole.contains(name) ? WHOLE : PART).append(PREAMBLE);
    module.types.declarations().forEach(line -> text.append(line).append('\n'));
    if (!whole.contains(name)) {
      text.append("\ndef __getattr__(name: _b.str) -> _t.Any: ...\n");
    }
    text.append(name.equals("java.lang") ? StubTypes.ARRAY : "");
    module.classes.values().forEach(body -> text.append('\n').append(body));
    return text.toString();
  }
}
