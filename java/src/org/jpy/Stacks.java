package org.jpy;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import javax.management.JMException;
import javax.management.ObjectName;

/** The JVM's thread dump. */
final class Stacks {
  private Stacks() {}

  /** Go calls this on JDKs whose native function for it is gone. */
  static void print() throws JMException, IOException {
    // A thread in the deadlock may hold the lock of System.out.
    new FileOutputStream(FileDescriptor.out).write(ofJava().getBytes(StandardCharsets.UTF_8));
  }

  /** Returns the stacks of all three languages. It never waits for the GIL. */
  static String all() throws JMException {
    return "--- Java ---\n" + ofJava() + Natives.ask(Abi.ASK_STACKS);
  }

  private static String ofJava() throws JMException {
    return (String)
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "threadPrint",
                new Object[] {null},
                new String[] {String[].class.getName()});
  }
}
