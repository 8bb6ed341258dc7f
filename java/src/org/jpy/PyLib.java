package org.jpy;

import java.io.File;
import java.io.FileNotFoundException;
import java.util.Objects;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/**
 * Starts and stops the process's Python interpreter.
 *
 * <p>The package-private methods take borrowed pointers, and a pointer that they return is a new
 * reference.
 */
public class PyLib {
  private static final int LONGEST_SETTING = 255;

  private static volatile String pythonHome;
  private static volatile String programName;

  /** What a proxy's methods stand for. Both kinds act alike. */
  public enum CallableKind {
    /** Functions of a module. */
    FUNCTION,
    /** Methods of an object. */
    METHOD
  }

  /** Switches traces to standard output on and off. Python's {@code jpy.diag} shares the flags. */
  public static class Diag {
    /** No traces. */
    public static final int F_OFF = 0;

    /** The resolution of Java types. */
    public static final int F_TYPE = Abi.TRACE_TYPES;

    /** The choice among overloads. */
    public static final int F_METH = Abi.TRACE_METHODS;

    /** The running of code. */
    public static final int F_EXEC = Abi.TRACE_EXECUTION;

    /** Buffers that are copied or shared. */
    public static final int F_MEM = Abi.TRACE_MEMORY;

    /** The start and end of the JVM. */
    public static final int F_JVM = Abi.TRACE_JVM;

    /** Exceptions that cross the border. */
    public static final int F_ERR = Abi.TRACE_ERRORS;

    /** All traces. */
    public static final int F_ALL = 255;

    static {
      dummyMethodForInitialization();
    }

    private Diag() {}

    /** Returns the flags in force. */
    public static int getFlags() {
      return ((Long) Natives.ask(Abi.ASK_DIAGNOSTICS, -1, null)).intValue();
    }

    /** Sets the flags. */
    public static void setFlags(int flags) {
      Natives.ask(Abi.ASK_DIAGNOSTICS, Integer.toUnsignedLong(flags), null);
    }
  }

  static {
    PyLibConfig.getProperties();
    Natives.require();
    PyLibInitializer.pyLibInitialized = true;
  }

  private PyLib() {}

  static void dummyMethodForInitialization() {}

  /** Returns {@code jpy.jpyLib} as an absolute path, or if that is not set the running program. */
  public static String getDllFilePath() {
    String given = System.getProperty(PyLibConfig.JPY_LIB_KEY);
    return given != null
        ? new File(given).getAbsolutePath()
        : ProcessHandle.current().info().command().orElse("");
  }

  /** Throws unless Python runs. */
  public static void assertPythonRuns() {
    Run.current();
  }

  /** Reports whether Python is up and accepts calls. */
  public static boolean isPythonRunning() {
    return (Boolean) Natives.ask(Abi.ASK_IS_RUNNING);
  }

  /**
   * Starts Python unless it runs, and puts folders at the front of {@code sys.path}. The settings
   * are read from the system properties at each real start.
   */
  public static void startPython(String... extraPaths) {
    startPython(Diag.F_OFF, extraPaths);
  }

  /** As {@link #startPython(String...)}, and sets the flags of {@link Diag} unless they are 0. */
  public static void startPython(int flags, String... extraPaths) {
    String library = System.getProperty(PyLibConfig.JPY_LIB_KEY);
    String[] paths = new String[1 + extraPaths.length];
    paths[0] = library == null ? null : importFolder(new File(library).getAbsoluteFile());
    for (int i = 0; i < extraPaths.length; i++) {
      paths[1 + i] = new File(extraPaths[i]).getAbsolutePath();
    }
    int wanted = flags | (Boolean.getBoolean("jpy.debug") ? Diag.F_EXEC : 0);
    if (wanted != 0) {
      Diag.setFlags(wanted);
    }
    startPython0(paths);
  }

  /** Returns the folder from which a module is imported. A package's own would expose its parts. */
  private static String importFolder(File module) {
    return (module.getName().equals("__init__.py") ? module.getParentFile() : module).getParent();
  }

  static boolean startPython0(String... paths) {
    Natives.ask(Abi.ASK_START, 0, choice());
    try (Frame frame = Frame.host("prepend_paths", paths.length)) {
      frame.addAll(paths.length, paths, null).toNothing();
    }
    return true;
  }

  /** Returns the Python that the two setters point to, or null. */
  private static String choice() {
    File program = programName == null ? null : new File(programName);
    if (program != null && program.isFile() && program.getName().startsWith("python")) {
      return program.getAbsolutePath();
    }
    return pythonHome;
  }

  /** Returns {@code sys.version}. Python need not run. */
  public static String getPythonVersion() {
    return (String) Natives.ask(Abi.ASK_VERSION, 0, choice());
  }

  /**
   * Waits for calls in flight, releases what is queued, and finalises Python. Handles that are
   * still open become stale. If Python is the main program, or {@code jpy.stopIsNoOp} is true, it
   * only cleans up.
   *
   * @throws RuntimeException if this is not the thread that started Python, or the calls outlast
   *     {@code gojpy.stop_wait_millis}. Python then runs on.
   */
  public static void stopPython() {
    PyObject.cleanup();
    if (!Boolean.getBoolean("jpy.stopIsNoOp")) {
      stopPython0();
    }
  }

  static void stopPython0() {
    TimeLimit.spare(TimeLimit.OWN_WORK, () -> Natives.ask(Abi.ASK_STOP));
  }

  /** Chooses the Python installation for the next start. It refuses 256 characters or more. */
  public static boolean setPythonHome(String home) {
    boolean fits = home.length() <= LONGEST_SETTING;
    if (fits) {
      pythonHome = home;
    }
    return fits;
  }

  /**
   * Chooses the Python for the next start, if the name is a Python executable's path. It refuses
   * 256 characters or more.
   */
  public static boolean setProgramName(String name) {
    boolean fits = name.length() <= LONGEST_SETTING;
    if (fits) {
      programName = name;
    }
    return fits;
  }

  /**
   * Runs statements in {@code __main__}.
   *
   * @return 0, or -1 after printing the traceback
   * @deprecated {@link PyObject#executeCode(String, PyInputMode)} throws instead.
   */
  @Deprecated
  public static int execScript(String script) {
    try (Frame frame = Frame.host("run_and_report", 1)) {
      return frame.add(Objects.requireNonNull(script, "script must not be null")).to(Integer.class);
    }
  }

  /** Returns the globals of {@code __main__}. */
  public static PyObject getMainGlobals() {
    return obtain("main_globals");
  }

  /** Returns the globals of this thread's innermost Python frame, or null if it has none. */
  public static PyObject getCurrentGlobals() {
    return obtain("current_globals");
  }

  /** Returns the locals of this thread's innermost Python frame, or null if it has none. */
  public static PyObject getCurrentLocals() {
    return obtain("current_locals");
  }

  /** Reports whether this thread holds the GIL. It never blocks. */
  public static boolean hasGil() {
    return (Boolean) Natives.ask(Abi.ASK_HAS_GIL);
  }

  /** Runs the supplier with the GIL, and passes on its result or exception. */
  @SuppressWarnings("unchecked")
  public static <T> T ensureGil(Supplier<T> supplier) {
    assertPythonRuns();
    LongFunction<T> body = token -> supplier.get();
    return (T) Natives.ask(Abi.ASK_WITH_GIL, 0, body);
  }

  static long executeCode(String code, int mode, Object globals, Object locals) {
    return Namespace.execute("run_code", code, mode, globals, locals);
  }

  static long executeScript(String file, int mode, Object globals, Object locals)
      throws FileNotFoundException {
    assertPythonRuns();
    File script = new File(file);
    if (!script.canRead() || script.isDirectory()) {
      throw new FileNotFoundException(file);
    }
    return Namespace.execute("run_file", file, mode, globals, locals);
  }

  static long importModule(String name) {
    try (Frame frame = Frame.host("import_module", 1)) {
      return frame.add(name).toPointer();
    }
  }

  static void incRef(long pointer) {
    Natives.ask(Abi.ASK_INCREMENT, pointer, null);
  }

  static void decRef(long pointer) {
    Natives.ask(Abi.ASK_DECREMENT, pointer, null);
  }

  static void decRefs(long[] pointers, int length) {
    for (int i = 0; i < length; i++) {
      decRef(pointers[i]);
    }
  }

  static long getType(long pointer) {
    try (Frame frame = Frame.host("type", 1)) {
      return frame.pointer(pointer).toPointer();
    }
  }

  static long getAttributeObject(long pointer, String name) {
    try (Frame frame = Frame.host("getattr", 2)) {
      return frame.pointer(pointer).name(name).toPointer();
    }
  }

  static <T> T getAttributeValue(long pointer, String name, Class<? extends T> valueType) {
    try (Frame frame = Frame.host("getattr", 2)) {
      return frame.pointer(pointer).name(name).to(valueType);
    }
  }

  static <T> void setAttributeValue(
      long pointer, String name, T value, Class<? extends T> valueType) {
    try (Frame frame = Frame.host("setattr", 3)) {
      frame
          .pointer(pointer)
          .name(name)
          .add(Assignment.widen(value, valueType), valueType)
          .toNothing();
    }
  }

  static void delAttribute(long pointer, String name) {
    apply("delattr", pointer, name, null, Void.class);
  }

  static boolean hasAttribute(long pointer, String name) {
    return apply("has_attribute", pointer, name, null, Boolean.class);
  }

  static long callAndReturnObject(
      long pointer, boolean isMethod, String name, int count, Object[] args, Class<?>[] types) {
    try (Frame frame = Frame.method(name, count)) {
      return frame.pointer(pointer).addAll(count, args, types).toPointer();
    }
  }

  static <T> T callAndReturnValue(
      long pointer,
      boolean isMethod,
      String name,
      int count,
      Object[] args,
      Class<?>[] types,
      Class<T> returnType) {
    try (Frame frame = Frame.method(name, count)) {
      return frame.pointer(pointer).addAll(count, args, types).to(returnType);
    }
  }

  static PyObject newDict() {
    return obtain("to_dict");
  }

  static PyObject copyDict(long pointer) {
    return apply("dict_copy", dict(pointer), PyObject.class);
  }

  static PyObject pyDictKeys(long pointer) {
    return apply("dict_keys", dict(pointer), PyObject.class);
  }

  static PyObject pyDictValues(long pointer) {
    return apply("dict_values", dict(pointer), PyObject.class);
  }

  static <T> boolean pyDictContains(long pointer, T key, Class<? extends T> keyType) {
    return apply("dict_contains", dict(pointer), key, keyType, Boolean.class);
  }

  static int getIntValue(long pointer) {
    return apply("index", pointer, int.class);
  }

  static long getLongValue(long pointer) {
    return apply("index", pointer, long.class);
  }

  static boolean getBooleanValue(long pointer) {
    return apply("is_true", pointer, Boolean.class);
  }

  static double getDoubleValue(long pointer) {
    return apply("real", pointer, double.class);
  }

  static String getStringValue(long pointer) {
    return apply("text", pointer, String.class);
  }

  static Object getObjectValue(long pointer) {
    return convert(pointer, Object.class);
  }

  @SuppressWarnings("unchecked")
  static <T> T[] getObjectArrayValue(long pointer, Class<? extends T> itemType) {
    return (T[]) convert(pointer, arrayOf(itemType));
  }

  static boolean isConvertible(long pointer) {
    return apply("is_convertible", pointer, Boolean.class);
  }

  static boolean pyDictCheck(long pointer) {
    return apply("is_dict", pointer, Boolean.class);
  }

  static boolean pyListCheck(long pointer) {
    return apply("is_list", pointer, Boolean.class);
  }

  static boolean pyTupleCheck(long pointer) {
    return apply("is_tuple", pointer, Boolean.class);
  }

  static boolean pyBoolCheck(long pointer) {
    return apply("is_bool", pointer, Boolean.class);
  }

  static boolean pyIntCheck(long pointer) {
    return apply("is_int", pointer, Boolean.class);
  }

  static boolean pyLongCheck(long pointer) {
    return apply("is_int", pointer, Boolean.class);
  }

  static boolean pyFloatCheck(long pointer) {
    return apply("is_float", pointer, Boolean.class);
  }

  static boolean pyStringCheck(long pointer) {
    return apply("is_str", pointer, Boolean.class);
  }

  static boolean pyNoneCheck(long pointer) {
    return apply("is_none", pointer, Boolean.class);
  }

  static boolean pyCallableCheck(long pointer) {
    return apply("callable", pointer, Boolean.class);
  }

  static boolean pyFunctionCheck(long pointer) {
    return apply("is_function", pointer, Boolean.class);
  }

  static boolean pyModuleCheck(long pointer) {
    return apply("is_module", pointer, Boolean.class);
  }

  static String str(long pointer) {
    return apply("str", pointer, String.class);
  }

  static String repr(long pointer) {
    return apply("repr", pointer, String.class);
  }

  static long hash(long pointer) {
    return apply("hash", pointer, long.class);
  }

  static <T> boolean eq(long pointer, T other) {
    return apply("equal", pointer, other, null, Boolean.class);
  }

  static Class<?> arrayOf(Class<?> itemType) {
    if (Objects.requireNonNull(itemType, "itemType must not be null").isPrimitive()) {
      throw new IllegalArgumentException("the items of an Object array cannot be " + itemType);
    }
    return itemType.arrayType();
  }

  private static long dict(long pointer) {
    if (!pyDictCheck(pointer)) {
      throw new UnsupportedOperationException(
          "a Python " + apply("type_name", pointer, String.class) + " is not a dict");
    }
    return pointer;
  }

  private static PyObject obtain(String function) {
    try (Frame frame = Frame.host(function, 0)) {
      return frame.to(PyObject.class);
    }
  }

  private static <T> T convert(long pointer, Class<T> type) {
    try (Frame frame = Frame.value()) {
      return frame.pointer(pointer).to(type);
    }
  }

  private static <T> T apply(String function, long pointer, Class<T> result) {
    try (Frame frame = Frame.host(function, 1)) {
      return frame.pointer(pointer).to(result);
    }
  }

  private static <T> T apply(
      String function, long pointer, Object argument, Class<?> declared, Class<T> result) {
    try (Frame frame = Frame.host(function, 2)) {
      return frame.pointer(pointer).add(argument, declared).to(result);
    }
  }
}
