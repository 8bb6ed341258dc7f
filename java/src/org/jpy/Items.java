package org.jpy;

import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/** A Python iterator, whose items are fetched and converted as Java asks for them. */
final class Items implements Iterator<Object>, AutoCloseable {
  private final PyObject python;
  private final Target type;
  private final String name;
  private final AtomicBoolean ended = new AtomicBoolean();
  private long count;
  private boolean fetched;
  private Object item;

  private Items(PyObject python, Target type, String name) {
    this.python = python;
    this.type = type;
    this.name = name;
    python.handle.kept = true;
  }

  /** Returns the iterator or stream that target names, or null if the object has no items. */
  static Object of(PyObject object, Target target, String name) {
    PyObject iterator;
    try (Frame frame = Frame.in(Adapters.MODULE, "iterate", 1)) {
      iterator = frame.handle(object).to(PyObject.class);
    }
    Class<?> raw = target.raw;
    if (iterator == null) {
      return null;
    } else if (raw == IntStream.class) {
      return new Items(iterator, Target.of(int.class), name).stream().mapToInt(n -> (int) n);
    } else if (raw == LongStream.class) {
      return new Items(iterator, Target.of(long.class), name).stream().mapToLong(n -> (long) n);
    } else if (raw == DoubleStream.class) {
      return new Items(iterator, Target.of(double.class), name)
          .stream().mapToDouble(n -> (double) n);
    }
    Items items = new Items(iterator, target.argument(0), name);
    return raw == Stream.class ? items.stream() : items;
  }

  private Stream<Object> stream() {
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(this, Spliterator.ORDERED), false)
        .onClose(this::close);
  }

  @Override
  public boolean hasNext() {
    if (!fetched && !ended.get()) {
      fetch();
    }
    return fetched;
  }

  private void fetch() {
    long end = Run.current().host;
    PyObject next;
    try (Frame frame = Frame.host("next", 2)) {
      next = frame.handle(python).pointer(end).toHandle();
    }
    if (next.handle.pointer == end) {
      ended.set(true);
      next.close();
      python.close();
      return;
    }
    item = Values.take(next, type, name + "[" + count++ + "]");
    fetched = true;
  }

  @Override
  public Object next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Object given = item;
    item = null;
    fetched = false;
    return given;
  }

  @Override
  public void close() {
    if (!ended.getAndSet(true)) {
      Adapters.end(python, Adapters.MODULE, "close", null);
    }
  }
}
