package org.gojpy;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;

/**
 * Names a type together with its arguments, which a {@code Class} cannot.
 *
 * <pre>{@code
 * List<Long> squares = python.eval("[n * n for n in range(4)]", new TypeOf<List<Long>>() {});
 * }</pre>
 */
public abstract class TypeOf<T> {
  private final Type type;

  /** Reads the type from the declaration of the subclass. */
  protected TypeOf() {
    if (!(getClass().getGenericSuperclass() instanceof ParameterizedType base)
        || base.getRawType() != TypeOf.class) {
      throw new IllegalArgumentException("name the type, as in new TypeOf<List<Long>>() {}");
    }
    type = base.getActualTypeArguments()[0];
  }

  Type type() {
    return type;
  }
}
