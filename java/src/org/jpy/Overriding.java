package org.jpy;

import java.lang.reflect.Method;
import java.util.Arrays;

/** One method that a Python class overrides. name is the method's in Python. */
record Overriding(Method method, String name) {
  private static final Target ANYTHING = Target.of(Object.class);

  /** The items are the Java object, the arguments, and one more. */
  Object call(PyObject self, Signature.Table signatures, Object[] items) {
    Signature signature = signatures.get(method);
    Object[] arguments = Arrays.copyOfRange(items, 1, items.length - 1);
    Object answer;
    try (Frame frame = Frame.method(name, arguments.length)) {
      answer = signature.finish(signature.addAll(frame.handle(self), arguments), true);
    } catch (RuntimeException e) {
      throw Overriding.<RuntimeException>sneak(Errors.asDeclared(e, method.getExceptionTypes()));
    }
    // Python cannot bind a type variable. A library has no use for a handle of a date, but a
    // visitor wants its own objects back.
    return signature.result() == Object.class
            && answer instanceof PyObject held
            && held.ask("is_data")
        ? Values.toJava(held, ANYTHING, name)
        : answer;
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> T sneak(Throwable thrown) throws T {
    throw (T) thrown;
  }
}
