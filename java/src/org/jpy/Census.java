package org.jpy;

import java.util.List;

/** The live handles, for a leak report. They cannot be released until it is closed. */
final class Census {
  private Census() {}

  /** Returns the handles, their pointers, and their sites. */
  static Object[] take(int run) {
    List<Handle> handles = Stripe.list(handle -> handle.run == run);
    long[] pointers = new long[handles.size()];
    String[] sites = new String[handles.size()];
    Object[] census = {handles, pointers, sites};
    for (int i = 0; i < pointers.length; i++) {
      Handle handle = handles.get(i);
      pointers[i] = handle.tryAcquire() ? handle.pointer : 0;
      sites[i] = handle.site;
    }
    return census;
  }

  static void close(Object[] census) {
    long[] pointers = (long[]) census[1];
    for (int i = 0; i < pointers.length; i++) {
      if (pointers[i] != 0) {
        ((Handle) ((List<?>) census[0]).get(i)).done();
      }
    }
  }
}
