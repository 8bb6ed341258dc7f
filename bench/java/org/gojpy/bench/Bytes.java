package org.gojpy.bench;

import java.nio.ByteBuffer;
import java.util.Random;
import java.util.zip.CRC32;

/** Java's side of the rows about arrays and buffers. */
public final class Bytes {
  private static final int SIZE = 64 << 20;
  private static final byte[] SOURCE = new byte[SIZE];
  private static final byte[] TARGET = new byte[SIZE];

  private static byte[] last;

  static {
    new Random(1).nextBytes(SOURCE);
  }

  private Bytes() {}

  /** Returns 64 MiB of random bytes. */
  public static byte[] source() {
    return SOURCE;
  }

  /** Takes an array. */
  public static void take(byte[] array) {
    last = array;
  }

  /** Copies a buffer into an array that exists already. */
  public static void takeFrom(ByteBuffer buffer) {
    buffer.get(0, TARGET);
    last = TARGET;
  }

  /** Copies the source into a buffer. */
  public static void giveTo(ByteBuffer buffer) {
    buffer.put(0, SOURCE);
  }

  /** Returns the checksum of the array that was taken last, and forgets that. */
  public static long takenChecksum() {
    long checksum = checksum(last);
    last = null;
    return checksum;
  }

  /** Returns the checksum of the source. */
  public static long sourceChecksum() {
    return checksum(SOURCE);
  }

  /** Returns a direct buffer that ends with the byte. */
  public static ByteBuffer direct(int size, int end) {
    return ByteBuffer.allocateDirect(size).put(size - 1, (byte) end);
  }

  /** Returns the last byte. */
  public static int end(ByteBuffer buffer) {
    return buffer.get(buffer.capacity() - 1);
  }

  private static long checksum(byte[] array) {
    CRC32 crc = new CRC32();
    crc.update(array);
    return crc.getValue();
  }
}
