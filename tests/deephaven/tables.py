"""What the steps share."""

from deephaven import DHError, dtypes, empty_table


def contents(table):
    """Read each cell from Java, so that no conversion of whole columns can hide a fault in its inverse."""
    rows = table.j_table.getRowSet()
    keys = [rows.get(at) for at in range(table.size)]
    return {
        column.name: (column.data_type.j_name, [table.j_table.getColumnSource(column.name).get(key) for key in keys])
        for column in table.columns
    }


def kind_of_cause(error):
    """exception-classes: on gojpy a Java exception is of a subclass of RuntimeError."""
    return "RuntimeError" if isinstance(error.__cause__, RuntimeError) else type(error.__cause__).__name__


def refusal(function, *args):
    """For input that Deephaven refuses on jpy."""
    try:
        function(*args)
    except DHError as error:
        return kind_of_cause(error), error.root_cause
    raise AssertionError(f"{function.__name__} accepted {args}")


FORMULAS = {
    "Bool": "(Boolean) (i % 2 == 0)",
    "Byte": "(byte) (i * 84 - 127)",
    "Char": "(char) (97 + i * 20000)",
    "Short": "(short) (i * 21000 - 32767)",
    "Int": "Integer.MAX_VALUE - i",
    "Long": "Long.MAX_VALUE - ii",
    "Float": "(float) (i / 3.0)",
    "Double": "i == 3 ? Double.NEGATIVE_INFINITY : i / 3.0",
    "String": "`é中` + i",
    "Instant": "'2024-03-10T06:59:59.123456789 UTC' + ii * SECOND",
}
OBJECT_FORMULAS = {
    "Date": "'2024-02-28'.plusDays(i)",
    "Time": "'23:59:58.5'.plusSeconds(i)",
    "Decimal": "java.math.BigDecimal.valueOf(1001 + i, 2)",
    "Ints": "new int[] {i, -i}",
    "Strings": "new String[] {`a`, `b` + i}",
}


def every_type(formulas=FORMULAS):
    """Four rows, and a fifth of nulls."""
    values = empty_table(4).update([f"{name} = {formula}" for name, formula in formulas.items()] + ["Key = i"])
    return empty_table(5).update("Key = i").natural_join(values, "Key").drop_columns("Key").select()


INTEGERS = {"byte": dtypes.byte, "short": dtypes.short, "int": dtypes.int32, "long": dtypes.long}
