package org.jpy;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Gives a caller to the methods that look at theirs. A call through JNI has none. */
final class Callers {
  private static final AtomicInteger MADE = new AtomicInteger();

  private Callers() {}

  /**
   * Returns the number of a class whose one static method, {@code call}, passes its arguments on to
   * the method. The first is the instance, if it needs one. It returns -1 if no class may call it.
   */
  static int relay(Method method) throws IllegalAccessException {
    Class<?> owner = method.getDeclaringClass();
    if (!Modifier.isPublic(method.getModifiers() & owner.getModifiers())
        || !owner.getModule().isExported(owner.getPackageName())) {
      return -1;
    }
    boolean isStatic = Modifier.isStatic(method.getModifiers());
    MethodType shape = MethodType.methodType(method.getReturnType(), method.getParameterTypes());
    MethodType own = isStatic ? shape : shape.insertParameterTypes(0, owner);
    String name = "org.jpy.Caller".concat(Integer.toString(MADE.incrementAndGet()));
    ClassFile file = new ClassFile(name, Object.class, List.of());
    ClassFile.Code code = file.new Code();
    for (Class<?> parameter : own.parameterList()) {
      code.loadNext(parameter);
    }
    code.call(isStatic, owner, method.getName(), shape);
    file.method(Modifier.PUBLIC | Modifier.STATIC, "call", own, code);
    return Types.id(MethodHandles.lookup().defineClass(file.toBytes()));
  }
}
