package org.jpy;

import jdk.jfr.Category;
import jdk.jfr.Event;
import jdk.jfr.FlightRecorder;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Timespan;

/** The Flight Recorder events. Go commits each on the thread concerned, as what it reports ends. */
final class Events {
  @Name("org.gojpy.Cleanup")
  @Label("Python Cleanup")
  @Category("gojpy")
  static final class Cleanup extends Event {
    @Label("References Released")
    long released;

    @Label("Time Taken")
    @Timespan
    long took;
  }

  @Name("org.gojpy.GilWait")
  @Label("Long Wait for the GIL")
  @Category("gojpy")
  static final class GilWait extends Event {
    @Label("Purpose")
    String purpose;

    @Label("Time Waited")
    @Timespan
    long waited;
  }

  private Events() {}

  static boolean enable() {
    FlightRecorder.register(Cleanup.class);
    FlightRecorder.register(GilWait.class);
    Natives.ask(Abi.ASK_RECORD_EVENTS);
    return true;
  }

  static void cleanedUp(long released, long nanos) {
    Cleanup event = new Cleanup();
    event.released = released;
    event.took = nanos;
    event.commit();
  }

  static void waited(String purpose, long nanos) {
    GilWait event = new GilWait();
    event.purpose = purpose;
    event.waited = nanos;
    event.commit();
  }
}
