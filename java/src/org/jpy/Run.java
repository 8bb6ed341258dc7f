package org.jpy;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongFunction;

/** One life of the interpreter, from start to stop. Go begins and ends it. */
final class Run {
  /** Interned names are never freed, so a program that makes names up must not get more. */
  private static final int MOST_NAMES = 4096;

  private static volatile Run current;

  /** Whether the constructors of handles clean up. */
  static volatile boolean cleansOnInit;

  /** Every how many handles the creation site is recorded, or 0. */
  static volatile int siteSample;

  final int number;

  /** The module jpy._host. */
  final long host;

  /** Whether {@link Coroutines} has been used in it. */
  volatile boolean hasCoroutines;

  private final long intern;
  private final Map<String, Long> names = new ConcurrentHashMap<>();
  private final Map<String, Long> modules = new ConcurrentHashMap<>();

  private Run(int number, long host, long intern) {
    this.number = number;
    this.host = host;
    this.intern = intern;
  }

  static void begin(int number, long host, long intern) {
    Noticer.launch();
    Monitor.launch();
    current = new Run(number, host, intern);
  }

  static void end() {
    Run ended = current;
    current = null;
    if (ended != null && ended.hasCoroutines) {
      Coroutines.abandon(ended);
    }
  }

  static void configure(boolean onInit, int sample) {
    cleansOnInit = onInit;
    siteSample = sample;
  }

  static Run current() {
    Run run = current;
    if (run == null) {
      throw Errors.notRunning();
    }
    return run;
  }

  /** Returns the current run's number, or -1, which no run has. */
  static int currentNumber() {
    Run run = current;
    return run == null ? -1 : run.number;
  }

  /**
   * Runs brief work that a call in flight may be waiting for, even while a stop waits for that
   * call. It does nothing once this run has ended.
   */
  void assist(Runnable work) {
    LongFunction<Void> body =
        unused -> {
          if (current == this) {
            work.run();
          }
          return null;
        };
    Natives.ask(Abi.ASK_ASSIST, 0, body);
  }

  /** Returns a module of the jpy package, borrowed for the rest of the run. */
  long module(String name) {
    Long known = modules.get(name);
    if (known == null) {
      modules.put(name, known = PyLib.importModule(name));
    }
    return known;
  }

  /** Returns the interned Python string, or 0 if there is no room for it. */
  long name(String name) {
    Long known = names.get(name);
    if (known != null) {
      return known;
    }
    return names.size() < MOST_NAMES ? intern(name) : 0;
  }

  /** As {@link #name}, for the fixed set of names that this package uses. */
  long ownName(String name) {
    Long known = names.get(name);
    return known != null ? known : intern(name);
  }

  private long intern(String name) {
    try (Frame frame = Frame.open(this, 0, 2)) {
      long made = frame.pointer(intern).add(name).toPointer();
      names.put(name, made);
      return made;
    }
  }

  /** Returns the bytes in use in the Java heap. */
  static long heapUsed() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }

  static long heapCommitted() {
    return Runtime.getRuntime().totalMemory();
  }

  static long heapLimit() {
    return Runtime.getRuntime().maxMemory();
  }

  static String[] propertyNames() {
    return System.getProperties().stringPropertyNames().toArray(new String[0]);
  }

  static void nameWorker() {
    Thread.currentThread().setName(Abi.WORKER_NAME);
  }
}
