package org.jpy;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.jpy.PyLib.CallableKind;
import org.junit.jupiter.api.Test;

/** Java interfaces implemented by Python objects. */
class ProxyTest extends Conformance {
  public interface Shape {
    String describe(int sides, char mark, CharSequence label);

    long area();

    PyObject itself();

    void reset();

    void grow();

    String kind(byte value);

    default long twice() {
      return 2 * area();
    }
  }

  public interface Resource extends AutoCloseable {
    @Override
    void close();
  }

  public interface Door {
    void close();
  }

  private static PyObject square() {
    exec(
        """
        class Square:
            closed = False
            def describe(self, sides, mark, label): return f'{sides!r} {mark!r} {type(label)}'
            def area(self): return 4
            def itself(self): return self
            def reset(self): pass
            def grow(self): return 'grown'
            def kind(self, value): return type(value).__name__
            def twice(self): return -1
            def close(self): self.closed = True
            def __hash__(self): return 2**40 + 1
            def __eq__(self, other): return other == 'square'
            def __str__(self): return 'a square'
        square = Square()
        """);
    return eval("square");
  }

  @Test
  void methodsConvertByTheirDeclaredTypes() {
    PyObject handle = square();
    Shape shape = handle.createProxy(Shape.class);
    assertEquals("4 65 <class 'java.lang.CharSequence'>", shape.describe(4, 'A', "x"));
    assertEquals(4L, shape.area());
    assertEquals(handle, shape.itself());
    shape.reset();
  }

  @Test
  void bothKindsActAlikeAndTakeSeveralInterfaces() {
    for (CallableKind kind : CallableKind.values()) {
      Object proxy = square().createProxy(kind, Shape.class, Door.class);
      assertEquals(4L, ((Shape) proxy).area());
      assertInstanceOf(Door.class, proxy);
    }
  }

  @Test
  void objectMethodsArePythons() {
    Shape shape = square().createProxy(Shape.class);
    assertEquals(Long.hashCode((1L << 40) + 1), shape.hashCode());
    assertEquals(shape, "square");
    assertNotEquals(shape, "circle");
    assertEquals("a square", shape.toString());
  }

  @Test
  void closingAnAutoCloseableClosesOnlyTheHandle() {
    PyObject handle = square();
    handle.createProxy(Resource.class).close();
    assertThrows(IllegalStateException.class, handle::str);
    assertPython("not square.closed");
  }

  @Test
  void anyOtherCloseCallsPython() {
    PyObject handle = square();
    handle.createProxy(Door.class).close();
    assertTrue(handle.getAttribute("closed").getBooleanValue());
  }

  @Test
  void unwrapGivesTheVeryHandle() {
    PyObject handle = square();
    assertSame(handle, PyObject.unwrapProxy(handle.createProxy(Shape.class)));
    assertNull(PyObject.unwrapProxy("no proxy"));
  }

  @Test
  void aMissingMethodIsAPythonError() {
    assertPythonError("AttributeError", eval("object()").createProxy(Shape.class)::area);
  }

  @Test
  @Differs("proxies")
  void defaultMethodsRunInJava() {
    assertEquals(8, square().createProxy(Shape.class).twice());
  }

  @Test
  @Differs("proxies")
  void byteArgumentsAreInts() {
    assertEquals("int", square().createProxy(Shape.class).kind((byte) 1));
  }

  @Test
  @Differs("proxies")
  void voidMethodsDiscardResults() {
    Shape shape = square().createProxy(Shape.class);
    shape.grow();
    assertEquals(4, shape.area());
  }
}
