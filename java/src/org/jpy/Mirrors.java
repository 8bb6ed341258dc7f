package org.jpy;

import java.util.Arrays;
import java.util.List;

/**
 * Lasting mirrors, by which any of Java's collections can judge a loop. Go calls the methods of a
 * round from one thread at a time, and those of a slice while Python is stopped.
 */
final class Mirrors {
  private static final int MOST_LOOKS = 6;

  /** The handles that may get a mirror in this round. */
  private static Handle[] round;

  /** A part of the mirror that no edge joins to the rest. It is undone as a whole. */
  static final class Group {
    Handle[] handles;
    long[] wrappers;
  }

  private Mirrors() {}

  /** Returns the pointers of the handles that are due, or of all, oldest first. */
  static long[] begin(int run, boolean all) {
    List<Handle> due =
        Stripe.list(
            h ->
                h.run == run
                    && h.ofPyObject
                    && (all || !h.isMarked() && (h.rest == 0 || --h.rest == 0)));
    round = new Handle[due.size()];
    long[] pointers = new long[round.length];
    for (int i = 0; i < round.length; i++) {
      round[i] = due.get(round.length - 1 - i);
      pointers[i] = round[i].pointer;
    }
    return pointers;
  }

  static void end() {
    round = null;
  }

  /** Takes a handle into a slice, and returns how often it was looked at before, or -1. */
  static int claim(int index) {
    Handle handle = round[index];
    if (handle.refersTo(null) || handle.isEnded()) {
      return -1;
    }
    // The end of its last slice may have cut a loop in two.
    if (handle.group != null) {
      undo(handle);
    }
    if (!handle.mark()) {
      return -1;
    }
    // getPointer sets this and then looks for the mark, so one of us sees the other.
    if (handle.exposed) {
      handle.unmark();
      return -1;
    }
    int looks = handle.looks;
    handle.looks = (byte) Math.min(looks + 1, MOST_LOOKS);
    handle.rest = (byte) (1 << looks);
    return looks;
  }

  /**
   * Hangs a slice's mirror on its handles. The first five arrays are as for {@link
   * CyclePass#mirror}; groups has the group of each candidate, and addresses that of each wrapper.
   */
  static void hang(
      int[] starts,
      int[] edges,
      int[] wrappers,
      int[] handles,
      int[] targets,
      int[] groups,
      long[] addresses,
      Object[] box) {
    Object[][] nodes = CyclePass.nodes(starts, edges, wrappers, box);
    Object[] owners = new Object[handles.length];
    Arrays.setAll(owners, i -> round[handles[i]]);
    CyclePass.toOwners(owners);
    int[] handlesIn = sizes(targets, groups);
    int[] wrappersIn = sizes(wrappers, groups);
    Group[] made = new Group[groups.length];
    for (int i = 0; i < made.length && handlesIn[i] > 0; i++) {
      made[i] = new Group();
      made[i].handles = new Handle[handlesIn[i]];
      made[i].wrappers = new long[wrappersIn[i]];
    }

    // Nothing below can fail, so there is nothing to undo above.
    for (int i = 0; i < wrappers.length; i++) {
      int group = groups[wrappers[i]];
      made[group].wrappers[--wrappersIn[group]] = addresses[i];
    }
    for (int i = 0; i < handles.length; i++) {
      int group = groups[targets[i]];
      Handle handle = round[handles[i]];
      made[group].handles[--handlesIn[group]] = handle;
      handle.group = made[group];
      if (owners[i] instanceof PyObject owner) {
        owner.mirror = nodes[targets[i]];
      }
    }
  }

  private static int[] sizes(int[] candidates, int[] groups) {
    int[] sizes = new int[groups.length];
    for (int candidate : candidates) {
      sizes[groups[candidate]]++;
    }
    return sizes;
  }

  /** Ends a slice, and lets go of the handles that got no mirror. */
  static void dismiss(int[] claimed) {
    for (int index : claimed) {
      if (round[index].group == null) {
        round[index].unmark();
      }
    }
  }

  /** Makes a marked handle usable. Waiting for the GIL also waits for the end of its slice. */
  static void barrier(Handle handle) {
    if (PyLib.hasGil()) {
      undo(handle); // even while Python stops, and lets no call in
      return;
    }
    PyLib.ensureGil(
        () -> {
          undo(handle);
          return null;
        });
  }

  /** Takes the mirror off a handle that has been closed, as PyObject.close does. */
  static void detach(Handle handle) {
    Object[] owner = {handle};
    CyclePass.toOwners(owner);
    if (owner[0] instanceof PyObject object) {
      object.mirror = null;
    }
  }

  /** Undoes all mirrors. The caller holds the GIL. */
  static void undoAll() {
    for (Handle handle : Stripe.list(Handle::isMarked)) {
      undo(handle);
    }
  }

  /** The wrappers' objects still exist, since the caller's handle holds the mirror. */
  private static void undo(Handle handle) {
    Group group = handle.group;
    if (group == null) {
      handle.unmark();
      return;
    }
    synchronized (group) { // for a Python without a GIL
      if (handle.group == null) {
        return;
      }
      Natives.ask(Abi.ASK_TIGHTEN, 0, group.wrappers);
      Object[] owners = Arrays.copyOf(group.handles, group.handles.length, Object[].class);
      CyclePass.toOwners(owners);
      for (int i = 0; i < owners.length; i++) {
        if (owners[i] instanceof PyObject owner) {
          owner.mirror = null;
        }
        group.handles[i].group = null;
        group.handles[i].unmark();
      }
    }
  }
}
