package org.jpy;

import java.io.FileNotFoundException;
import java.lang.ref.Reference;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Objects;

/**
 * A handle to a Python object. It owns one reference, and is safe for concurrent use.
 *
 * <p>{@link #close} releases the reference at once. If the handle is dropped instead, Java's
 * collector queues the reference, and the system property {@code PyObject.cleanup} says who
 * releases it:
 *
 * <ul>
 *   <li>{@code adaptive}, the default: threads that hold the GIL anyway, in slices of about 0.1 ms,
 *       and a worker when they are idle. When memory grows it asks for the cheapest collection that
 *       helps, and it frees loops that cross both heaps.
 *   <li>{@code deferred}: whoever leaves a call into Python. It needs no thread and never waits for
 *       the GIL, but frees nothing while the program is idle, and one call may get a long backlog.
 *   <li>{@code thread}: a worker that wakes once a second, as in jpy 1.x. Callers do no cleanup,
 *       but it competes with them for the GIL, and falls behind fast ones.
 *   <li>{@code init}: whoever makes a handle, as in jpy before 1.0. A constructor can then block on
 *       the GIL.
 *   <li>{@code manual}: whoever calls {@link #cleanup}. Choose it to decide where destructors run.
 * </ul>
 *
 * <p>A closed handle, or one from before a restart, throws {@link IllegalStateException}. A Python
 * exception arrives as {@link KeyError}, {@link StopIteration} or a plain {@link RuntimeException};
 * {@link org.gojpy.PythonException#of} gives the original.
 */
public class PyObject implements AutoCloseable {
  private static final int INTS = 1 << Abi.KIND_INT | 1 << Abi.KIND_BIG_INT | 1 << Abi.KIND_BOOL;

  final Handle handle;

  // The kind and the immutable value that came with the pointer, which saves a second crossing.
  private final int kind;
  private final long bits;
  private final String text;

  /** During a cycle pass, or while the handle is marked, what the Python object refers to. */
  Object mirror;

  PyObject(long pointer) {
    this(pointer, Run.currentNumber());
  }

  PyObject(long pointer, boolean fromJNI) {
    this(pointer);
  }

  PyObject(long pointer, int run) {
    this(pointer, run, Abi.KIND_OBJECT, 0, null);
  }

  PyObject(long pointer, int run, int kind, long bits, String text) {
    if (pointer == 0) {
      throw new IllegalArgumentException("pointer == 0");
    }
    this.kind = kind;
    this.bits = bits;
    this.text = text;
    handle = Handle.track(this, pointer, run);
    HandleScope.adopt(handle, 0);
  }

  /** Go makes the handles in the result of a call through this. */
  private static PyObject result(long pointer, int run) {
    PyObject made = new PyObject(pointer, run);
    HandleScope.adopt(made.handle, 1);
    return made;
  }

  /**
   * Releases one batch of the handles that Java's collector has found dead, under any strategy.
   *
   * @return how many, at most {@code PyObject.batch_close_size}
   */
  public static int cleanup() {
    Natives.require();
    return ((Long) Natives.ask(Abi.ASK_CLEANUP)).intValue();
  }

  /** Runs code in {@code __main__}. The result holds None unless the code is an expression. */
  public static PyObject executeCode(String code, PyInputMode mode) {
    return executeCode(code, mode, null, null);
  }

  /**
   * Runs code in the given namespaces. Each is a dict's handle or view, which is used in place, or
   * a map, which is copied in and out. Null globals are those of {@code __main__}, and null locals
   * are the globals.
   */
  public static PyObject executeCode(String code, PyInputMode mode, Object globals, Object locals) {
    Objects.requireNonNull(code, "code must not be null");
    Objects.requireNonNull(mode, "mode must not be null");
    int run = Run.current().number;
    return adopt(PyLib.executeCode(code, mode.value(), globals, locals), run);
  }

  /** Runs a file in {@code __main__}. */
  public static PyObject executeScript(String script, PyInputMode mode)
      throws FileNotFoundException {
    return executeScript(script, mode, null, null);
  }

  /**
   * Runs a file, with namespaces as for {@link #executeCode(String, PyInputMode, Object, Object)}.
   */
  public static PyObject executeScript(
      String script, PyInputMode mode, Object globals, Object locals) throws FileNotFoundException {
    Objects.requireNonNull(script, "script must not be null");
    Objects.requireNonNull(mode, "mode must not be null");
    int run = Run.current().number;
    return adopt(PyLib.executeScript(script, mode.value(), globals, locals), run);
  }

  private static PyObject adopt(long pointer, int run) {
    try {
      return new PyObject(pointer, run);
    } catch (OutOfMemoryError | StackOverflowError e) {
      PyLib.decRef(pointer);
      throw e;
    }
  }

  /** Releases the reference: at once, or when the calls that use it end. It may be called again. */
  @Override
  public final void close() {
    handle.close();
    mirror = null;
    Reference.reachabilityFence(this);
  }

  /** Returns the object's address, which is its {@code id()}. It is valid while the handle is. */
  public final long getPointer() {
    handle.exposed = true;
    if (handle.isMarked() && isUsable()) {
      Mirrors.barrier(handle);
    }
    return identity();
  }

  private long identity() {
    handle.checkOpen();
    Reference.reachabilityFence(this);
    return handle.pointer;
  }

  /** Returns the value of an int that fits. */
  public int getIntValue() {
    return knows(Abi.KIND_INT) && bits == (int) bits ? (int) bits : apply("index", int.class);
  }

  /** Returns the value of an int that fits. */
  public long getLongValue() {
    return knows(Abi.KIND_INT) ? bits : apply("index", long.class);
  }

  /** Returns the value of a number that a double holds exactly. */
  public double getDoubleValue() {
    return knows(Abi.KIND_FLOAT) ? Double.longBitsToDouble(bits) : apply("real", double.class);
  }

  /** Reports whether the object is {@code True}, or a true boolean of NumPy's. */
  public boolean getBooleanValue() {
    return knows(Abi.KIND_BOOL) ? bits != 0 : ask("is_true");
  }

  /** Returns the text of a str, or null for None. */
  public String getStringValue() {
    return knows(Abi.KIND_TEXT) ? text : apply("text", String.class);
  }

  /** Returns the Java form of None, a bool, number or str, or a Java object's wrapper. */
  public Object getObjectValue() {
    return convert(Abi.NAME_SELF, Object.class);
  }

  /** Returns the items of a sequence, the array behind a wrapper, or null for None. */
  @SuppressWarnings("unchecked")
  public <T> T[] getObjectArrayValue(Class<? extends T> itemType) {
    return (T[]) convert(Abi.NAME_SELF, PyLib.arrayOf(itemType));
  }

  /** Returns the object's Python type. */
  public PyObject getType() {
    try (Frame frame = Frame.host("type", 1)) {
      return frame.handle(this).toHandle();
    }
  }

  /** Reports whether the object is a dict. */
  public boolean isDict() {
    return is(1 << Abi.KIND_DICT, "is_dict");
  }

  /** Reports whether the object is a list. */
  public boolean isList() {
    return is(1 << Abi.KIND_LIST, "is_list");
  }

  /** Reports whether the object is a tuple. */
  public boolean isTuple() {
    return is(1 << Abi.KIND_TUPLE, "is_tuple");
  }

  /** Reports whether the object is True or False. */
  public boolean isBoolean() {
    return is(1 << Abi.KIND_BOOL, "is_bool");
  }

  /** Reports whether the object is an int or a bool. */
  public boolean isInt() {
    return is(INTS, "is_int");
  }

  /** Reports whether the object is an int or a bool. */
  public boolean isLong() {
    return is(INTS, "is_int");
  }

  /** Reports whether the object is a float. */
  public boolean isFloat() {
    return is(1 << Abi.KIND_FLOAT, "is_float");
  }

  /** Reports whether the object is a str. */
  public boolean isString() {
    return is(1 << Abi.KIND_TEXT | 1 << Abi.KIND_STR, "is_str");
  }

  /** Reports whether the object is None. */
  public boolean isNone() {
    return is(1 << Abi.KIND_NONE, "is_none");
  }

  /** Reports whether the object is callable. */
  public boolean isCallable() {
    return ask("callable");
  }

  /** Reports whether the object is a function written in Python. */
  public boolean isFunction() {
    return ask("is_function");
  }

  /** Reports whether the object is a module. */
  public boolean isModule() {
    return ask("is_module");
  }

  /** Reports whether the object has a type that {@link #getObjectValue} takes. */
  public boolean isConvertible() {
    return ask("is_convertible");
  }

  /** Returns a live view of a list, which shares this handle. */
  public List<PyObject> asList() {
    if (!isList()) {
      throw new ClassCastException("cannot view a Python " + typeName() + " as a list");
    }
    return new PyListWrapper(this);
  }

  /** Returns a live view of a dict, which shares this handle. */
  public PyDictWrapper asDict() {
    if (!isDict()) {
      throw new ClassCastException("cannot view a Python " + typeName() + " as a dict");
    }
    return new PyDictWrapper(this);
  }

  /** Returns an attribute. */
  public PyObject getAttribute(String name) {
    try (Frame frame = Frame.host("getattr", 2)) {
      return frame.handle(this).name(named(name)).toHandle();
    }
  }

  /** Returns an attribute, converted to a type. A null type is Object. */
  public <T> T getAttribute(String name, Class<? extends T> valueType) {
    try (Frame frame = Frame.host("getattr", 2)) {
      return frame.handle(this).name(named(name)).to(valueType);
    }
  }

  /** Sets an attribute to a value, converted by its runtime class. */
  public <T> void setAttribute(String name, T value) {
    setAttribute(name, value, null);
  }

  /** Sets an attribute to a value, converted by its declared type. */
  public <T> void setAttribute(String name, T value, Class<? extends T> valueType) {
    try (Frame frame = Frame.host("setattr", 3)) {
      frame
          .handle(this)
          .name(named(name))
          .add(Assignment.widen(value, valueType), valueType)
          .toNothing();
    }
  }

  /** Deletes an attribute. */
  public void delAttribute(String name) {
    try (Frame frame = Frame.host("delattr", 2)) {
      frame.handle(this).name(named(name)).toNothing();
    }
  }

  /** Reports whether the object has an attribute. */
  public boolean hasAttribute(String name) {
    try (Frame frame = Frame.host("has_attribute", 2)) {
      return frame.handle(this).name(named(name)).to(Boolean.class);
    }
  }

  /** The same as {@link #call(String, Object...)}. */
  public PyObject callMethod(String name, Object... args) {
    return call(name, args);
  }

  /** Calls an attribute, with arguments converted by their runtime classes. */
  public PyObject call(String name, Object... args) {
    try (Frame frame = Frame.method(named(name), args.length)) {
      return frame.handle(this).addAll(args.length, args, null).toHandle();
    }
  }

  /** Calls an attribute, converting the arguments and the result by the given types. */
  public <T> T call(Class<T> returnType, String name, Class<?>[] paramTypes, Object[] args) {
    Objects.requireNonNull(returnType, "returnType must not be null");
    if (paramTypes.length != args.length) {
      throw new IllegalArgumentException(
          paramTypes.length + " types were given for " + args.length + " arguments");
    }
    for (int i = 0; i < args.length; i++) {
      Objects.requireNonNull(paramTypes[i], "a parameter type must not be null");
      Objects.requireNonNull(args[i], "an argument must not be null");
    }
    try (Frame frame = Frame.method(named(name), args.length)) {
      return frame.handle(this).addAll(args.length, args, paramTypes).to(returnType);
    }
  }

  /** Calls an attribute with one typed argument. */
  public <T, A0> T call(Class<T> returnType, String name, Class<A0> type0, A0 arg0) {
    return call(returnType, name, new Class<?>[] {type0}, new Object[] {arg0});
  }

  /** Calls an attribute with two typed arguments. */
  public <T, A0, A1> T call(
      Class<T> returnType, String name, Class<A0> type0, A0 arg0, Class<A1> type1, A1 arg1) {
    return call(returnType, name, new Class<?>[] {type0, type1}, new Object[] {arg0, arg1});
  }

  /** Calls an attribute with three typed arguments. */
  public <T, A0, A1, A2> T call(
      Class<T> returnType,
      String name,
      Class<A0> type0,
      A0 arg0,
      Class<A1> type1,
      A1 arg1,
      Class<A2> type2,
      A2 arg2) {
    return call(
        returnType, name, new Class<?>[] {type0, type1, type2}, new Object[] {arg0, arg1, arg2});
  }

  /**
   * Returns an implementation of an interface that calls the object. It shares this handle. Results
   * get the declared types, as by {@link org.gojpy.Bridge#toJava}, and so may be lists, records or
   * streams. Arguments stay Java objects, unless they are marked {@link org.gojpy.ByValue}.
   */
  public <T> T createProxy(Class<T> type) {
    Objects.requireNonNull(type, "type must not be null");
    return type.cast(createProxy(PyLib.CallableKind.METHOD, type));
  }

  /** Returns an implementation of several interfaces. The kind makes no difference. */
  public Object createProxy(PyLib.CallableKind callableKind, Class<?>... types) {
    PyLib.assertPythonRuns();
    handle.kept = true;
    return PyProxyHandler.proxy(this, types);
  }

  /** Returns the handle behind a proxy, or null for any other object. */
  public static PyObject unwrapProxy(Object object) {
    return object instanceof Proxy
            && Proxy.isProxyClass(object.getClass())
            && Proxy.getInvocationHandler(object) instanceof PyProxyHandler handler
        ? handler.getPyObject()
        : null;
  }

  /** The same as {@link #str}. */
  @Override
  public final String toString() {
    return str();
  }

  /** Returns Python's {@code str} of the object. */
  public final String str() {
    return convert(Abi.NAME_STR, String.class);
  }

  /** Returns Python's {@code repr} of the object. */
  public final String repr() {
    return apply("repr", String.class);
  }

  /** Returns Python's {@code hash} of the object. */
  public final long hash() {
    return convert(Abi.NAME_HASH, long.class);
  }

  /** Returns the truth of Python's {@code ==}. Null is None. */
  public final boolean eq(Object other) {
    try (Frame frame = Frame.host("equal", 2)) {
      return frame.handle(this).add(other).to(Boolean.class);
    }
  }

  /** Reports whether the other is a handle to the very same Python object. */
  @Override
  public final boolean equals(Object other) {
    return this == other
        || other instanceof PyObject that
            && identity() == that.identity()
            && handle.run == that.handle.run;
  }

  /** Returns the hash code of the object's address. */
  @Override
  public final int hashCode() {
    return Long.hashCode(identity());
  }

  /** Returns the item, or null if there is no such key. */
  PyObject dictGet(Object key) {
    PyObject found;
    try (Frame frame = Frame.host("lookup", 2)) {
      found = frame.handle(this).add(key).toHandle();
    }
    if (found.handle.pointer != Run.current().host) {
      return found;
    }
    found.close();
    return null;
  }

  /** Returns the value that came with the pointer, or null if none did. */
  Value known() {
    handle.check();
    return switch (kind) {
      case Abi.KIND_NONE -> new Value(Abi.FORM_NONE, null);
      case Abi.KIND_BOOL -> new Value(Abi.FORM_BOOL, bits != 0);
      case Abi.KIND_INT -> new Value(Abi.FORM_INT, bits);
      case Abi.KIND_FLOAT -> new Value(Abi.FORM_FLOAT, Double.longBitsToDouble(bits));
      case Abi.KIND_TEXT -> new Value(Abi.FORM_STR, text);
      default -> null;
    };
  }

  /** Returns another handle to the object. */
  PyObject duplicate() {
    try (Frame frame = Frame.value()) {
      return frame.handle(this).toHandle();
    }
  }

  boolean isUsable() {
    return !handle.isEnded() && handle.run == Run.currentNumber();
  }

  /** Returns the pointer with a new reference. */
  long newReference() {
    handle.acquire(Run.current());
    Reference.reachabilityFence(this);
    try {
      Natives.ask(Abi.ASK_INCREMENT, handle.pointer, null);
      return handle.pointer;
    } finally {
      handle.done();
    }
  }

  String typeName() {
    return apply("type_name", String.class);
  }

  boolean ask(String function) {
    return apply(function, Boolean.class);
  }

  private <T> T apply(String function, Class<T> result) {
    try (Frame frame = Frame.host(function, 1)) {
      return frame.handle(this).to(result);
    }
  }

  private <T> T convert(int name, Class<T> type) {
    try (Frame frame = Frame.open(Run.current(), name, 1)) {
      return frame.handle(this).to(type);
    }
  }

  /** Asks the function only if the kind, which no object can change, is not known. */
  private boolean is(int kinds, String function) {
    return knows(Abi.KIND_OBJECT) ? ask(function) : (kinds >> kind & 1) != 0;
  }

  private boolean knows(int wanted) {
    handle.check();
    Reference.reachabilityFence(this);
    return kind == wanted;
  }

  private static String named(String name) {
    return Objects.requireNonNull(name, "name must not be null");
  }
}
