package org.jpy;

/**
 * The system's dynamic loader, for libraries that must be loaded with flags that {@link
 * System#load} cannot give.
 *
 * <p>The flags have the same values on every system, and are translated to the system's own.
 */
public class DL {
  /** Resolve each function when it is first called. */
  public static final int RTLD_LAZY = 1;

  /** Resolve all symbols before {@link #dlopen} returns. */
  public static final int RTLD_NOW = 2;

  /** Hide the library's symbols from libraries loaded later. */
  public static final int RTLD_LOCAL = 4;

  /** Offer the library's symbols to libraries loaded later. */
  public static final int RTLD_GLOBAL = 8;

  static {
    Natives.require();
    PyLibInitializer.dlInitialized = true;
  }

  /** Creates an instance, which is never needed: all methods are static. */
  public DL() {}

  /**
   * Loads a shared library.
   *
   * @param filename the library's path, or a name for the loader to search for
   * @param flag {@code RTLD_} constants, joined with {@code |}
   * @return the library's handle, or 0 on failure, which {@link #dlerror} then explains
   */
  public static long dlopen(String filename, int flag) {
    return Natives.dlopen(filename, flag);
  }

  /**
   * Gives up a library.
   *
   * @param handle a result of {@link #dlopen}
   * @return 0 on success
   */
  public static int dlclose(long handle) {
    return Natives.dlclose(handle);
  }

  /**
   * Explains this thread's latest failure in {@link #dlopen} or {@link #dlclose}, once.
   *
   * @return the loader's message, or null if nothing has failed since the last call
   */
  public static String dlerror() {
    return Natives.dlerror();
  }
}
