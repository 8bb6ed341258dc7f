package org.jpy;

import java.lang.ref.PhantomReference;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;

/**
 * One Python reference, and the state that decides who releases it. It outlives its owner, which is
 * a {@link PyObject} or a buffer over Python's memory. cleanup.Cell is its twin in Go.
 */
final class Handle extends PhantomReference<Object> {
  private static final int ENDED = 1;
  private static final int MARKED = 2; // The Python objects behind it may have weak wrappers.
  private static final int ONE_USE = 4;
  private static final AtomicIntegerFieldUpdater<Handle> STATE =
      AtomicIntegerFieldUpdater.newUpdater(Handle.class, "state");

  final long pointer;
  final int run;
  final boolean ofPyObject;
  final Stripe stripe = Stripe.ofThisThread();

  /** Guarded by the stripe. */
  Handle previous;

  Handle next;

  /** What leak reports know of it, or null. */
  Census.Note note;

  /** While it is marked, the handles and wrappers that share its mirror. The GIL guards it. */
  Mirrors.Group group;

  /** How often it has been looked at for a mirror, and how many rounds it may now sit out. */
  byte looks;

  byte rest;

  /** The program has its pointer, and so a way to the object that passes no barrier. */
  volatile boolean exposed;

  /** No scope may close it. */
  boolean kept;

  private volatile int state;

  private Handle(Object owner, long pointer, int run) {
    super(owner, Noticer.QUEUE);
    this.pointer = pointer;
    this.run = run;
    ofPyObject = owner instanceof PyObject;
  }

  /** Takes over a reference for as long as the owner lives. If this throws, it has not. */
  static Handle track(Object owner, long pointer, int run) {
    Handle handle = new Handle(owner, pointer, run);
    int sample = Run.siteSample;
    if (sample > 0) {
      handle.note = Sites.sample(sample);
    }
    if (Run.cleansOnInit) {
      Natives.ask(Abi.ASK_CONSTRUCTED);
    }
    handle.stripe.add(handle);
    return handle;
  }

  /** Keeps the reference from being released until {@link #done}. */
  void acquire(Run current) {
    if (run != current.number || !tryAcquire()) {
      throw isEnded() ? Errors.closed() : Errors.stale();
    }
  }

  boolean tryAcquire() {
    while (true) {
      int seen = state;
      if ((seen & ENDED) != 0) {
        return false;
      }
      if ((seen & MARKED) != 0) {
        Mirrors.barrier(this);
      } else if (STATE.compareAndSet(this, seen, seen + ONE_USE)) {
        return true;
      }
    }
  }

  /** Marks a handle that is open and idle. From then on, using it first passes the barrier. */
  boolean mark() {
    return STATE.compareAndSet(this, 0, MARKED);
  }

  void unmark() {
    for (int seen = state; !STATE.compareAndSet(this, seen, seen & ~MARKED); ) {
      seen = state;
    }
  }

  boolean isMarked() {
    return (state & MARKED) != 0;
  }

  void done() {
    if (STATE.addAndGet(this, -ONE_USE) == ENDED) {
      Natives.release(pointer, run);
    }
  }

  /** Throws unless the handle could be used now. */
  void check() {
    checkOpen();
    if (run != Run.current().number) {
      throw Errors.stale();
    }
  }

  void checkOpen() {
    if (isEnded()) {
      throw Errors.closed();
    }
  }

  boolean isEnded() {
    return (state & ENDED) != 0;
  }

  void close() {
    if (end(Abi.STRIPE_CLOSED)) {
      Natives.release(pointer, run);
    }
  }

  /**
   * Ends the handle, and reports whether the caller must release the reference. If calls are in
   * flight, that falls to the last of them.
   */
  boolean end(int counter) {
    while (true) {
      int seen = state;
      if ((seen & ENDED) != 0) {
        return false;
      }
      if (STATE.compareAndSet(this, seen, seen | ENDED)) {
        stripe.remove(
            this, counter, seen == MARKED && counter == Abi.STRIPE_NOTICED && group != null);
        return seen < ONE_USE;
      }
    }
  }
}
