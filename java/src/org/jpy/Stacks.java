package org.jpy;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import javax.management.JMException;
import javax.management.ObjectName;

/** Prints the JVM's thread dump, on JDKs whose native function for that is gone. Go calls it. */
final class Stacks {
  private Stacks() {}

  static void print() throws JMException, IOException {
    Object dump =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "threadPrint",
                new Object[] {null},
                new String[] {String[].class.getName()});
    // A thread in the deadlock may hold the lock of System.out.
    byte[] text = ((String) dump).getBytes(StandardCharsets.UTF_8);
    new FileOutputStream(FileDescriptor.out).write(text);
  }
}
