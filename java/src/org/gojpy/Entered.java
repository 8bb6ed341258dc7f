package org.gojpy;

/**
 * A Python context manager that has been entered, as by {@code with}. Declare it as a result.
 *
 * <pre>{@code
 * interface Tempfile {
 *   Entered<Path> folder();
 * }
 *
 * try (Entered<Path> folder = tempfile.folder()) {
 *   Files.writeString(folder.value().resolve("note"), "text");
 * }
 * }</pre>
 */
public interface Entered<T> extends AutoCloseable {
  /** Returns what {@code with} would have put after {@code as}. */
  T value();

  /**
   * Leaves the context as if its block had thrown, so that a transaction rolls back. Java does not
   * tell {@link #close} of an exception. Once the context is left, this does nothing.
   */
  void fail(Throwable cause);

  /** Leaves the context as if its block had ended well, unless it is left already. */
  @Override
  void close();
}
