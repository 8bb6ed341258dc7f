package org.gojpy.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Takes turns with the other bridges' processes, as internal/dev/bench/turns.go describes. */
final class Turns {
  private static final String SOCKET = System.getenv("MEASURE_TURNS");
  private static SocketChannel line;

  private Turns() {}

  /** Returns when the calling thread may work: at once, if this job takes no turns. */
  static synchronized void await() {
    if (SOCKET == null) {
      return;
    }
    try {
      if (line == null) {
        line = SocketChannel.open(UnixDomainSocketAddress.of(SOCKET));
      }
      Path thread = Files.readSymbolicLink(Path.of("/proc/thread-self")).getFileName();
      line.write(StandardCharsets.US_ASCII.encode(thread + "\n"));
      line.read(ByteBuffer.allocate(1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
