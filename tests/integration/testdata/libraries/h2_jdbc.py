"""Keeps accounts in H2, through JDBC. The arguments are the jars, which it adds itself."""

import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from decimal import Decimal
from uuid import UUID

import pytest

import jpy

from java.sql import DriverManager, SQLException, SQLIntegrityConstraintViolationException, Statement, Types

URL = "jdbc:h2:mem:bank"
ROWS = [
    [1, "Ada", Decimal("10.10"), date(1815, 12, 10), datetime(2020, 1, 2, 3, 4, 5, 6), UUID(int=1), b"\x00\xff"],
    [2, "Émile", Decimal("0.01"), date(1858, 4, 15), None, UUID(int=2), b""],
]

with pytest.raises(SQLException, match="No suitable driver"):
    DriverManager.getConnection(URL)
jpy.add_class_path(*sys.argv[1:])


def query(connection, sql):
    with connection.createStatement() as statement, statement.executeQuery(sql) as rows:
        columns = range(1, rows.getMetaData().getColumnCount() + 1)
        while rows.next():
            yield [jpy.to_python(rows.getObject(column)) for column in columns]


def total():
    with DriverManager.getConnection(URL, {"user": "sa"}) as connection:
        return list(query(connection, "select sum(balance) from account"))


with DriverManager.getConnection(URL, "sa", "") as connection:
    connection.createStatement().execute(
        "create table account(id bigint auto_increment primary key, name varchar, balance decimal(9, 2), born date,"
        " seen timestamp, token uuid, photo varbinary)"
    )
    with connection.prepareStatement("insert into account values (?, ?, ?, ?, ?, ?, ?)") as insert:
        for row in ROWS:
            for column, value in enumerate(row, 1):
                insert.setObject(column, value)
            insert.addBatch()
        assert list(insert.executeBatch()) == [1, 1]
    assert list(query(connection, "select * from account order by id")) == ROWS

    connection.setAutoCommit(False)
    with connection.prepareStatement("update account set balance = ?, born = ?, seen = ? where id = ?") as update:
        update.setBigDecimal(1, Decimal("99.99"))
        update.setDate(2, date(2000, 1, 1))
        update.setTimestamp(3, datetime(2001, 1, 1))
        update.setLong(4, 1)
        assert update.executeUpdate() == 1
    try:
        connection.createStatement().execute("insert into account(id) values (2)")
    except SQLIntegrityConstraintViolationException as error:
        assert error.getSQLState() == "23505"
        connection.rollback()
    with ThreadPoolExecutor(1) as pool:
        assert pool.submit(total).result() == [[Decimal("10.11")]]
    assert list(query(connection, "select balance from account where id = 1")) == [[Decimal("10.10")]]

    with connection.prepareStatement("select name from account where id = any(?)") as select:
        select.setArray(1, connection.createArrayOf("bigint", [2, 3]))
        rows = select.executeQuery()
        assert rows.next() and rows.getString("name") == "Émile" and not rows.next()
    with connection.createStatement() as statement:
        statement.executeUpdate("insert into account(id) values (9)", Statement.RETURN_GENERATED_KEYS)
        keys = statement.getGeneratedKeys()
        assert keys.next() and keys.getLong(1) == 9

    from org.h2.tools import SimpleResultSet, SimpleRowSource

    class Squares(SimpleRowSource):
        def __init__(self):
            self.reset()

        def reset(self):
            self.numbers = iter(range(1, 4))

        def readRow(self):
            number = next(self.numbers, None)
            return number and [number * number]

        def close(self):
            self.numbers = iter(())

    squares = SimpleResultSet(Squares())
    squares.addColumn("square", Types.INTEGER, 10, 0)
    assert [squares.getInt("square") for _ in iter(squares.next, False)] == [1, 4, 9]
print("done")
