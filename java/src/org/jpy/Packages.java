package org.jpy;

import java.io.File;
import java.io.IOException;
import java.lang.module.ModuleReader;
import java.lang.reflect.Modifier;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Says which packages and classes there are. jpy/_imports.py calls the public methods. */
final class Packages {
  /** The folders that a jar has classes in or below, and the jars that its manifest names. */
  private record Contents(Set<String> folders, List<File> others) {}

  private static final Map<File, Contents> JARS = new ConcurrentHashMap<>();
  private static final String CLASS = ".class";
  private static final String DOMAINS = "(com|edu|jakarta|javax|net|org)(\\..*)?";

  private Packages() {}

  /** Reports whether the JDK or the class path has a class in this package, or below it. */
  public static boolean exists(String name) {
    String folder = name.replace('.', '/');
    // A loader that lists no files, as Spring Boot's, may still find a folder.
    URL found = loader().getResource(folder + "/");
    return found != null && !found.getProtocol().equals("file") && name.matches(DOMAINS)
        || List.of("org.jpy", "org.gojpy").contains(name)
        || modules(name).findAny().isPresent()
        || entries().stream().anyMatch(entry -> holds(entry, folder));
  }

  /** Reports whether there is such a class, without loading it. */
  public static boolean hasClass(String name) {
    return loader().getResource(name.replace('.', '/') + CLASS) != null;
  }

  /** Returns the simple names of a package's public classes, and of the packages just below it. */
  public static String[] members(String name) throws IOException {
    Set<String> members = new TreeSet<>();
    for (String found : classNames(name)) {
      String[] parts = found.substring(name.length() + 1).split("\\.");
      if (parts.length > 1 || publicClass(found) != null) {
        members.add(parts[0]);
      }
    }
    return members.toArray(String[]::new);
  }

  /** Loads a class and runs none of its code. It returns null for one that is of no use. */
  static Class<?> publicClass(String name) {
    try {
      Class<?> type = Class.forName(name, false, loader());
      return Modifier.isPublic(type.getModifiers()) ? type : null;
    } catch (ClassNotFoundException | LinkageError e) {
      return null; // It needs a jar that is not there.
    }
  }

  /** Returns the names of the top-level classes in a package and below it. */
  static Set<String> classNames(String name) throws IOException {
    String folder = name.replace('.', '/');
    List<String> files = new ArrayList<>();
    for (Module module : modules(name).toList()) {
      var resolved = ModuleLayer.boot().configuration().findModule(module.getName()).orElseThrow();
      try (ModuleReader reader = resolved.reference().open()) {
        reader.list().filter(file -> module.isExported(packageOf(file))).forEach(files::add);
      }
    }
    for (File entry : entries()) {
      if (!entry.isFile()) {
        walk(entry, folder, Integer.MAX_VALUE, files);
      } else if (holds(entry, folder)) {
        try (JarFile jar = new JarFile(entry, false)) {
          jar.stream().map(JarEntry::getName).forEach(files::add);
        }
      }
    }
    Set<String> names = new TreeSet<>();
    for (String file : files) {
      if (file.startsWith(folder + "/") && file.matches("(?U)[\\w/]+\\.class")) {
        names.add(file.substring(0, file.length() - CLASS.length()).replace('/', '.'));
      }
    }
    return names;
  }

  private static String packageOf(String file) {
    return file.substring(0, Math.max(0, file.lastIndexOf('/'))).replace('/', '.');
  }

  private static ClassLoader loader() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    return context == null ? ClassLoader.getSystemClassLoader() : context;
  }

  private static Stream<Module> modules(String name) {
    String below = name + ".";
    return ModuleLayer.boot().modules().stream()
        .filter(m -> m.getPackages().stream().anyMatch(p -> p.equals(name) || p.startsWith(below)));
  }

  private static boolean holds(File entry, String folder) {
    return entry.isFile()
        ? JARS.computeIfAbsent(entry, Packages::read).folders().contains(folder)
        : !walk(entry, folder, 1, new ArrayList<>()).isEmpty();
  }

  /** Adds the class files in and below a folder of root, until there are enough. */
  private static List<String> walk(File root, String folder, int enough, List<String> files) {
    File[] children = new File(root, folder).listFiles();
    for (int i = 0; children != null && i < children.length && files.size() < enough; i++) {
      String name = folder + "/" + children[i].getName();
      if (name.endsWith(CLASS)) {
        files.add(name);
      } else if (!name.contains(".") && !Files.isSymbolicLink(children[i].toPath())) {
        walk(root, name, enough, files);
      }
    }
    return files;
  }

  /** Returns the folders and jars in which this thread's loader looks. */
  private static Set<File> entries() {
    Deque<File> unread = new ArrayDeque<>();
    for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator)) {
      unread.add(new File(entry).getAbsoluteFile());
    }
    for (ClassLoader loader = loader(); loader != null; loader = loader.getParent()) {
      if (loader instanceof URLClassLoader listing) {
        for (URL url : listing.getURLs()) {
          if (url.getProtocol().equals("file")) {
            unread.add(fileOf(url));
          }
        }
      }
    }
    Set<File> seen = new LinkedHashSet<>();
    while (!unread.isEmpty()) {
      File file = unread.remove();
      if (seen.add(file) && file.isFile()) {
        unread.addAll(JARS.computeIfAbsent(file, Packages::read).others());
      }
    }
    return seen;
  }

  private static File fileOf(URL url) {
    try {
      return new File(url.toURI());
    } catch (URISyntaxException | IllegalArgumentException e) {
      return new File(url.getPath()); // Loaders also take a path that was never escaped.
    }
  }

  private static Contents read(File file) {
    Contents contents = new Contents(new HashSet<>(), new ArrayList<>());
    try (JarFile jar = new JarFile(file, false)) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        String name = entry.getName();
        int end = name.endsWith(CLASS) ? name.lastIndexOf('/') : 0;
        while (end > 0 && contents.folders().add(name.substring(0, end))) {
          end = name.lastIndexOf('/', end - 1);
        }
      }
      Manifest manifest = jar.getManifest();
      String path =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      for (String other : path == null ? new String[0] : path.strip().split(" +")) {
        contents.others().add(new File(file.toURI().resolve(other)));
      }
    } catch (IOException | IllegalArgumentException e) {
      // Class loaders pass over what they cannot read, too.
    }
    return contents;
  }
}
