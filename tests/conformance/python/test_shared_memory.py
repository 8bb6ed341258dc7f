"""Memory that a Python buffer and a direct ByteBuffer share."""

import array
import gc
import weakref

import numpy
import pytest
from support import System, collect, differs, eventually, fixture_type, jpy, new

Buffers = fixture_type("Buffers")
ByteBuffer = jpy.get_type("java.nio.ByteBuffer")
NATIVE = jpy.get_type("java.nio.ByteOrder").nativeOrder()


def test_byte_buffer_is_a_read_only_view_that_pins_its_source():
    source = bytearray(b"ab")
    buffer = jpy.byte_buffer(source)
    assert buffer.isDirect() and buffer.isReadOnly() and buffer.capacity() == 2
    source[1] = 5
    assert buffer.get(1) == 5
    with pytest.raises(BufferError):
        source.append(0)


@differs("byte-buffer-lifetime")
def test_byte_buffer_memory_lives_while_java_has_it():
    source = array.array("b", [7])
    alive = weakref.ref(source)
    Buffers.keep(jpy.byte_buffer(source))
    del source
    gc.collect()
    System.gc()
    assert alive() is not None
    assert Buffers.firstKept() == 7


def test_byte_buffer_takes_empty_and_many_dimensional_sources():
    assert [jpy.byte_buffer(source).capacity() for source in (b"", numpy.zeros((2, 2)))] == [0, 32]


@differs("shared-memory")
def test_java_writes_into_a_numpy_array():
    values = numpy.zeros(2)
    doubles = jpy.byte_buffer(values, writable=True).order(NATIVE).asDoubleBuffer()
    doubles.put(1, 2.5)
    values[0] = 1.5
    assert (values[1], doubles.get(0)) == (2.5, 1.5)


@differs("shared-memory")
def test_read_only_memory_is_not_offered_for_writing():
    with pytest.raises(ValueError, match="read-only"):
        jpy.byte_buffer(b"ab", writable=True)


@differs("shared-memory")
def test_a_derived_buffer_keeps_the_numpy_array_until_java_lets_go():
    values = numpy.full(4, 7, dtype=numpy.int8)
    alive = weakref.ref(values)
    Buffers.keep(jpy.byte_buffer(values, writable=True).slice())
    del values
    collect()
    collect()
    assert alive() is not None and Buffers.firstKept() == 7
    Buffers.keep(None)
    eventually(lambda: alive() is None)


@differs("shared-memory")
def test_numpy_views_a_direct_buffer():
    buffer = ByteBuffer.allocateDirect(16).order(NATIVE)
    values = numpy.frombuffer(buffer, dtype=numpy.float64)
    values[1] = 2.5
    buffer.putDouble(0, 1.5)
    assert (buffer.getDouble(8), values[0]) == (2.5, 1.5)


@differs("shared-memory")
def test_a_numpy_view_keeps_the_direct_buffer_until_python_lets_go():
    buffer = ByteBuffer.allocateDirect(8)
    probe = new("java.lang.ref.WeakReference", buffer)
    values = numpy.frombuffer(buffer, dtype=numpy.uint8)[2:]
    del buffer
    collect()
    assert probe.get() is not None
    del values
    eventually(lambda: probe.get() is None)


@differs("shared-memory")
def test_a_read_only_buffer_gives_a_read_only_view():
    buffer = ByteBuffer.allocateDirect(1).asReadOnlyBuffer()
    assert memoryview(buffer).readonly
    assert not numpy.frombuffer(buffer, dtype=numpy.uint8).flags.writeable


@differs("shared-memory")
def test_a_heap_buffer_says_why_it_has_no_view():
    with pytest.raises((BufferError, TypeError), match="direct"):
        memoryview(ByteBuffer.allocate(1))
