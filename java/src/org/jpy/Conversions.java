package org.jpy;

import static org.jpy.Abi.FORM_ARRAY;
import static org.jpy.Abi.FORM_AWARE_DATETIME;
import static org.jpy.Abi.FORM_AWARE_TIME;
import static org.jpy.Abi.FORM_BIG_INT;
import static org.jpy.Abi.FORM_BOOL;
import static org.jpy.Abi.FORM_BYTES;
import static org.jpy.Abi.FORM_DATACLASS;
import static org.jpy.Abi.FORM_DATE;
import static org.jpy.Abi.FORM_DATETIME;
import static org.jpy.Abi.FORM_DECIMAL;
import static org.jpy.Abi.FORM_DICT;
import static org.jpy.Abi.FORM_ENUM;
import static org.jpy.Abi.FORM_FLOAT;
import static org.jpy.Abi.FORM_INT;
import static org.jpy.Abi.FORM_ITERABLE;
import static org.jpy.Abi.FORM_LIST;
import static org.jpy.Abi.FORM_NAMED_TUPLE;
import static org.jpy.Abi.FORM_PATH;
import static org.jpy.Abi.FORM_REAL;
import static org.jpy.Abi.FORM_SET;
import static org.jpy.Abi.FORM_STR;
import static org.jpy.Abi.FORM_TIME;
import static org.jpy.Abi.FORM_TIMEDELTA;
import static org.jpy.Abi.FORM_TUPLE;
import static org.jpy.Abi.FORM_UUID;

import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Date;
import java.util.Deque;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.BaseStream;

/**
 * The table of conversions, in both directions. jpy/_values.py says which Python types have which
 * form, and docs/conversions.md shows the whole.
 */
final class Conversions {
  /** Gives a value a Java type. */
  interface Maker {
    Object make(Value value, Target target, int depth);
  }

  /**
   * Serves the types listed, best first, and with a low rank any other supertype of the first.
   * Object[], Enum and Record stand for all arrays, enums and records.
   */
  record Rule(Maker maker, List<Class<?>> types) {}

  /** The ranks of an array that is filled item by item, of Object, and of other supertypes. */
  private static final int ITEM_BY_ITEM = 5, ANYTHING = 10, SUPERTYPE = 20;

  /** The rules of each form, best first. Object takes the first. */
  private static final List<List<Rule>> TO_JAVA = new ArrayList<>();

  /** The form that each class becomes. The first that fits counts. */
  private static final Map<Class<?>, Integer> TO_PYTHON = new LinkedHashMap<>();

  private static final Maker SAME = (value, target, depth) -> value.content();

  static {
    while (TO_JAVA.size() < Abi.FORMS) {
      TO_JAVA.add(new ArrayList<>());
    }
    // A runtime may lack the module java.sql.
    boolean sql = ModuleLayer.boot().findModule("java.sql").isPresent();
    Class<?> sqlDate = sql ? java.sql.Date.class : null;
    Class<?> sqlTime = sql ? java.sql.Time.class : null;
    Class<?> timestamp = sql ? java.sql.Timestamp.class : null;

    Maker number = (value, target, depth) -> Scalars.number(value, target.raw);
    Class<?>[] whole = {Integer.class, Long.class, Short.class, Byte.class, Character.class};
    in(FORM_BOOL, SAME, Boolean.class);
    in(FORM_INT, number, whole);
    in(FORM_INT, number, BigInteger.class, BigDecimal.class, Double.class, Float.class);
    in(FORM_BIG_INT, number, BigInteger.class, BigDecimal.class, Double.class, Float.class);
    in(FORM_FLOAT, number, Double.class, Float.class, BigDecimal.class);
    in(FORM_REAL, number, Double.class, Float.class);
    in(FORM_DECIMAL, number, BigDecimal.class, Double.class, Float.class);

    Maker constant = (value, target, depth) -> Scalars.constant(value, target.raw);
    in(FORM_STR, SAME, String.class);
    in(FORM_STR, constant, Enum.class);
    in(FORM_ENUM, constant, Enum.class);
    in(FORM_BYTES, SAME, byte[].class);
    in(FORM_BYTES, (value, t, d) -> ByteBuffer.wrap((byte[]) value.content()), ByteBuffer.class);
    in(FORM_PATH, (value, t, d) -> Path.of((String) value.content()), Path.class);
    in(FORM_PATH, (value, t, d) -> new File((String) value.content()), File.class);
    in(FORM_UUID, SAME, UUID.class);

    Maker time = (value, target, depth) -> Scalars.time(value.content(), target.raw);
    in(FORM_DATE, time, LocalDate.class, sqlDate);
    in(FORM_TIME, time, LocalTime.class, sqlTime);
    in(FORM_AWARE_TIME, SAME, OffsetTime.class);
    in(FORM_DATETIME, time, LocalDateTime.class, timestamp);
    in(FORM_AWARE_DATETIME, time, OffsetDateTime.class);
    in(FORM_AWARE_DATETIME, time, ZonedDateTime.class, Instant.class, timestamp, Date.class);
    in(FORM_TIMEDELTA, SAME, Duration.class);

    Maker list = (value, to, depth) -> Containers.fill(new ArrayList<>(), value, to, depth);
    Maker set = (value, to, depth) -> Containers.fill(new LinkedHashSet<>(), value, to, depth);
    Maker tree = (value, to, depth) -> Containers.fill(new TreeSet<>(), value, to, depth);
    Maker queue = (value, to, depth) -> Containers.fill(new LinkedList<>(), value, to, depth);
    Maker record = (value, to, depth) -> Records.make((Value.Pairs) value.content(), to, depth);
    in(FORM_ARRAY, Containers::array, Object[].class);
    in(FORM_SET, set, LinkedHashSet.class, HashSet.class, Set.class);
    in(FORM_SET, set, Collection.class, Iterable.class);
    for (int form :
        new int[] {FORM_LIST, FORM_TUPLE, FORM_ITERABLE, FORM_NAMED_TUPLE, FORM_ARRAY}) {
      in(form, list, ArrayList.class, List.class, Collection.class, Iterable.class);
      in(form, set, LinkedHashSet.class, HashSet.class, Set.class);
    }
    in(FORM_SET, list, ArrayList.class, List.class);
    for (int form : new int[] {FORM_LIST, FORM_TUPLE, FORM_ITERABLE, FORM_SET}) {
      in(form, tree, TreeSet.class, NavigableSet.class, SortedSet.class);
      in(form, queue, LinkedList.class, Deque.class, Queue.class);
      in(form, Containers::array, Object[].class);
    }
    Maker map = (value, to, depth) -> Containers.fill(new LinkedHashMap<>(), value, to, depth);
    Maker sorted = (value, to, depth) -> Containers.fill(new TreeMap<>(), value, to, depth);
    Maker properties = (value, to, depth) -> Containers.fill(new Properties(), value, to, depth);
    for (int form : new int[] {FORM_DICT, FORM_DATACLASS, FORM_NAMED_TUPLE}) {
      in(form, map, LinkedHashMap.class, HashMap.class, Map.class);
      in(form, record, Record.class);
    }
    in(FORM_DICT, sorted, TreeMap.class, NavigableMap.class, SortedMap.class);
    in(FORM_DICT, properties, Properties.class);
    in(FORM_NAMED_TUPLE, Containers::array, Object[].class);
    in(FORM_TUPLE, Containers::entry, Map.Entry.class);

    out(FORM_BOOL, Boolean.class);
    out(FORM_INT, whole);
    out(FORM_BIG_INT, BigInteger.class);
    out(FORM_FLOAT, Double.class, Float.class);
    out(FORM_DECIMAL, BigDecimal.class);
    out(FORM_STR, String.class, Enum.class);
    out(FORM_BYTES, byte[].class);
    out(FORM_PATH, Path.class, File.class);
    out(FORM_UUID, UUID.class);
    out(FORM_DATE, LocalDate.class, sqlDate);
    out(FORM_TIME, LocalTime.class, sqlTime);
    out(FORM_AWARE_TIME, OffsetTime.class);
    out(FORM_DATETIME, LocalDateTime.class, timestamp);
    out(FORM_AWARE_DATETIME, OffsetDateTime.class, ZonedDateTime.class, Instant.class, Date.class);
    out(FORM_TIMEDELTA, Duration.class);
    out(FORM_DICT, Map.class);
    out(FORM_SET, Set.class);
    out(FORM_LIST, Collection.class, Object[].class, Iterator.class, Enumeration.class);
    out(FORM_LIST, BaseStream.class);
    out(FORM_TUPLE, Map.Entry.class);
    out(FORM_NAMED_TUPLE, Record.class);
  }

  private static final ClassValue<Integer> FORMS =
      new ClassValue<>() {
        @Override
        protected Integer computeValue(Class<?> type) {
          for (Map.Entry<Class<?>, Integer> row : TO_PYTHON.entrySet()) {
            if (row.getKey().isAssignableFrom(type) || row.getKey() == family(type)) {
              return row.getValue();
            }
          }
          return Abi.FORM_JAVA;
        }
      };

  private Conversions() {}

  private static void in(int form, Maker maker, Class<?>... types) {
    TO_JAVA.get(form).add(new Rule(maker, present(types)));
  }

  private static void out(int form, Class<?>... types) {
    for (Class<?> type : present(types)) {
      TO_PYTHON.put(type, form);
    }
  }

  private static List<Class<?>> present(Class<?>[] types) {
    List<Class<?>> present = new ArrayList<>();
    for (Class<?> type : types) {
      if (type != null) {
        present.add(type);
      }
    }
    return present;
  }

  /** Returns the types that a form's rules list, best first. */
  static List<Class<?>> targets(int form) {
    List<Class<?>> all = new ArrayList<>();
    for (Rule rule : TO_JAVA.get(form)) {
      all.addAll(rule.types);
    }
    return all;
  }

  /** Returns the classes that become a form. */
  static List<Class<?>> sources(int form) {
    return TO_PYTHON.keySet().stream().filter(type -> TO_PYTHON.get(type) == form).toList();
  }

  /** Returns the form that an object has in Python. */
  static int form(Object object) {
    return object == null ? Abi.FORM_NONE : FORMS.get(object.getClass());
  }

  /** Returns what stands for a type in the table. */
  static Class<?> family(Class<?> type) {
    if (type.isPrimitive()) {
      return ClassFile.boxOf(type);
    }
    return type.isArray()
        ? Object[].class
        : type.isEnum() ? Enum.class : type.isRecord() ? Record.class : type;
  }

  private static boolean isFamily(Class<?> type) {
    return type == Enum.class || type == Record.class;
  }

  /** Returns null if there is no rule. */
  private static Rule rule(int form, Class<?> type) {
    for (Rule rule : TO_JAVA.get(form)) {
      if (!isFamily(type) && (rule.types.contains(type) || rule.types.contains(family(type)))) {
        return rule;
      }
    }
    for (Rule rule : TO_JAVA.get(form)) {
      Class<?> made = rule.types.get(0);
      if (!type.isArray() && !isFamily(made) && type.isAssignableFrom(made)) {
        return rule;
      }
    }
    return null;
  }

  /**
   * Rates a parameter for a value, by its form alone, so that nothing is consumed. 0 is no match,
   * and all ranks lie below that of a perfect match by jpy's rules.
   */
  static int rank(int fullForm, int typeId) {
    int form = fullForm & 0xFF;
    Class<?> type = Types.byId(typeId);
    if (Target.isOptional(type) || Scalars.needsZone(form, type)) {
      return 2; // The latter only so that the error can say what is missing.
    } else if (form == Abi.FORM_JAVA || rule(form, type) == null) {
      return 0;
    } else if (type.isPrimitive()) {
      // A Decimal or a big int may not fit, so that even Object is better.
      int rank = form == FORM_REAL ? 95 : 4;
      return type == double.class ? rank : type == float.class ? rank - 1 : 0;
    } else if (type.isArray() && form != FORM_BYTES) {
      return form == FORM_ARRAY ? arrayRank(fullForm, type) : ITEM_BY_ITEM;
    } else if (type.isRecord() && form != FORM_DICT) {
      return 95;
    }
    int place = targets(form).indexOf(type.isArray() ? type : family(type));
    return place >= 0 ? 90 - place : type == Object.class ? ANYTHING : SUPERTYPE;
  }

  private static int arrayRank(int form, Class<?> type) {
    int dimensions = form >> Abi.SHIFT_DIMENSIONS;
    for (; type.isArray(); dimensions--) {
      type = type.getComponentType();
    }
    if (!type.isPrimitive() || dimensions != 0) {
      return type.isPrimitive() || dimensions < 0 ? 0 : ITEM_BY_ITEM;
    }
    char own = "ZBCSIJFD".charAt(form >> Abi.SHIFT_ITEM & 0xFF);
    String others = own == 'Z' ? "" : own == 'F' || own == 'D' ? "FD" : "SFDIJ";
    char wanted = type.descriptorString().charAt(0);
    int place = others.indexOf(wanted);
    return wanted == own ? 95 : place < 0 ? 0 : ITEM_BY_ITEM + place;
  }

  /** Converts a value that lies in depth containers. A primitive target gives its box. */
  static Object convert(Value value, Target target, int depth) {
    int form = value.form();
    Class<?> raw = target.raw;
    Rule rule = target.rules[form];
    if (rule == null && (rule = target.rules[form] = rule(form, raw)) == null) {
      return withoutRule(value, target, depth);
    }
    try {
      return rule.maker.make(value, target, depth);
    } catch (DateTimeException | InvalidPathException e) {
      throw Refusal.of(e.getMessage());
    }
  }

  /** Converts what stands for another value, and refuses the rest. */
  private static Object withoutRule(Value value, Target target, int depth) {
    int form = value.form();
    Class<?> raw = target.raw;
    Object content = value.content();
    if (form == Abi.FORM_HELD) {
      return raw == PyObject.class ? content : Values.fetch((PyObject) content, target, depth);
    } else if (form == Abi.FORM_JAVA && raw.isInstance(content)) {
      return content;
    } else if (Target.isOptional(raw)) {
      return Containers.optional(value, target, depth);
    } else if (form == Abi.FORM_NONE && !raw.isPrimitive()) {
      return null;
    } else if (form == Abi.FORM_JAVA && Scalars.unboxed(content) != null) {
      return convert(Scalars.unboxed(content), target, depth);
    } else if (content instanceof Value.Named member && member.plain() != null) {
      return convert(member.plain(), target, depth);
    } else if (form == Abi.FORM_OTHER
        && Member.functionShape(Types.id(raw)) >= 0
        && !Iterable.class.isAssignableFrom(raw)
        && ((PyObject) content).isCallable()) {
      return PyProxyHandler.function((PyObject) content, Types.id(raw));
    } else if (form == FORM_BIG_INT && rule(FORM_INT, raw) != null) {
      throw Refusal.overflow(content, raw);
    } else if (Scalars.needsZone(form, raw)) {
      throw Refusal.of("a naive datetime is no " + raw.getName() + " (give it a tzinfo)");
    }
    throw Refusal.mismatch(
        "cannot convert " + value.type() + " to a Java '" + raw.getTypeName() + "'");
  }
}
