package org.jpy;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.NoSuchElementException;
import java.util.StringJoiner;

/**
 * A live view of a Python {@code list}, made by {@link PyObject#asList()}.
 *
 * <p>The view shares its handle with the {@code PyObject} that it came from. Indexes are Python's:
 * negative ones count from the end. Every handle returned is new and belongs to the caller.
 * Searches look for the very object, except {@link #remove(Object)}, which uses {@code ==}.
 */
public class PyListWrapper implements List<PyObject> {
  private final PyObject list;

  PyListWrapper(PyObject list) {
    this.list = list;
  }

  @Override
  public int size() {
    try (PyObject length = list.call("__len__")) {
      return length.getIntValue();
    }
  }

  @Override
  public boolean isEmpty() {
    return size() == 0;
  }

  @Override
  public PyObject get(int index) {
    return list.call("__getitem__", index);
  }

  @Override
  public PyObject set(int index, PyObject element) {
    PyObject previous = get(index);
    try {
      setItem(index, element);
      return previous;
    } catch (RuntimeException e) {
      previous.close();
      throw e;
    }
  }

  /**
   * Is Python's {@code list[index] = element}.
   *
   * @param index the position
   * @param element the new element; null is {@code None}
   */
  public void setItem(int index, PyObject element) {
    list.call("__setitem__", index, element).close();
  }

  @Override
  public boolean add(PyObject element) {
    list.call("append", element).close();
    return true;
  }

  @Override
  public void add(int index, PyObject element) {
    list.call("insert", index, element).close();
  }

  @Override
  public boolean addAll(Collection<? extends PyObject> elements) {
    if (elements instanceof PyListWrapper other) {
      boolean grows = !other.isEmpty();
      list.call("extend", other.list).close();
      return grows;
    }
    boolean grew = false;
    for (PyObject element : elements) {
      grew |= add(element);
    }
    return grew;
  }

  /** Is not supported, as in jpy. */
  @Override
  public boolean addAll(int index, Collection<? extends PyObject> elements) {
    throw unsupported("addAll at an index");
  }

  /** Removes the first element that is {@code == element} in Python. */
  @Override
  public boolean remove(Object element) {
    // Catching the ValueError of list.remove would also hide one raised by an element's __eq__.
    try (PyObject found = list.call("__contains__", element)) {
      if (!found.getBooleanValue()) {
        return false;
      }
    }
    list.call("remove", element).close();
    return true;
  }

  /** Is not supported, as in jpy. */
  @Override
  public PyObject remove(int index) {
    throw unsupported("remove at an index");
  }

  /** Is not supported, as in jpy. */
  @Override
  public boolean removeAll(Collection<?> elements) {
    throw unsupported("removeAll");
  }

  /** Is not supported, as in jpy. */
  @Override
  public boolean retainAll(Collection<?> elements) {
    throw unsupported("retainAll");
  }

  @Override
  public void clear() {
    list.call("clear").close();
  }

  @Override
  public boolean contains(Object element) {
    return indexOf(element) >= 0;
  }

  @Override
  public boolean containsAll(Collection<?> elements) {
    return elements.stream().allMatch(this::contains);
  }

  @Override
  public int indexOf(Object element) {
    for (int index = 0, size = size(); index < size; index++) {
      if (holds(index, element)) {
        return index;
      }
    }
    return -1;
  }

  @Override
  public int lastIndexOf(Object element) {
    for (int index = size() - 1; index >= 0; index--) {
      if (holds(index, element)) {
        return index;
      }
    }
    return -1;
  }

  @Override
  public Iterator<PyObject> iterator() {
    return new Iterator<>() {
      private int next;

      @Override
      public boolean hasNext() {
        return next < size();
      }

      @Override
      public PyObject next() {
        if (!hasNext()) {
          throw new NoSuchElementException("the list has no element at index " + next);
        }
        return get(next++);
      }
    };
  }

  /** Is not supported, as in jpy. */
  @Override
  public ListIterator<PyObject> listIterator() {
    throw unsupported("listIterator");
  }

  /** Is not supported, as in jpy. */
  @Override
  public ListIterator<PyObject> listIterator(int index) {
    throw unsupported("listIterator");
  }

  /** Is not supported, as in jpy. */
  @Override
  public List<PyObject> subList(int fromIndex, int toIndex) {
    throw unsupported("subList");
  }

  @Override
  public PyObject[] toArray() {
    return toArray(new PyObject[0]);
  }

  @Override
  public <T> T[] toArray(T[] array) {
    int size = size();
    List<PyObject> elements = new ArrayList<>(size);
    for (int index = 0; index < size; index++) {
      elements.add(get(index));
    }
    return elements.toArray(array);
  }

  /**
   * Shows the start of the list, such as {@code [a, b, ...]}.
   *
   * @param prefixLength how many elements to show; at least one is shown
   * @return each element's {@code str}, and an ellipsis if some were left out
   */
  public String toString(int prefixLength) {
    int size = size();
    int shown = Math.min(size, Math.max(prefixLength, 1));
    StringJoiner text = new StringJoiner(", ", "[", shown < size ? ", ...]" : "]");
    for (int index = 0; index < shown; index++) {
      try (PyObject element = get(index)) {
        text.add(element.str());
      }
    }
    return text.toString();
  }

  private boolean holds(int index, Object element) {
    try (PyObject candidate = get(index)) {
      return candidate.equals(element);
    }
  }

  private static UnsupportedOperationException unsupported(String operation) {
    return new UnsupportedOperationException(
        operation + " is not supported: call the Python list's own methods on its PyObject");
  }
}
