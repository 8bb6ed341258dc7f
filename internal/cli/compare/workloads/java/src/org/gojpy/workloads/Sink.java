package org.gojpy.workloads;

import java.util.function.ObjLongConsumer;
import org.jpy.PyObject;

/** The callback that Python feeds. An operation lasts from one call's end to the next one's. */
public final class Sink {
  private final Meter meter;
  private final long nanos;
  private final ObjLongConsumer<PyObject> action;

  Sink(Meter meter, long nanos, ObjLongConsumer<PyObject> action) {
    this.meter = meter;
    this.nanos = nanos;
    this.action = action;
  }

  /**
   * Takes an item, and drops it.
   *
   * @param item a fresh Python object
   * @param number what the item should call itself
   * @return whether there is time for another
   */
  public boolean accept(PyObject item, long number) {
    action.accept(item, number);
    meter.tick();
    return wantsMore();
  }

  boolean wantsMore() {
    return meter.elapsed() < nanos;
  }
}
