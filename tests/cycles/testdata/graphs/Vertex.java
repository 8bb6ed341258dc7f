package graphs;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jpy.PyObject;

/** A vertex of a random graph. random_graphs.py has its twin, with the same methods. */
public final class Vertex {
  public static final Vertex ROOT = new Vertex(-1);

  private static final Map<Integer, WeakReference<Vertex>> ALL = new ConcurrentHashMap<>();

  private final int number;
  private final Map<Integer, Object> edges = new ConcurrentHashMap<>();

  private Vertex(int number) {
    this.number = number;
  }

  public static Vertex create(int number) {
    Vertex made = new Vertex(number);
    ALL.put(number, new WeakReference<>(made));
    return made;
  }

  public static int[] existing() {
    ALL.values().removeIf(reference -> reference.refersTo(null));
    return ALL.keySet().stream().mapToInt(Integer::intValue).toArray();
  }

  public int check() {
    return number;
  }

  public int[] keys() {
    return edges.keySet().stream().mapToInt(Integer::intValue).toArray();
  }

  public Object pick(int choice) {
    Object[] children = edges.values().toArray();
    return children.length == 0 ? null : children[choice % children.length];
  }

  public Object peek(int key) {
    return edges.get(key);
  }

  public Object take(int key) {
    return edges.remove(key);
  }

  public void put(int key, Vertex child) {
    edges.put(key, child);
  }

  public void put(int key, PyObject child) {
    edges.put(key, child);
  }

  /** Moves edges about until told to stop. Any use of a freed vertex throws. */
  public static void mutate(long seed, AtomicBoolean stop) {
    Random random = new Random(seed);
    while (!stop.get()) {
      Object parent = wander(ROOT, random);
      Object seen = step(parent, random);
      if (seen == null) {
        continue;
      }
      int key = check(seen);
      Object child = parent instanceof Vertex v ? v.take(key) : unpack(call(parent, "take", key));
      seen = null;
      if (child != null) {
        Thread.yield();
        check(wander(child, random));
        Object home = random.nextInt(4) == 0 ? wander(ROOT, random) : parent;
        if (home instanceof Vertex v) {
          v.edges.put(key, child);
        } else {
          call(home, "put", key, child).close();
        }
      }
    }
  }

  private static Object wander(Object from, Random random) {
    for (int steps = random.nextInt(6); steps > 0; steps--) {
      Object next = step(from, random);
      from = next == null ? from : next;
    }
    return from;
  }

  private static Object step(Object from, Random random) {
    int choice = random.nextInt(1000);
    return from instanceof Vertex v ? v.pick(choice) : unpack(call(from, "pick", choice));
  }

  private static int check(Object vertex) {
    return vertex instanceof Vertex v ? v.check() : call(vertex, "check").getIntValue();
  }

  private static PyObject call(Object vertex, String name, Object... args) {
    return ((PyObject) vertex).call(name, args);
  }

  private static Object unpack(PyObject result) {
    if (!result.isConvertible()) {
      return result;
    }
    try (result) {
      return result.getObjectValue();
    }
  }
}
