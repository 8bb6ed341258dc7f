package org.jpy;

import java.util.List;

/** The live handles, for a leak report. They cannot be released until it is closed. */
final class Census {
  /**
   * What is known of a handle.
   *
   * @param stack the frames that made it, a line each, or null
   * @param watch the first watch that began while it was alive, or 0
   */
  record Note(String stack, int watch) {}

  private Census() {}

  /** Marks the live handles as older than a watch, whose number exceeds all before it. */
  static void watch(int watch) {
    Note plain = new Note(null, watch);
    for (Handle handle : Stripe.list(handle -> madeSince(handle, watch))) {
      handle.note = handle.note == null ? plain : new Note(handle.note.stack, watch);
    }
  }

  private static boolean madeSince(Handle handle, int watch) {
    Note note = handle.note;
    return note == null || note.watch == 0 || note.watch > watch;
  }

  static boolean anySince(int run, int watch) {
    return !Stripe.list(handle -> handle.run == run && madeSince(handle, watch)).isEmpty();
  }

  /** Returns the handles, their pointers, their stacks, and which are younger than a watch. */
  static Object[] take(int run, int watch) {
    List<Handle> listed = Stripe.list(handle -> handle.run == run);
    Handle[] handles = listed.toArray(new Handle[0]);
    long[] pointers = new long[handles.length];
    String[] stacks = new String[handles.length];
    boolean[] young = new boolean[handles.length];
    Object[] census = {handles, pointers, stacks, young};
    for (int i = 0; i < pointers.length; i++) {
      Handle handle = handles[i];
      pointers[i] = handle.tryAcquire() ? handle.pointer : 0;
      stacks[i] = handle.note == null ? null : handle.note.stack;
      young[i] = madeSince(handle, watch);
    }
    return census;
  }

  static void close(Object[] census) {
    long[] pointers = (long[]) census[1];
    for (int i = 0; i < pointers.length; i++) {
      if (pointers[i] != 0) {
        ((Handle[]) census[0])[i].done();
      }
    }
  }
}
