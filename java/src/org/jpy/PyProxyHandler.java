package org.jpy;

import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;

/** Turns the calls of an interface into calls of a Python object's attributes, or of the object. */
final class PyProxyHandler implements InvocationHandler {
  private final PyObject target;
  private final boolean callable;

  /** Those of the proxy's class. Threads that race to set it find the same. */
  private Signature.Table signatures;

  private PyProxyHandler(PyObject target, boolean callable) {
    this.target = target;
    this.callable = callable;
  }

  PyObject getPyObject() {
    return target;
  }

  static Object proxy(PyObject target, Class<?>... types) {
    return create(new PyProxyHandler(target, false), types);
  }

  /** Implements a functional interface by calling the object. */
  static Object function(PyObject target, int type) {
    return create(new PyProxyHandler(target, true), Types.byId(type));
  }

  private static Object create(PyProxyHandler handler, Class<?>... types) {
    ClassLoader loader = null;
    for (int i = 0; i < types.length && loader == null; i++) {
      loader = types[i].getClassLoader();
    }
    return Proxy.newProxyInstance(loader, types, handler);
  }

  @Override
  public Object invoke(Object proxy, Method method, Object[] args) throws Throwable {
    try {
      return dispatch(proxy, method, args);
    } catch (RuntimeException e) {
      throw Errors.asDeclared(e, method.getExceptionTypes());
    }
  }

  private Object dispatch(Object proxy, Method method, Object[] args) throws Throwable {
    Class<?> owner = method.getDeclaringClass();
    String name = method.getName();
    int count = args == null ? 0 : args.length;
    if (owner == Object.class) {
      return switch (name) {
        case "hashCode" -> Long.hashCode(target.hash());
        case "equals" -> target.eq(args[0]);
        default -> target.str();
      };
    }
    if (method.isDefault()) {
      return invokeDefault(proxy, method, args);
    }
    if (signatures == null) {
      signatures = Signature.of(proxy.getClass());
    }
    Signature signature = signatures.get(method);
    if (callable) {
      try (Frame frame = Frame.open(Run.current(), 0, 1 + count)) {
        return signature.finish(signature.addAll(frame.handle(target), args), true);
      }
    }
    if (count == 0
        && method.getReturnType() == void.class
        && name.equals("close")
        && AutoCloseable.class.isAssignableFrom(owner)) {
      target.close();
      return null;
    }
    try (Frame frame = Frame.method(name, count)) {
      return signature.finish(signature.addAll(frame.handle(target), args), false);
    }
  }

  private static Object invokeDefault(Object proxy, Method method, Object[] args) throws Throwable {
    Class<?> owner = method.getDeclaringClass();
    if (Modifier.isPublic(owner.getModifiers())
        && owner.getModule().isExported(owner.getPackageName())) {
      return InvocationHandler.invokeDefault(proxy, method, args);
    }
    // invokeDefault refuses an interface that this class cannot see, and its module need not be
    // open.
    return ((MethodHandles.Lookup) Natives.ask(Abi.ASK_TRUSTED_LOOKUP))
        .unreflectSpecial(method, owner)
        .asFixedArity()
        .bindTo(proxy)
        .invokeWithArguments(args == null ? new Object[0] : args);
  }
}
