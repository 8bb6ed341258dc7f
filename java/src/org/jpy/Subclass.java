package org.jpy;

import static java.lang.invoke.MethodType.methodType;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.gojpy.internal.Derived;

/**
 * The Java class that stands for a Python class, and its loader. The jpy module calls the public
 * methods, and Go some of the others.
 *
 * <p>The class has no constructor. Go allocates an instance, joins it to its Python object, and
 * only then runs a constructor of the base, which may therefore call overrides.
 */
final class Subclass extends ClassLoader {
  private static final String PEER = "python$";

  /** A class statement may run again and again, and classes that cross the border stay loaded. */
  private static final Map<Object, Class<?>> MADE = new ConcurrentHashMap<>();

  static {
    registerAsParallelCapable();
  }

  private final List<Class<?>> types;
  private final Map<Object, Method> inherited;
  private final List<Overriding> overrides = new ArrayList<>();
  private final Class<?> made;
  private final Field peer;
  private final Signature.Table signatures;

  private Subclass(String name, List<Class<?>> types, List<String> wanted)
      throws NoSuchFieldException {
    super(null);
    this.types = new ArrayList<>(types);
    this.types.add(Derived.class);
    inherited = Inheritance.methods(types);
    Map<String, String> names = new HashMap<>();
    for (int i = 0; i < wanted.size(); i += 2) {
      names.put(wanted.get(i), wanted.get(i + 1));
    }
    ClassFile file = new ClassFile(name, types.get(0), this.types.subList(1, this.types.size()));
    int field = file.field(Modifier.PRIVATE | ClassFile.SYNTHETIC, PEER, Function.class);
    for (Method method : inherited.values()) {
      String python = names.get(label(method));
      if (python != null && !Modifier.isFinal(method.getModifiers())) {
        write(file, field, method, overrides.size());
        overrides.add(new Overriding(method, python));
      }
    }
    byte[] bytes = file.toBytes();
    made = defineClass(name, bytes, 0, bytes.length);
    signatures = Signature.of(made);
    peer = made.getDeclaredField(PEER);
    peer.setAccessible(true);
  }

  /** Writes {@code return python$.apply(new Object[] {this, arguments…, number})}. */
  private static void write(ClassFile file, int field, Method method, int number) {
    List<Class<?>> items =
        Inheritance.shape(method).insertParameterTypes(0, Object.class).parameterList();
    ClassFile.Code code = file.new Code().loadThis().add(ClassFile.GETFIELD, field);
    code.push(items.size() + 1).add(ClassFile.ANEWARRAY, file.type(Object.class));
    for (int i = 0; i < items.size(); i++) {
      code.add(ClassFile.DUP)
          .push(i)
          .loadNext(items.get(i))
          .box(items.get(i))
          .add(ClassFile.AASTORE);
    }
    code.add(ClassFile.DUP).push(items.size()).push(number).box(int.class).add(ClassFile.AASTORE);
    code.call(false, Function.class, "apply", methodType(Object.class, Object.class));
    int access = Modifier.isPublic(method.getModifiers()) ? Modifier.PUBLIC : Modifier.PROTECTED;
    file.method(
        access, method.getName(), Inheritance.shape(method), code.unbox(method.getReturnType()));
  }

  /** The supertypes may come from loaders that do not know each other. */
  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    for (Class<?> type : types) {
      if (type.getName().equals(name)) {
        return type;
      }
    }
    for (Class<?> type : types) {
      try {
        return Class.forName(name, false, type.getClassLoader());
      } catch (ClassNotFoundException e) {
        continue;
      }
    }
    throw new ClassNotFoundException(name);
  }

  /** Python tells methods apart by name and number of parameters. No Java name has a slash. */
  private static String label(Method method) {
    return method.getName() + "/" + method.getParameterCount();
  }

  /** Lists what a subclass would inherit, as a label, a slash, and abstract, final or open. */
  public static Object[] methods(Class<?>[] types) {
    List<String> all = new ArrayList<>();
    for (Method method : Inheritance.methods(List.of(types)).values()) {
      int modifiers = method.getModifiers();
      if (Modifier.isAbstract(modifiers)) {
        all.add(label(method) + "/abstract");
      } else if (!Modifier.isFinal(modifiers)) {
        all.add(label(method) + "/open");
      } else if (method.getDeclaringClass() != Object.class) { // Python's wait means no harm.
        all.add(label(method) + "/final");
      }
    }
    return all.toArray();
  }

  public static boolean isAbstract(Class<?> type) {
    return (type.getModifiers() & (Modifier.ABSTRACT | Modifier.FINAL)) == Modifier.ABSTRACT;
  }

  /**
   * Returns a class that extends the first of the types and implements the others. wanted has, for
   * each override, its label and its name in Python.
   */
  public static Class<?> define(String name, Class<?>[] types, String[] wanted)
      throws NoSuchFieldException {
    Object key = List.of(name, List.of(types), List.of(wanted));
    if (!MADE.containsKey(key)) {
      MADE.putIfAbsent(key, new Subclass(name, List.of(types), List.of(wanted)).made);
    }
    return MADE.get(key);
  }

  /**
   * Returns the implementation that Python means when it calls a method of a base, or null if it
   * has not overridden it.
   */
  static Method implementation(Class<?> made, Method called) {
    Subclass self = (Subclass) made.getClassLoader();
    Method found = self.inherited.get(Inheritance.key(called));
    // If there is none, it has become a bridge to a narrower method.
    if (self.overrides.stream()
        .map(Overriding::method)
        .noneMatch(m -> found == null ? label(m).equals(label(called)) : m == found)) {
      return null;
    }
    Method meant = Modifier.isAbstract(called.getModifiers()) && found != null ? found : called;
    if (Modifier.isAbstract(meant.getModifiers())) {
      throw new AbstractMethodError(meant + " has no implementation to call");
    }
    return meant;
  }

  /** Joins an instance that has yet to be constructed to its Python object. */
  static void join(Object instance, PyObject python) throws IllegalAccessException {
    python.handle.kept = true;
    Subclass self = (Subclass) instance.getClass().getClassLoader();
    self.peer.set(instance, self.new Peer(instance, python));
  }

  /** Returns the Python object that an instance stands for, or null if it has none any more. */
  static PyObject python(Derived instance) throws IllegalAccessException {
    return instance.getClass().getClassLoader() instanceof Subclass self
            && self.peer.get(instance) instanceof Peer peer
            && peer.owner == instance
            && peer.python.isUsable()
        ? peer.python
        : null;
  }

  /** Carries the calls of one instance's overrides. */
  private final class Peer implements Function<Object[], Object> {
    private final Object owner;
    private final PyObject python;

    Peer(Object owner, PyObject python) {
      this.owner = owner;
      this.python = python;
    }

    @Override
    public Object apply(Object[] call) {
      if (call[0] != owner) {
        throw new IllegalStateException(
            "a clone of a " + made.getName() + " has no Python object (override clone)");
      }
      return overrides.get((Integer) call[call.length - 1]).call(python, signatures, call);
    }
  }
}
