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
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Says which packages and classes there are. jpy/_imports.py calls the public methods. */
final class Packages {
  private static final String CLASS = ".class";
  private static final String DOMAINS = "(com|edu|jakarta|javax|net|org)(\\..*)?";

  private Packages() {}

  /** Reports whether there is a class in this package or below it, which classPath cannot show. */
  public static boolean isUnlisted(String name) {
    if (!modules(name).isEmpty() || List.of("org.jpy", "org.gojpy").contains(name)) {
      return true;
    }
    // A loader that lists no files, as Spring Boot's, may still find a folder.
    URL found = name.matches(DOMAINS) ? loader().getResource(name.replace('.', '/') + "/") : null;
    return found != null && !found.getProtocol().equals("file");
  }

  /** Returns the folders and jars in which this thread's loader looks, as a class path. */
  public static String classPath() {
    StringBuilder path = new StringBuilder(System.getProperty("java.class.path", ""));
    for (ClassLoader loader = loader(); loader != null; loader = loader.getParent()) {
      if (loader instanceof URLClassLoader listing) {
        for (URL url : listing.getURLs()) {
          if (url.getProtocol().equals("file")) {
            path.append(File.pathSeparator).append(fileOf(url));
          }
        }
      }
    }
    return path.toString();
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
    for (Module module : modules(name)) {
      var resolved = ModuleLayer.boot().configuration().findModule(module.getName()).orElseThrow();
      try (ModuleReader reader = resolved.reference().open()) {
        reader.list().filter(file -> module.isExported(packageOf(file))).forEach(files::add);
      }
    }
    Deque<File> unread = new ArrayDeque<>();
    for (String entry : classPath().split(File.pathSeparator)) {
      unread.add(new File(entry).getAbsoluteFile());
    }
    for (Set<File> seen = new HashSet<>(); !unread.isEmpty(); ) {
      File entry = unread.remove();
      if (!entry.isFile()) {
        walk(entry, folder, files);
      } else if (seen.add(entry)) {
        read(entry, files, unread);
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

  private static List<Module> modules(String name) {
    List<Module> found = new ArrayList<>();
    for (Module module : ModuleLayer.boot().modules()) {
      for (String own : module.getPackages()) {
        if (own.startsWith(name) && (own.equals(name) || own.charAt(name.length()) == '.')) {
          found.add(module);
          break;
        }
      }
    }
    return found;
  }

  /** Adds the class files in and below a folder of root. */
  private static void walk(File root, String folder, List<String> files) {
    File[] children = new File(root, folder).listFiles();
    for (int i = 0; children != null && i < children.length; i++) {
      String name = folder + "/" + children[i].getName();
      if (name.endsWith(CLASS)) {
        files.add(name);
      } else if (!name.contains(".") && !Files.isSymbolicLink(children[i].toPath())) {
        walk(root, name, files);
      }
    }
  }

  private static File fileOf(URL url) {
    try {
      return new File(url.toURI());
    } catch (URISyntaxException | IllegalArgumentException e) {
      return new File(url.getPath()); // Loaders also take a path that was never escaped.
    }
  }

  /** Adds a jar's files, and the jars that its manifest names. */
  private static void read(File file, List<String> files, Deque<File> others) {
    try (JarFile jar = new JarFile(file, false)) {
      jar.stream().map(JarEntry::getName).forEach(files::add);
      Manifest manifest = jar.getManifest();
      String path =
          manifest == null
              ? null
              : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
      for (String other : path == null ? new String[0] : path.strip().split(" +")) {
        others.add(new File(file.toURI().resolve(other)));
      }
    } catch (IOException | IllegalArgumentException e) {
      // Class loaders pass over what they cannot read, too.
    }
  }
}
