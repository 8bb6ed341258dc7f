package org.jpy;

import java.lang.reflect.Array;
import java.util.Arrays;

/**
 * A Python value that has crossed, and is yet to be given a Java type. {@link Tape} makes it.
 * typeName is null if the form says enough.
 */
record Value(int form, Object content, String typeName) {
  Value(int form, Object content) {
    this(form, content, null);
  }

  /** The content of a dict, a dataclass or a named tuple. */
  record Pairs(Value[] keys, Value[] values) {}

  /** The content of an enum's member. plain is null unless the member is also an int or a str. */
  record Named(String name, Value plain) {}

  /** The content of a buffer: an array of primitives, or of such arrays. */
  record Numbers(Object array, boolean unsigned) {}

  private static final String[] NAMES =
      ("object,NoneType,Java object,bool,int,int,float,number,Decimal,str,bytes,date,time,aware"
              + " time,naive datetime,aware"
              + " datetime,timedelta,Path,UUID,Enum,list,tuple,set,iterable,dict,dataclass,named"
              + " tuple,array,object")
          .split(",");

  /** Returns the items of anything that has an order or is a set. */
  Value[] items() {
    if (content instanceof Pairs pairs) {
      return pairs.values;
    } else if (content instanceof Numbers numbers) {
      Value[] items = new Value[Array.getLength(numbers.array)];
      Arrays.setAll(items, i -> number(Array.get(numbers.array, i), numbers.unsigned));
      return items;
    }
    return (Value[]) content;
  }

  private static Value number(Object item, boolean unsigned) {
    if (item instanceof Double || item instanceof Float) {
      return new Value(Abi.FORM_REAL, ((Number) item).doubleValue());
    } else if (item instanceof Number whole) {
      return new Value(Abi.FORM_INT, unsigned ? whole.longValue() & 0xFF : whole.longValue());
    }
    return item instanceof Boolean
        ? new Value(Abi.FORM_BOOL, item)
        : new Value(Abi.FORM_ARRAY, new Numbers(item, unsigned));
  }

  /** Names its type, for a message. */
  String type() {
    if (form == Abi.FORM_JAVA) {
      return "a Java '" + content.getClass().getTypeName() + "'";
    } else if (form != Abi.FORM_OTHER) {
      return "a Python '" + (typeName == null ? NAMES[form] : typeName) + "'";
    }
    try (Frame frame = Frame.host("type_name", 1)) {
      return "a Python '" + frame.add(content).to(String.class) + "'";
    }
  }

  /** Shows a key, for a message. */
  @Override
  public String toString() {
    if (form == Abi.FORM_STR) {
      return "'" + Refusal.shortly(content) + "'";
    }
    return form == Abi.FORM_NONE
        ? "None"
        : form < Abi.FORM_BYTES ? Refusal.shortly(content) : "...";
  }
}
