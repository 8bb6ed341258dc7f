package org.jpy;

/**
 * The system's dynamic loader, for libraries that must be loaded with flags that {@link
 * System#load} cannot give.
 *
 * <p>The flags have the same values on every system, and are translated to the system's own.
 */
public class DL {
  /** Resolve each function when it is first called. */
  public static final int RTLD_LAZY = Abi.LOAD_LAZY;

  /** Resolve all symbols before {@link #dlopen} returns. */
  public static final int RTLD_NOW = Abi.LOAD_NOW;

  /** Hide the library's symbols from libraries loaded later. */
  public static final int RTLD_LOCAL = Abi.LOAD_LOCAL;

  /** Offer the library's symbols to libraries loaded later. */
  public static final int RTLD_GLOBAL = Abi.LOAD_GLOBAL;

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
    return (Long) Natives.ask(Abi.ASK_OPEN_LIBRARY, flag, filename);
  }

  /**
   * Gives up a library.
   *
   * @param handle a result of {@link #dlopen}
   * @return 0 on success
   */
  public static int dlclose(long handle) {
    return ((Long) Natives.ask(Abi.ASK_CLOSE_LIBRARY, handle, null)).intValue();
  }

  /**
   * Explains this thread's latest failure in {@link #dlopen} or {@link #dlclose}, once.
   *
   * @return the loader's message, or null if nothing has failed since the last call
   */
  public static String dlerror() {
    return (String) Natives.ask(Abi.ASK_LIBRARY_ERROR);
  }
}
