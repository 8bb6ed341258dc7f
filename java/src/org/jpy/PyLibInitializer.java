package org.jpy;

import java.util.Objects;

/**
 * Initialises {@link PyLib} with library locations that are known only at run time.
 *
 * <p>gojpy needs none of these locations. It records them for programs that read them back.
 */
public class PyLibInitializer {
  static volatile boolean pyLibInitialized;
  static volatile boolean dlInitialized;

  /** Creates an instance, which is never needed: all methods are static. */
  public PyLibInitializer() {}

  /**
   * Reports whether the class {@link PyLib} has been initialised, without initialising it.
   *
   * @return true once it has been, whether or not Python runs
   */
  public static boolean isPyLibInitialized() {
    return pyLibInitialized;
  }

  /**
   * Reports whether the class {@link DL} has been initialised, without initialising it.
   *
   * @return true once it has been
   */
  public static boolean isDlInitialized() {
    return dlInitialized;
  }

  /**
   * Sets three system properties, then initialises {@link PyLib}. Python is not started.
   * Configuration files do not override the values.
   *
   * @param pyLib the value of {@code jpy.pythonLib}
   * @param jpyLib the value of {@code jpy.jpyLib}
   * @param jdlLib the value of {@code jpy.jdlLib}
   * @throws IllegalStateException if {@code PyLib} or {@code DL} is already initialised
   */
  public static synchronized void initPyLib(String pyLib, String jpyLib, String jdlLib) {
    if (pyLibInitialized || dlInitialized) {
      String name = pyLibInitialized ? "PyLib" : "DL";
      throw new IllegalStateException(
          name + " is already initialized: call initPyLib once, before any use of org.jpy");
    }
    Objects.requireNonNull(pyLib, "pyLib must not be null");
    Objects.requireNonNull(jpyLib, "jpyLib must not be null");
    Objects.requireNonNull(jdlLib, "jdlLib must not be null");
    System.setProperty(PyLibConfig.PYTHON_LIB_KEY, pyLib);
    System.setProperty(PyLibConfig.JPY_LIB_KEY, jpyLib);
    System.setProperty(PyLibConfig.JDL_LIB_KEY, jdlLib);
    PyLib.dummyMethodForInitialization();
  }
}
