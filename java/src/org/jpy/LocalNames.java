package org.jpy;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads the names of local variables from a class file that was compiled with {@code -g}. */
final class LocalNames {
  /** The bytes that follow each tag of the constant pool, but for text. */
  private static final int[] SIZES = {
    0, 0, 0, 4, 4, 8, 8, 2, 2, 4, 4, 4, 4, 0, 0, 3, 2, 4, 4, 2, 2
  };

  private final DataInputStream in;
  private String[] texts;

  private LocalNames(byte[] file) {
    in = new DataInputStream(new ByteArrayInputStream(file));
  }

  /** Returns the name of a slot at a place in a method, given with its descriptor, or null. */
  static String find(Class<?> type, String method, int slot, int place) throws IOException {
    ClassLoader loader = type.getClassLoader();
    if (loader != null && loader.getClass().getClassLoader() != null) {
      return null; // Asking that loader would run the program's code.
    }
    try (InputStream file =
        type.getResourceAsStream("/" + type.getName().replace('.', '/') + ".class")) {
      return file == null ? null : new LocalNames(file.readAllBytes()).find(method, slot, place);
    }
  }

  private String find(String method, int slot, int place) throws IOException {
    readConstants();
    in.skipNBytes(6);
    in.skipNBytes(2L * number()); // interfaces
    for (int list = 0; list < 2; list++) { // fields, then methods
      for (int members = number(); members > 0; members--) {
        in.skipNBytes(2);
        if (enter((texts[number()] + texts[number()]).equals(method) ? "Code" : null)) {
          in.skipNBytes(4);
          in.skipNBytes(in.readInt()); // instructions
          in.skipNBytes(8L * number()); // exception handlers
          return enter("LocalVariableTable") ? lookUp(slot, place) : null;
        }
      }
    }
    return null;
  }

  private void readConstants() throws IOException {
    in.skipNBytes(8);
    texts = new String[number()];
    for (int i = 1; i < texts.length; i++) {
      int tag = in.readUnsignedByte();
      if (tag == 1) {
        texts[i] = in.readUTF();
      }
      in.skipNBytes(SIZES[tag]);
      i += SIZES[tag] / 8; // A long or double takes two places.
    }
  }

  /** Skips attributes up to the content of the wanted one, and reports whether there is one. */
  private boolean enter(String wanted) throws IOException {
    for (int attributes = number(); attributes > 0; attributes--) {
      String name = texts[number()];
      int length = in.readInt();
      if (name.equals(wanted)) {
        return true;
      }
      in.skipNBytes(length);
    }
    return false;
  }

  private String lookUp(int slot, int place) throws IOException {
    for (int variables = number(); variables > 0; variables--) {
      int start = number();
      int end = start + number();
      String name = texts[number()];
      in.skipNBytes(2);
      if (number() == slot && start <= place && place <= end) {
        return name;
      }
    }
    return null;
  }

  private int number() throws IOException {
    return in.readUnsignedShort();
  }
}
