package org.jpy;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.LambdaConversionException;
import java.lang.invoke.LambdaMetafactory;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Implements a functional interface by a Python callable. A proxy would box every value, so this
 * strings method handles together, which the JIT compiler turns into plain code.
 */
final class Functions {
  /** For each interface, what takes a callable and makes the function. */
  private static final ClassValue<MethodHandle> MAKERS =
      new ClassValue<>() {
        @Override
        protected MethodHandle computeValue(Class<?> type) {
          try {
            return maker(type, abstractMethods(type));
          } catch (ReflectiveOperationException | LambdaConversionException e) {
            throw new IllegalArgumentException("cannot implement " + type.getName(), e);
          }
        }
      };

  private Functions() {}

  static <T> T implement(Class<T> type, PyObject callable) {
    if (!callable.isCallable()) {
      throw new IllegalArgumentException("a Python " + callable.typeName() + " is not callable");
    }
    MethodHandle maker = MAKERS.get(type);
    callable.handle.kept = true;
    try {
      return type.cast(maker.invoke(callable));
    } catch (Throwable e) {
      throw Errors.unchecked(e);
    }
  }

  /** Returns the one method, in each form that the interface and its bases give it. */
  private static List<Method> abstractMethods(Class<?> type) {
    List<Method> forms = new ArrayList<>(Arrays.asList(type.getMethods()));
    forms.removeIf(m -> !Modifier.isAbstract(m.getModifiers()) || isObjects(m));
    boolean one =
        forms.stream().map(m -> m.getName() + "/" + m.getParameterCount()).distinct().count() == 1;
    for (Method narrowest : forms) {
      if (type.isInterface() && one && forms.stream().allMatch(m -> narrows(narrowest, m))) {
        forms.remove(narrowest);
        forms.add(0, narrowest);
        return forms;
      }
    }
    throw new IllegalArgumentException(
        type.getName() + " is not an interface with one abstract method");
  }

  private static boolean isObjects(Method method) {
    return Arrays.stream(Object.class.getMethods())
        .anyMatch(m -> m.getName().equals(method.getName()) && typeOf(m).equals(typeOf(method)));
  }

  private static boolean narrows(Method narrow, Method wide) {
    for (int i = 0; i < narrow.getParameterCount(); i++) {
      if (!wide.getParameterTypes()[i].isAssignableFrom(narrow.getParameterTypes()[i])) {
        return false;
      }
    }
    return wide.getReturnType().isAssignableFrom(narrow.getReturnType());
  }

  private static MethodType typeOf(Method method) {
    return methodType(method.getReturnType(), method.getParameterTypes());
  }

  private static MethodHandle maker(Class<?> type, List<Method> forms)
      throws ReflectiveOperationException, LambdaConversionException {
    Method method = forms.get(0);
    MethodType shape = typeOf(method);
    MethodHandle call = MethodHandles.identity(Frame.class);
    Signature signature = Signature.of(type).get(method);
    for (int i = 0; i < shape.parameterCount(); i++) {
      call =
          MethodHandles.collectArguments(
              adder(shape.parameterType(i), signature.copyName(i)), 0, call);
    }
    call = MethodHandles.filterReturnValue(call, finisher(shape.returnType(), signature));
    call = MethodHandles.tryFinally(call, closer(shape.returnType()));
    MethodHandle open = own("open", Frame.class, int.class, PyObject.class);
    call =
        MethodHandles.filterArguments(
            call, 0, MethodHandles.insertArguments(open, 0, shape.parameterCount()));
    // The class of the function lies in the interface's package, and so cannot name PyObject.
    call = call.asType(shape.insertParameterTypes(0, Object.class));

    List<Object> options = new ArrayList<>(List.of(shape, MethodHandles.exactInvoker(call.type())));
    List<MethodType> bridges = forms.stream().map(Functions::typeOf).distinct().skip(1).toList();
    options.addAll(List.of(shape, LambdaMetafactory.FLAG_BRIDGES, bridges.size()));
    options.addAll(bridges);
    return LambdaMetafactory.altMetafactory(
            ((MethodHandles.Lookup) Natives.ask(Abi.ASK_TRUSTED_LOOKUP)).in(type),
            method.getName(),
            methodType(type, MethodHandle.class, Object.class),
            options.toArray())
        .getTarget()
        .bindTo(call);
  }

  private static MethodHandle adder(Class<?> type, String copyName)
      throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    if (copyName != null) {
      MethodHandle copy =
          lookup.findVirtual(
              Frame.class, "copy", methodType(Frame.class, Object.class, String.class));
      return MethodHandles.insertArguments(copy, 2, copyName)
          .asType(methodType(Frame.class, Frame.class, type));
    }
    MethodHandle add =
        type.isPrimitive()
            ? lookup.findVirtual(Frame.class, "number", methodType(Frame.class, widest(type)))
            : MethodHandles.insertArguments(
                lookup.findVirtual(
                    Frame.class, "add", methodType(Frame.class, Object.class, Class.class)),
                2,
                type);
    return add.asType(methodType(Frame.class, Frame.class, type));
  }

  private static Class<?> widest(Class<?> primitive) {
    if (primitive == float.class || primitive == double.class) {
      return double.class;
    }
    return primitive == boolean.class ? boolean.class : long.class;
  }

  private static MethodHandle finisher(Class<?> type, Signature signature)
      throws ReflectiveOperationException {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    if (type == void.class) {
      return lookup.findVirtual(Frame.class, "toNothing", methodType(void.class));
    } else if (!Target.isPlain(type)) {
      MethodHandle finish =
          lookup.bind(signature, "finish", methodType(Object.class, Frame.class, boolean.class));
      return MethodHandles.insertArguments(finish, 1, true).asType(methodType(type, Frame.class));
    }
    Class<?> made = type.isPrimitive() ? widest(type) : Object.class;
    String name = !type.isPrimitive() ? "to" : made == double.class ? "toDouble" : "toLong";
    MethodHandle finish =
        lookup.findVirtual(
            Frame.class, name, methodType(made == boolean.class ? long.class : made, Class.class));
    return MethodHandles.explicitCastArguments(
        MethodHandles.insertArguments(finish, 1, type), methodType(type, Frame.class));
  }

  /** Takes what was thrown, the result if there is one, and the frame. */
  private static MethodHandle closer(Class<?> result) throws ReflectiveOperationException {
    MethodHandle close =
        MethodHandles.lookup().findVirtual(Frame.class, "close", methodType(void.class));
    if (result != void.class) {
      close = MethodHandles.collectArguments(MethodHandles.identity(result), 1, close);
    }
    return MethodHandles.dropArguments(close, 0, Throwable.class);
  }

  private static MethodHandle own(String name, Class<?> result, Class<?>... parameters)
      throws ReflectiveOperationException {
    return MethodHandles.lookup().findStatic(Functions.class, name, methodType(result, parameters));
  }

  private static Frame open(int arguments, PyObject callable) {
    Frame frame = Frame.open(Run.current(), 0, 1 + arguments);
    try {
      return frame.handle(callable);
    } catch (RuntimeException | Error e) {
      frame.close();
      throw e;
    }
  }
}
