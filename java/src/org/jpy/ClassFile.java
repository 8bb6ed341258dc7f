package org.jpy;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Writes a public class whose methods have no branches, and so need no stack maps. */
final class ClassFile {
  static final int SYNTHETIC = 0x1000;

  static final int AASTORE = 0x53, POP = 0x57, DUP = 0x59, GETFIELD = 0xB4, INVOKEVIRTUAL = 0xB6;
  static final int INVOKESTATIC = 0xB8, INVOKEINTERFACE = 0xB9, ANEWARRAY = 0xBD, CHECKCAST = 0xC0;
  private static final int SIPUSH = 0x11, ILOAD = 0x15, IRETURN = 0xAC;
  private static final int JAVA_17 = 61, PUBLIC_FINAL_SUPER = 0x31;
  private static final int UTF8 = 1, CLASS = 7, FIELD = 9, METHOD = 10, INTERFACE_METHOD = 11;
  private static final int NAME_AND_TYPE = 12;

  /** A part of the file, and the number of its entries. */
  private static class Part extends ByteArrayOutputStream {
    int entries;

    void shorts(int... values) {
      for (int value : values) {
        write(value >> 8);
        write(value);
      }
    }

    void table(Part part) {
      shorts(part.entries);
      writeBytes(part.toByteArray());
    }
  }

  private final Map<Object, Integer> constants = new HashMap<>();
  private final Part pool = new Part(), interfaces = new Part();
  private final Part fields = new Part(), methods = new Part();
  private final int self, base;

  ClassFile(String name, Class<?> base, List<Class<?>> implemented) {
    pool.entries = 1; // No constant has the number 0.
    this.self = constant(CLASS, text(name.replace('.', '/')));
    this.base = type(base);
    for (Class<?> type : implemented) {
      interfaces.shorts(type(type));
      interfaces.entries++;
    }
  }

  private int text(String text) {
    if (!constants.containsKey(text)) {
      pool.write(UTF8);
      try {
        new DataOutputStream(pool).writeUTF(text);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      constants.put(text, pool.entries++);
    }
    return constants.get(text);
  }

  private int constant(int tag, int... parts) {
    Object key = List.of(tag, parts[0], parts[parts.length - 1]);
    if (!constants.containsKey(key)) {
      pool.write(tag);
      pool.shorts(parts);
      constants.put(key, pool.entries++);
    }
    return constants.get(key);
  }

  /** Returns the constant that names a class. */
  int type(Class<?> type) {
    return constant(CLASS, text(type.getName().replace('.', '/')));
  }

  /** Adds a field, and returns the constant that names it. */
  int field(int flags, String name, Class<?> type) {
    int label = text(name);
    int descriptor = text(type.descriptorString());
    fields.shorts(flags, label, descriptor, 0);
    fields.entries++;
    return constant(FIELD, self, constant(NAME_AND_TYPE, label, descriptor));
  }

  /** Adds a method. Its code must not stack more than its parameters and a few values. */
  void method(int flags, String name, MethodType shape, Code code) {
    int slots = 1 + 2 * shape.parameterCount();
    code.write(IRETURN + kind(shape.returnType()));
    int length = code.size();
    methods.shorts(flags, text(name), text(shape.toMethodDescriptorString()), 1);
    methods.shorts(text("Code"), 0, 12 + length, slots + 6, slots, 0, length);
    methods.writeBytes(code.toByteArray());
    methods.shorts(0, 0);
    methods.entries++;
  }

  byte[] toBytes() {
    Part file = new Part();
    file.shorts(0xCAFE, 0xBABE, 0, JAVA_17);
    file.table(pool);
    file.shorts(PUBLIC_FINAL_SUPER, self, base);
    file.table(interfaces);
    file.table(fields);
    file.table(methods);
    file.shorts(0);
    return file.toByteArray();
  }

  /** Returns a type's place in each family of instructions. */
  private static int kind(Class<?> type) {
    return Math.max(0, "IJFDLV".indexOf(type.isArray() ? 'L' : type.descriptorString().charAt(0)));
  }

  private static int slots(Class<?> type) {
    return type == long.class || type == double.class ? 2 : 1;
  }

  /** The instructions of a method, but for the last, which returns. */
  final class Code extends Part {
    private int slot;

    Code add(int instruction) {
      write(instruction);
      return this;
    }

    Code add(int instruction, int operand) {
      add(instruction).shorts(operand);
      return this;
    }

    Code push(int number) {
      return add(SIPUSH, number);
    }

    Code loadThis() {
      return add(ILOAD + kind(Object.class)).add(0);
    }

    /** Loads the next parameter. The first of an instance method is the instance. */
    Code loadNext(Class<?> type) {
      add(ILOAD + kind(type)).add(slot);
      slot += slots(type);
      return this;
    }

    Code call(boolean isStatic, Class<?> owner, String name, MethodType shape) {
      int member = constant(NAME_AND_TYPE, text(name), text(shape.toMethodDescriptorString()));
      int method = constant(owner.isInterface() ? INTERFACE_METHOD : METHOD, type(owner), member);
      if (isStatic || !owner.isInterface()) {
        return add(isStatic ? INVOKESTATIC : INVOKEVIRTUAL, method);
      }
      int size = 1;
      for (Class<?> parameter : shape.parameterList()) {
        size += slots(parameter);
      }
      return add(INVOKEINTERFACE, method).add(size).add(0);
    }

    /** Makes a value of that type an Object. */
    Code box(Class<?> type) {
      Class<?> box = boxOf(type);
      return box == type ? this : call(true, box, "valueOf", MethodType.methodType(box, type));
    }

    /** Makes an Object a value of that type. */
    Code unbox(Class<?> type) {
      if (type == void.class) {
        return add(POP);
      }
      Class<?> box = boxOf(type);
      add(CHECKCAST, type(box));
      return box == type
          ? this
          : call(false, box, type.getName().concat("Value"), MethodType.methodType(type));
    }
  }

  static Class<?> boxOf(Class<?> type) {
    return MethodType.methodType(type).wrap().returnType();
  }
}
