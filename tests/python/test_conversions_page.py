"""Holds docs/conversions.md to the table in org.jpy.Conversions."""

import collections
import dataclasses
import datetime
import enum
import pathlib
import re
from decimal import Decimal
from fractions import Fraction
from uuid import UUID

import numpy
import pytest

import jpy
import jpy._bridge  # The wheel has not loaded it yet.
from jpy import _abi, _forms

PAGE = (pathlib.Path(__file__).parents[2] / "docs/conversions.md").read_text(encoding="utf-8")
NAMES = {
    **vars(datetime),
    **{"Decimal": Decimal, "Fraction": Fraction, "UUID": UUID, "Path": pathlib.Path, "numpy": numpy},
    "UTC": datetime.timezone.utc,
    "Day": enum.Enum("Day", "MONDAY"),
    "Point": dataclasses.make_dataclass("Point", ["x", "y"]),
    "Pair": collections.namedtuple("Pair", "x y"),
}
# A class for each name that stands for many.
SAMPLES = {"T[]": "[Ljava.lang.Long;", "Enum": "java.time.DayOfWeek", "Record": "values.Declared$Point"}
MADE = {"T[]": "long[]", "Path": "UnixPath"}


def rows(heading):
    table = PAGE.partition(heading + "\n")[2].partition("\n\n")[0]
    return [[cell.strip() for cell in line.strip("|").split("|")] for line in table.splitlines()[1:]]


def listed(cell):
    cell = cell.replace("As `list`", next(row[2] for row in TO_JAVA if row[0] == "`list`"))
    return re.findall("`(.+?)`", cell)


def in_code(form, to_java):
    """Return the classes of a form's row, by the names that the page gives them."""
    classes = jpy.get_type("org.jpy.Values").table(form, to_java)
    name = {"Object[]": "T[]"}
    return {
        c.getName() if c.getPackageName() == "java.sql" else name.get(c.getSimpleName(), c.getSimpleName()): c
        for c in classes
    }


def example(cell):
    value = eval(cell.strip("`"), NAMES)
    return value, _forms.classify(value, {})[0] & 0xFF


TO_JAVA, TO_PYTHON = rows("| Python | Example | Java, best first |"), rows("| Java | Python | Example |")


@pytest.mark.parametrize("to_java, examples", [(True, [r[1] for r in TO_JAVA]), (False, [r[2] for r in TO_PYTHON])])
def test_every_row_of_the_code_is_on_the_page(to_java, examples):
    assert sorted(example(cell)[1] for cell in examples) == [f for f in range(_abi.FORMS) if in_code(f, to_java)]


@pytest.mark.parametrize("row", TO_JAVA, ids=lambda row: row[0])
def test_a_value_converts_to_the_types_of_its_row(row):
    value, form = example(row[1])
    classes = in_code(form, True)
    assert listed(row[2]) == list(classes)
    for name, found in classes.items():
        target = jpy.get_type(SAMPLES.get(name, found.getName()))
        if isinstance(value, Fraction) and name == "Float":
            with pytest.raises(ValueError, match="exactly"):
                jpy.convert(value, target)
        else:
            assert isinstance(jpy.convert(value, target), target)
    if (first := listed(row[2])[0]) != "Enum":
        assert jpy.get_type("values.Declared").classes([value]) == f"[{MADE.get(first, first)}]"


@pytest.mark.parametrize("row", TO_PYTHON, ids=lambda row: row[0])
def test_the_classes_of_a_row_become_its_value(row):
    value, form = example(row[2])
    classes = in_code(form, False)
    assert listed(row[0]) == list(classes)
    items = jpy.convert([1, 2], "java.util.List")
    cursors = {"Iterator": items.iterator(), "BaseStream": items.stream()}
    cursors["Enumeration"] = jpy.get_type("java.util.Collections").enumeration(items)
    for name, found in classes.items():
        back = jpy.to_python(cursors.get(name) or jpy.convert(value, SAMPLES.get(name, found.getName())))
        assert back == value and _forms.classify(back, {})[0] == form


def test_the_depth_is_right():
    assert f"more than {_abi.DEEPEST_VALUE} deep" in PAGE
