"""Every number arrives exactly or raises. Only a float is rounded, to Java's float."""

import decimal
import fractions
import math
import random
import struct
import warnings

import numpy
import pytest
from support import differs, fixture_type, jpy, new, run_script

Takes = fixture_type("Takes")
REFUSALS = (OverflowError, ValueError, TypeError, RuntimeError)
FORMATS = {"byte": "b", "char": "H", "short": "h", "int": "i", "long": "q", "float": "f", "double": "d"}
NUMPY_TYPES = "? i1 u1 i2 u2 i4 u4 i8 u8 f2 f4 f8 g c8 c16 >i2 >u4 >i8 >f4 >f8".split()


def numbers(seed):
    """Yield numbers of every type, most of them near a limit of some type."""
    rng = random.Random(seed)
    for _ in range(40):
        whole = rng.choice([1, -1]) * (
            2 ** rng.choice([0, 7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 70]) + rng.randint(-1, 1)
        )
        part = fractions.Fraction(whole, rng.choice([1, 2, 3, 10]))
        yield from (
            whole,
            float(part),
            part,
            decimal.Decimal(whole) / rng.choice([1, 2, 10]),
            bool(whole),
            complex(whole, 1),
        )
        for dtype in rng.sample(NUMPY_TYPES, 6):
            yield numpy.array([whole % 2**64 if "c" not in dtype else complex(whole, 1)]).astype(dtype)[0]
        yield numpy.longdouble(whole) / 3
        yield numpy.array(whole % 2**63)


def exactly(number):
    if isinstance(number, numpy.ndarray):
        number = number[()]
    if isinstance(number, (complex, numpy.complexfloating)):
        return complex(number) if number.imag else exactly(number.real)
    if hasattr(number, "as_integer_ratio") and math.isfinite(number):
        return fractions.Fraction(*number.as_integer_ratio())
    return int(number) if math.isfinite(number) else float(number)


def allowed(number, item):
    value = exactly(number)
    if item == "float" and isinstance(number, float):
        return [struct.unpack("f", struct.pack("f", number))[0]]
    return [value, value - 256] if item == "byte" else [value]  # A byte may be given unsigned.


def routes(item):
    """Yield ways to hand a number to Java, which return what Java got."""
    box = "java.lang." + {"int": "Integer", "char": "Character"}.get(item, item.title())
    array = jpy.array(item, 1)

    def store(number):
        array[0] = number
        return array[0]

    def fill(number):
        jpy.get_type("java.util.Arrays").fill(array, number)
        return array[0]

    yield from (store, fill, fill)  # The second call follows a plan.
    yield lambda number: jpy.array(item, [number])[0]
    yield lambda number: jpy.array(box, [number])[0]
    yield lambda number: jpy.array(item, numpy.array([number]))[0]


@pytest.fixture(autouse=True)
def quiet_numpy():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        yield


@differs("exact-numbers", on_jpy="child")
@pytest.mark.parametrize("item", FORMATS)
def test_a_number_arrives_exactly_or_raises(item):
    arrived = 0
    for route in routes(item):
        for number in numbers(item):
            try:
                got = route(number)
            except REFUSALS:
                continue
            arrived += 1
            assert got in allowed(number, item), f"{number!r} became the {item} {got}"
    assert arrived > 100


@differs("buffer-items", on_jpy="child")
def test_a_buffer_arrives_exactly_or_raises():
    for item in FORMATS:
        check_buffers(item)


def check_buffers(item):
    arrived = 0
    for dtype in NUMPY_TYPES:
        values = numpy.array([0, 1, 2, 127, -1, 2**15, 2**24 + 1, 2**53 + 1]).astype(dtype)
        for length in (4, 8):
            try:
                shown = getattr(Takes, item + "s")(values[:length])
            except REFUSALS:
                continue
            arrived += 1
            want = values[:length]
            if want.dtype.kind in "iub" and item not in ("float", "double"):
                want = want.astype(FORMATS[item])  # Between integers of one size the bits stay.
            holder = jpy.array(item, [exactly(each).numerator if math.isfinite(each) else each for each in want])
            assert shown == Takes.show(holder), dtype
    assert arrived > 2


@differs("exact-numbers")
def test_a_large_int_is_not_rounded_on_its_way_to_a_double():
    assert str(new("java.math.BigDecimal", 2**70)) == str(2**70)
    assert str(new("java.math.BigDecimal", 10**20 + 1)) == str(10**20 + 1)
    with pytest.raises(ValueError, match="cannot hold 100000000000000000001 exactly"):
        Takes.aDouble(10**20 + 1)


def test_overflow_can_wrap_as_on_jpy():
    run_script("""
        jpyutil.init_jvm(jvm_options=["-Dgojpy.overflow=wrap"])
        import jpy
        Takes = jpy.get_type("fixtures.Takes")
        assert list(jpy.array("byte", [300, -129])) == [44, 127]
        for _ in range(2):
            assert (Takes.aShort(2**15), Takes.aInt(2**32 + 5)) == ("Short -32768", "Integer 5")
            assert (Takes.aFloat(1e300), Takes.aDouble(2**53 + 1)) == ("Float Infinity", Takes.aDouble(2**53))
    """)
