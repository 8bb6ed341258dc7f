package org.jpy;

/** Passes a Java value through Python, which is the way to get a handle to its Python form. */
public interface IdentityModule extends AutoCloseable {
  /** Python source that defines {@code identity}, a function that returns its argument. */
  String IDENTITY_CODE = "def identity(x):\n  return x";

  /**
   * Makes the module.
   *
   * @param createModule the maker to use, which stays open
   * @return the module, which the caller should close
   */
  static IdentityModule create(CreateModule createModule) {
    return create(createModule, IdentityModule.class);
  }

  /**
   * Makes the module behind an interface of the caller's. Its {@code identity} methods convert by
   * their declared parameter and return types.
   *
   * @param <T> the interface
   * @param createModule the maker to use, which stays open
   * @param type the interface to implement
   * @return the proxy
   */
  static <T> T create(CreateModule createModule, Class<T> type) {
    return createModule.callAsFunctionModule("identity_module", IDENTITY_CODE, type);
  }

  /**
   * Converts a value to Python.
   *
   * @param object any value
   * @return a new handle to its Python form, or null for null
   */
  PyObject identity(Object object);

  /** Releases the module. */
  @Override
  void close();
}
