package org.jpy;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Java's part in one round of the cycle collector. Go calls the static methods in their order here,
 * one round at a time, while Python is stopped.
 */
final class CyclePass {
  private static CyclePass current;

  /**
   * Made one collection ahead, so that it is old: a young one fails on the Parallel collector. ZGC
   * must have none, since it may keep every phantom referent that a finalizable object leads to.
   */
  private static Guardian spare;

  private List<Handle> handles;
  private int[] candidates = {};
  private Reference<?>[] probes = {};
  private int[] dead = {};
  private Set<Handle> deadSet;
  private Reference<Object> canary;
  private Guardian guardian;

  /** Where the guardian puts the box, so that no later collection can take it. */
  private volatile Object[] rescued;

  /** Keeps the box in existence through a collection, without making it strongly reachable. */
  private static final class Guardian {
    CyclePass pass;
    Object[] box;

    @Override
    @SuppressWarnings({"deprecation", "removal"})
    protected void finalize() {
      if (pass != null) {
        pass.rescued = box;
      }
    }
  }

  private CyclePass() {}

  /** Returns the pointers of the run's handles. Any that it leaves out count as roots. */
  static long[] begin(int run) {
    current = new CyclePass();
    current.handles = Stripe.list(h -> h.run == run && h.ofPyObject && !h.refersTo(null));
    long[] pointers = new long[current.handles.size()];
    Arrays.setAll(pointers, i -> current.handles.get(i).pointer);
    return pointers;
  }

  /**
   * Copies Python's edges into the Java heap, as cycles.Mirror lists them. The box holds the
   * wrappers' objects, and one free place at its end for the handles.
   */
  static void mirror(
      int[] starts,
      int[] edges,
      int[] wrappers,
      int[] handles,
      int[] targets,
      Object[] box,
      boolean ahead) {
    CyclePass pass = current;
    Object[][] nodes = nodes(starts, edges, wrappers, box);

    Object[] owners = new Object[handles.length];
    Arrays.setAll(owners, i -> pass.handles.get(handles[i]));
    toOwners(owners);
    pass.probes = new Reference<?>[handles.length];
    Arrays.setAll(pass.probes, i -> new WeakReference<>(owners[i]));
    pass.candidates = handles;
    pass.canary = new WeakReference<>(new Object());
    Guardian guardian = spare == null ? new Guardian() : spare;
    Guardian next = ahead ? new Guardian() : null;

    // Nothing below can fail, so there is nothing to undo above.
    for (int i = 0; i < owners.length; i++) {
      if (owners[i] instanceof PyObject owner) {
        owner.mirror = nodes[targets[i]];
      }
    }
    box[box.length - 1] = owners;
    pass.guardian = guardian;
    pass.guardian.pass = pass;
    pass.guardian.box = box;
    spare = next;
  }

  /** Returns an array for each candidate: its Java object, if it is a wrapper, then its edges. */
  static Object[][] nodes(int[] starts, int[] edges, int[] wrappers, Object[] box) {
    Object[][] nodes = new Object[starts.length - 1][];
    for (int node = 0; node < nodes.length; node++) {
      nodes[node] = new Object[1 + starts[node + 1] - starts[node]];
    }
    for (int node = 0; node < nodes.length; node++) {
      for (int i = 1; i < nodes[node].length; i++) {
        nodes[node][i] = nodes[edges[starts[node] + i - 1]];
      }
    }
    for (int i = 0; i < wrappers.length; i++) {
      nodes[wrappers[i]][0] = box[i];
    }
    return nodes;
  }

  /** Replaces each handle by its owner, or by null if that is dead. */
  static void toOwners(Object[] handles) {
    try {
      peek(Reference.class.getDeclaredField("referent"), handles);
    } catch (NoSuchFieldException e) {
      throw new AssertionError("every JDK's references have a referent", e);
    }
  }

  /** Replaces each object by the value of its field, whatever the field's access. */
  static void peek(Field field, Object[] objects) {
    Natives.ask(Abi.ASK_PEEK, 0, new Object[] {field, objects});
  }

  /** Drops the last strong path to the box. */
  static void loosen() {
    current.guardian = null;
  }

  /** Removes the mirror. It returns the dead handles, or null if there was no collection. */
  static int[] judge(Object[] box) {
    CyclePass pass = current;
    for (Object owner : (Object[]) box[box.length - 1]) {
      if (owner instanceof PyObject object) {
        object.mirror = null;
      }
    }
    Arrays.fill(box, null);
    if (!pass.canary.refersTo(null)) {
      return null;
    }
    int[] dead = new int[pass.probes.length];
    int count = 0;
    for (int i = 0; i < dead.length; i++) {
      if (pass.probes[i].refersTo(null)) {
        dead[count++] = pass.candidates[i];
      }
    }
    pass.dead = Arrays.copyOf(dead, count);
    return pass.dead;
  }

  /**
   * Returns the pointer of a dead handle that an object reaches, the preferred one if it can, or 0.
   */
  static long trace(Object from, long preferred) {
    CyclePass pass = current;
    if (pass.deadSet == null) {
      pass.deadSet = new HashSet<>();
      Arrays.stream(pass.dead).forEach(index -> pass.deadSet.add(pass.handles.get(index)));
    }
    List<Long> found = new ArrayList<>();
    for (PyObject object : HeapSearch.handlesNear(from)) {
      if (pass.deadSet.contains(object.handle)) {
        found.add(object.handle.pointer);
      }
    }
    return found.contains(preferred) ? preferred : found.isEmpty() ? 0 : found.get(0);
  }

  /**
   * Closes the dead handles, and returns the pointers to release, with 0 for any that is not ours
   * to.
   */
  static long[] closeDead() {
    long[] pointers = new long[current.dead.length];
    for (int i = 0; i < pointers.length; i++) {
      Handle handle = current.handles.get(current.dead[i]);
      pointers[i] = handle.end(Abi.STRIPE_CLOSED) ? handle.pointer : 0;
    }
    return pointers;
  }

  static void end() {
    CyclePass pass = current;
    current = null;
    if (pass != null) {
      // The guardian refers to the pass until two more collections have run.
      pass.handles = null;
      pass.probes = null;
      pass.deadSet = null;
    }
  }
}
