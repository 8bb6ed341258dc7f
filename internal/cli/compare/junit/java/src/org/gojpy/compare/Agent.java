package org.gojpy.compare;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.jar.JarFile;

/** Shows {@link TestRecorder} to JUnit. It changes no class. */
public final class Agent {
  private Agent() {}

  /**
   * Does nothing unless this JVM is a host with JUnit on its class path. Where JUnit has a class
   * loader of its own, it would find the listener, fail to load it, and run no test.
   *
   * @param services the jar that names the listener as a service
   * @param instrumentation the way to extend the class path
   * @throws IOException if the jar cannot be read
   */
  public static void premain(String services, Instrumentation instrumentation) throws IOException {
    if (System.getenv("GOJPY_RECORD") != null
        && has("org/gojpy/Bridge.class")
        && has("org/junit/platform/launcher/TestExecutionListener.class")) {
      try (JarFile jar = new JarFile(services)) {
        instrumentation.appendToSystemClassLoaderSearch(jar);
      }
    }
  }

  private static boolean has(String resource) {
    return ClassLoader.getSystemResource(resource) != null;
  }
}
