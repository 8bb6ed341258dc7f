package org.jpy;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Properties;

/**
 * Turns jpy's configuration files into system properties when this class is first used.
 *
 * <p>The files are the class-path resource {@code jpyconfig.properties}, the file that {@code
 * jpy.config} names, and {@code jpyconfig.properties} in the working folder. A later file beats an
 * earlier one, and a system property that is already set beats them all. Missing files are skipped.
 */
final class PyLibConfig {
  /** The property that names Python's shared library. */
  public static final String PYTHON_LIB_KEY = "jpy.pythonLib";

  /** The property that names jpy's native library. */
  public static final String JPY_LIB_KEY = "jpy.jpyLib";

  /** The property that names the native library of {@link DL}. */
  public static final String JDL_LIB_KEY = "jpy.jdlLib";

  /** The property that names a configuration file. */
  public static final String JPY_CONFIG_KEY = "jpy.config";

  /** The name of the configuration file on the class path and in the working folder. */
  public static final String JPY_CONFIG_RESOURCE = "jpyconfig.properties";

  private static final Properties FROM_FILES = new Properties();

  /** The families of operating systems that jpy tells apart. */
  public enum OS {
    /** Microsoft Windows. */
    WINDOWS,
    /** Linux, and any Unix not named here. */
    UNIX,
    /** macOS. */
    MAC_OS,
    /** Solaris. */
    SUNOS
  }

  static {
    loadResource();
    String named = System.getProperty(JPY_CONFIG_KEY, FROM_FILES.getProperty(JPY_CONFIG_KEY));
    if (named != null) {
      loadFile(Path.of(named));
    }
    loadFile(Path.of(JPY_CONFIG_RESOURCE));
    // No lambda runs on the way to the first call: the first one costs a JVM tens of milliseconds.
    for (String key : FROM_FILES.stringPropertyNames()) {
      System.getProperties().putIfAbsent(key, FROM_FILES.getProperty(key));
    }
  }

  private PyLibConfig() {}

  /** Returns a copy of what the files say, including the values that did not take effect. */
  public static Properties getProperties() {
    Properties copy = new Properties();
    copy.putAll(FROM_FILES);
    return copy;
  }

  /** Returns the value in force. If there is none, throws or returns null, as asked. */
  public static String getProperty(String key, boolean mustHave) {
    String value = System.getProperty(key, FROM_FILES.getProperty(key));
    if (value == null && mustHave) {
      throw new RuntimeException("missing configuration property '" + key + "'");
    }
    return value;
  }

  /** Returns the family of the running operating system. */
  public static OS getOS() {
    String name = System.getProperty("os.name", "").toLowerCase(Locale.ROOT);
    if (name.startsWith("windows")) {
      return OS.WINDOWS;
    }
    if (name.startsWith("mac")) {
      return OS.MAC_OS;
    }
    return name.startsWith("sunos") ? OS.SUNOS : OS.UNIX;
  }

  private static void loadResource() {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    URL resource = context == null ? null : context.getResource(JPY_CONFIG_RESOURCE);
    if (resource == null && context != PyLibConfig.class.getClassLoader()) {
      resource = PyLibConfig.class.getResource("/" + JPY_CONFIG_RESOURCE);
    }
    if (resource != null) {
      load(resource, resource::openStream);
    }
  }

  private static void loadFile(Path file) {
    if (file.toFile().isFile()) {
      load(file.toAbsolutePath(), () -> Files.newInputStream(file));
    }
  }

  private static void load(Object location, Source source) {
    try (Reader reader = new InputStreamReader(source.open(), StandardCharsets.UTF_8)) {
      FROM_FILES.load(reader);
    } catch (IOException | IllegalArgumentException e) {
      throw new IllegalStateException(
          "cannot read the configuration " + location + ": " + e + " (mend or remove the file)", e);
    }
  }

  private interface Source {
    InputStream open() throws IOException;
  }
}
