package org.jpy;

import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** Says which packages there are, for Python's import statements. */
final class Packages {
  /** The folders that a jar has files in or below, and the jars that its manifest names. */
  private record Contents(Set<String> folders, List<File> others) {}

  private static final Map<File, Contents> JARS = new ConcurrentHashMap<>();

  private Packages() {}

  /** Reports whether the JDK or the class path has a package of this name, or one below it. */
  static boolean exists(String name) {
    for (Module module : ModuleLayer.boot().modules()) {
      if (module.getPackages().stream().anyMatch(p -> (p + ".").startsWith(name + "."))) {
        return true;
      }
    }
    ClassLoader loader = Thread.currentThread().getContextClassLoader();
    String folder = name.replace('.', '/');
    if (List.of("org.jpy", "org.gojpy").contains(name)
        || loader != null && loader.getResource(folder + "/") != null) {
      return true;
    }
    // Python's own library probes for Jython, which is not worth reading every jar for.
    return !name.equals("org.python") && inSomeJar(folder, loader);
  }

  /** A jar need not have entries for its folders, and then no loader finds them. */
  private static boolean inSomeJar(String folder, ClassLoader loader) {
    Deque<File> unread = new ArrayDeque<>();
    for (String entry : System.getProperty("java.class.path", "").split(File.pathSeparator)) {
      unread.add(new File(entry).getAbsoluteFile());
    }
    for (; loader != null; loader = loader.getParent()) {
      if (loader instanceof URLClassLoader listing) {
        for (URL url : listing.getURLs()) {
          if (url.getProtocol().equals("file")) {
            unread.add(fileOf(url));
          }
        }
      }
    }
    for (Set<File> seen = new HashSet<>(); !unread.isEmpty(); ) {
      File file = unread.remove();
      if (seen.add(file) && file.isFile()) {
        Contents contents = JARS.computeIfAbsent(file, Packages::read);
        if (contents.folders().contains(folder)) {
          return true;
        }
        unread.addAll(contents.others());
      }
    }
    return false;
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
        int end = name.lastIndexOf('/');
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
