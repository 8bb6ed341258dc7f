package org.jpy;

import java.io.File;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.ResourceBundle;
import java.util.jar.JarFile;

/** Adds to the class path of the running JVM. The jpy module calls the public methods. */
final class ClassPath {
  private static final String PROPERTY = "java.class.path";

  private ClassPath() {}

  /** Says why a file cannot be read as a jar, or returns null. */
  public static String fault(String path) {
    try (JarFile jar = new JarFile(path)) {
      jar.getManifest();
      return null;
    } catch (IOException e) {
      return String.valueOf(e.getMessage());
    }
  }

  /** Gives jars and folders to the system's class loader, and lists them in java.class.path. */
  public static synchronized void add(String[] paths) throws Throwable {
    MethodHandles.Lookup lookup = (MethodHandles.Lookup) Natives.ask(Abi.ASK_TRUSTED_LOOKUP);
    ClassLoader loader = ClassLoader.getSystemClassLoader();
    for (String path : paths) {
      String listed = System.getProperty(PROPERTY, "");
      // java.lang.instrument specifies this method. Unlike the ways to it, it also takes folders.
      lookup
          .findVirtual(
              loader.getClass(),
              "appendToClassPathForInstrumentation",
              MethodType.methodType(void.class, String.class))
          .invoke(loader, path);
      if (!List.of(listed.split(File.pathSeparator)).contains(path)) {
        System.setProperty(PROPERTY, listed.isEmpty() ? path : listed + File.pathSeparator + path);
      }
    }
    // These two remember what they did not find.
    ResourceBundle.clearCache(loader);
    if (ModuleLayer.boot().findModule("java.sql").isPresent()) {
      lookup
          .findStaticVarHandle(java.sql.DriverManager.class, "driversInitialized", boolean.class)
          .setVolatile(false);
    }
  }
}
