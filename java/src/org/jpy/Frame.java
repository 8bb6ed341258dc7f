package org.jpy;

import java.lang.invoke.VarHandle;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * One call into Python, packed in memory that C can read, so that it takes a single crossing. The
 * layout is abi.Frame's.
 *
 * <p>Open a frame, add the arguments, ask for the result in one of the {@code to} forms, and close.
 */
final class Frame implements AutoCloseable {
  private static final int USUAL_ROOM = 64;
  private static final int LONGEST_CHAIN = 64;
  private static final Frame[] CHAINS = new Frame[Abi.STRIPES];
  private static final AtomicIntegerFieldUpdater<Frame> BUSY =
      AtomicIntegerFieldUpdater.newUpdater(Frame.class, "busy");

  private final ByteBuffer memory;
  private final CharBuffer text;
  private final long address;
  private final char[] scratch = new char[Abi.TEXT_ROOM];

  /** The owners, not their handles: a cycle pass must see that they are in use. */
  private final PyObject[] held;

  private final Object[] references;

  private volatile int busy = 1;
  private volatile Frame next;
  private boolean chained;
  private Run run;
  private int count;
  private int heldCount;
  private int referenceCount;
  private int charCount;

  /** Its memory is not the JVM's direct memory, which only a collection would give back. */
  private Frame(int room) {
    held = new PyObject[room];
    references = new Object[room];
    long size = Abi.FRAME_VALUES + (long) room * Abi.VALUE_BYTES;
    memory =
        ((ByteBuffer) Natives.ask(Abi.ASK_ALLOCATE, size, null)).order(ByteOrder.nativeOrder());
    text = memory.slice(Abi.FRAME_TEXT, 2 * Abi.TEXT_ROOM).order(memory.order()).asCharBuffer();
    address = (Long) Natives.ask(Abi.ASK_ADDRESS, 0, memory);
  }

  /** Opens a call of an attribute of the first value, or of that value itself if name is 0. */
  static Frame open(Run run, long name, int room) {
    Frame frame = room <= USUAL_ROOM ? claim() : new Frame(room);
    if (frame.run != run) {
      frame.run = run;
    }
    frame.memory.putInt(Abi.FRAME_RUN, run.number).putLong(Abi.FRAME_NAME, name);
    return frame;
  }

  /** Opens a call of a function in jpy._host. */
  static Frame host(String function, int arguments) {
    Run run = Run.current();
    return open(run, run.ownName(function), 1 + arguments).pointer(run.host);
  }

  /** Opens a call of a function in another module of the jpy package. */
  static Frame in(String module, String function, int arguments) {
    Run run = Run.current();
    long owner = run.module(module);
    return open(run, run.ownName(function), 1 + arguments).pointer(owner);
  }

  /** Opens a call of a method. The first value to add is its owner. */
  static Frame method(String name, int arguments) {
    Run run = Run.current();
    long interned = run.name(name);
    return interned != 0
        ? open(run, interned, 1 + arguments)
        : host("call", 2 + arguments).add(name);
  }

  /** Opens a frame whose result is its one value. */
  static Frame value() {
    return open(Run.current(), Abi.NAME_SELF, 1);
  }

  /** Finds an idle frame in this thread's chain, or makes one and chains it if there is room. */
  private static Frame claim() {
    int index = Stripe.index();
    int length = 0;
    for (Frame frame = CHAINS[index]; frame != null; frame = frame.next, length++) {
      if (frame.busy == 0 && BUSY.compareAndSet(frame, 0, 1)) {
        return frame;
      }
    }
    Frame made = new Frame(USUAL_ROOM);
    if (length < LONGEST_CHAIN) {
      synchronized (CHAINS) {
        made.chained = true;
        made.next = CHAINS[index];
        VarHandle.releaseFence(); // The chain is read without the lock.
        CHAINS[index] = made;
      }
    }
    return made;
  }

  private Frame put(int kind, int length, long bits) {
    int at = Abi.FRAME_VALUES + count++ * Abi.VALUE_BYTES;
    memory.putInt(at + Abi.VALUE_KIND, kind).putInt(at + Abi.VALUE_LENGTH, length);
    memory.putLong(at + Abi.VALUE_BITS, bits);
    return this;
  }

  /** Adds a borrowed pointer. */
  Frame pointer(long pointer) {
    if (pointer == 0) {
      throw new IllegalArgumentException("pointer == 0");
    }
    return put(Abi.KIND_OBJECT, 0, pointer);
  }

  /** Adds a handle, which stays alive until the frame closes. */
  Frame handle(PyObject object) {
    Handle handle = object.handle;
    handle.acquire(run);
    held[heldCount++] = object;
    return put(Abi.KIND_OBJECT, 0, handle.pointer);
  }

  /** Adds an attribute's name. */
  Frame name(String name) {
    long interned = run.name(name);
    return interned != 0 ? pointer(interned) : add(name);
  }

  /** Adds a value by its runtime class. */
  Frame add(Object value) {
    return add(value, null);
  }

  /** Adds a value by its declared type, which may be null. */
  Frame add(Object value, Class<?> declared) {
    if (value == null) {
      return put(Abi.KIND_NONE, 0, 0);
    }
    Class<?> actual = value.getClass();
    boolean byValue = declared == null || declared == Object.class || declared == actual;
    if (!byValue && !Assignment.isAssignableFrom(declared, value)) {
      throw new IllegalArgumentException(
          "a " + actual.getName() + " is not of the declared type " + declared.getName());
    }
    if ((byValue || declared.isPrimitive()) && addPlain(value)) {
      return this;
    }
    if (value instanceof PyObject object
        && (byValue || PyObject.class.isAssignableFrom(declared))) {
      return handle(object);
    }
    PyObject proxied = value instanceof Proxy ? PyObject.unwrapProxy(value) : null;
    if (proxied != null) {
      return handle(proxied);
    }
    int type = Types.id(byValue ? actual : declared);
    references[referenceCount] = value;
    return put(Abi.KIND_JAVA, type, referenceCount++);
  }

  /** Adds a copy of a value in Python's own types. name begins the path in a refusal's message. */
  Frame copy(Object value, String name) {
    if (value == null || value instanceof PyObject || Target.isPlain(value.getClass())) {
      return add(value);
    }
    try (PyObject copy = Values.toPython(value, name)) {
      return handle(copy);
    }
  }

  Frame number(long value) {
    return put(Abi.KIND_INT, 0, value);
  }

  Frame number(double value) {
    return put(Abi.KIND_FLOAT, 0, Double.doubleToRawLongBits(value));
  }

  Frame number(boolean value) {
    return put(Abi.KIND_BOOL, 0, value ? 1 : 0);
  }

  /** Adds the first count values. types may be null. */
  Frame addAll(int count, Object[] values, Class<?>[] types) {
    for (int i = 0; i < count; i++) {
      add(values[i], types == null ? null : types[i]);
    }
    return this;
  }

  private boolean addPlain(Object value) {
    if (value instanceof Integer number) {
      number(number.longValue());
    } else if (value instanceof String string) {
      return addText(string);
    } else if (value instanceof Double || value instanceof Float) {
      number(((Number) value).doubleValue());
    } else if (value instanceof Long || value instanceof Short || value instanceof Byte) {
      number(((Number) value).longValue());
    } else if (value instanceof Boolean truth) {
      number(truth.booleanValue());
    } else if (value instanceof Character unit) {
      number((long) unit.charValue());
    } else {
      return false;
    }
    return true;
  }

  private boolean addText(String string) {
    int length = string.length();
    if (length > Abi.TEXT_ROOM - charCount) {
      return false;
    }
    string.getChars(0, length, scratch, 0);
    text.put(charCount, scratch, 0, length);
    put(Abi.KIND_TEXT, length, address + Abi.FRAME_TEXT + 2L * charCount);
    charCount += length;
    return true;
  }

  /** Calls, and returns a new reference. */
  long toPointer() {
    invoke(Abi.WANT_POINTER, Abi.KIND_OBJECT, 0);
    return memory.getLong(Abi.FRAME_POINTER);
  }

  /** Calls, and returns a handle that knows its value if that is small. */
  PyObject toHandle() {
    toPointer();
    return adopt(memory.getInt(Abi.FRAME_RESULT + Abi.VALUE_KIND));
  }

  private PyObject adopt(int kind) {
    long pointer = memory.getLong(Abi.FRAME_POINTER);
    try {
      return new PyObject(
          pointer, run.number, kind, bits(), kind == Abi.KIND_TEXT ? string() : null);
    } catch (OutOfMemoryError | StackOverflowError e) {
      Natives.release(pointer, run.number);
      throw e;
    }
  }

  /** Calls, and discards the result. */
  void toNothing() {
    invoke(Abi.WANT_NOTHING, Abi.KIND_OBJECT, 0);
  }

  /** Calls, and converts the result. A null type is Object, and a primitive one gives its box. */
  @SuppressWarnings("unchecked")
  <T> T to(Class<? extends T> type) {
    return (T) convert(type == null ? Object.class : type);
  }

  /**
   * Calls, and converts the result by jpy's rules for a type, or if those refuse it by the table.
   * name begins the path in a refusal's message.
   */
  Object to(Class<?> type, Target target, String name) {
    Object answer = invoke(Types.id(type), Abi.KIND_OTHER, 0);
    return answer != this ? answer : Values.take(adopt(Abi.KIND_OBJECT), target, name);
  }

  /** Calls, and returns an integer of a primitive type, or 1 or 0 for a boolean. */
  long toLong(Class<?> type) {
    Object other;
    if (type == long.class) {
      other = invoke(Types.unboxedAs(type, Types.LONG), Abi.KIND_INT, Long.MAX_VALUE);
    } else if (type == int.class) {
      other = invoke(Types.unboxedAs(type, Types.INTEGER), Abi.KIND_INT, Integer.MAX_VALUE);
    } else {
      other = convert(type);
    }
    if (other == this) {
      return bits();
    } else if (other instanceof Boolean truth) {
      return truth ? 1 : 0;
    }
    return other instanceof Character unit ? unit : present(other, type).longValue();
  }

  /** Calls, and returns a float or a double. */
  double toDouble(Class<?> type) {
    Object other =
        type == double.class
            ? invoke(Types.unboxedAs(type, Types.DOUBLE), Abi.KIND_FLOAT, 0)
            : convert(type);
    return other == this ? Double.longBitsToDouble(bits()) : present(other, type).doubleValue();
  }

  private static Number present(Object number, Class<?> type) {
    if (number == null) {
      throw new RuntimeException("the function returned None, not a " + type);
    }
    return (Number) number;
  }

  // C hands over a result that has just the kind expected. Go converts, or refuses, any other.
  private Object convert(Class<?> type) {
    Object other;
    if (type == int.class || type == Integer.class) {
      other = invoke(Types.unboxedAs(type, Types.INTEGER), Abi.KIND_INT, Integer.MAX_VALUE);
      return other == this ? (Object) (int) bits() : other;
    } else if (type == long.class || type == Long.class) {
      other = invoke(Types.unboxedAs(type, Types.LONG), Abi.KIND_INT, Long.MAX_VALUE);
      return other == this ? (Object) bits() : other;
    } else if (type == double.class || type == Double.class) {
      other = invoke(Types.unboxedAs(type, Types.DOUBLE), Abi.KIND_FLOAT, 0);
      return other == this ? (Object) Double.longBitsToDouble(bits()) : other;
    } else if (type == boolean.class || type == Boolean.class) {
      other = invoke(Types.unboxedAs(type, Types.BOOLEAN), Abi.KIND_BOOL, 0);
      return other == this ? (Object) (bits() != 0) : other;
    } else if (type == String.class) {
      other = invoke(Abi.CLASS_STRING, Abi.KIND_TEXT, 0);
      return other == this ? string() : other;
    } else if (type == void.class || type == Void.class) {
      toNothing();
      return null;
    }
    return invoke(Types.id(type), Abi.KIND_OBJECT, 0);
  }

  private long bits() {
    return memory.getLong(Abi.FRAME_RESULT + Abi.VALUE_BITS);
  }

  private String string() {
    int length = memory.getInt(Abi.FRAME_RESULT + Abi.VALUE_LENGTH);
    text.get(0, scratch, 0, length);
    return new String(scratch, 0, length);
  }

  /** Returns the converted result, or this frame if the result lies in it. */
  private Object invoke(int want, int plain, long limit) {
    memory
        .putInt(Abi.FRAME_COUNT, count)
        .putInt(Abi.FRAME_WANT, want)
        .putInt(Abi.FRAME_PLAIN, plain)
        .putLong(Abi.FRAME_LIMIT, limit);
    Object answer = Natives.invoke(address, referenceCount > 0 ? references : null);
    int status = memory.getInt(Abi.FRAME_STATUS);
    if (status == Abi.STATUS_ENTERED) {
      return this;
    }
    if (status == Abi.STATUS_CONVERTED) {
      return answer;
    }
    throw status == Abi.STATUS_FAILED ? Errors.unchecked(answer) : Errors.refusal(status);
  }

  @Override
  public void close() {
    while (heldCount > 0) {
      Handle handle = held[--heldCount].handle;
      held[heldCount] = null;
      handle.done();
    }
    Arrays.fill(references, 0, referenceCount, null);
    count = 0;
    referenceCount = 0;
    charCount = 0;
    if (chained) {
      BUSY.lazySet(this, 0);
    } else {
      Natives.ask(Abi.ASK_FREE, address, null);
    }
  }
}
