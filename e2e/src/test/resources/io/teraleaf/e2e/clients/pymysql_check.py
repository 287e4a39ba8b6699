"""Usage: pymysql_check.py PORT PASSWORD. Uses the node on that loopback port through PyMySQL."""

import datetime
import decimal
import sys
from typing import Any

import pymysql

ACCESS_DENIED = 1045
OUT_OF_RANGE = 1264
ROW = (
    2**64 - 1,
    "it's \"naïve\" \\ 😀\n",
    bytes(range(256)),
    decimal.Decimal("-0.0100"),
    datetime.datetime(2024, 2, 29, 23, 59, 59, 999999),
    datetime.timedelta(hours=800, seconds=1),
)
INSERT = "INSERT INTO py.t VALUES (%s, %s, %s, %s, %s, %s)"


def connect(password: str) -> pymysql.Connection:
    return pymysql.connect(host="127.0.0.1", port=int(sys.argv[1]), user="root", password=password)


def run(connection: pymysql.Connection, sql: str, values: Any = None) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, values)
        return list(cursor.fetchall())


def expect(actual: Any, expected: Any) -> None:
    if actual != expected:
        raise AssertionError(f"expected {expected!r}, got {actual!r}")


def committed_rows() -> int:
    with connect(sys.argv[2]) as other:
        return run(other, "SELECT COUNT(*) FROM py.t")[0][0]


def check_transactions(connection: pymysql.Connection) -> None:
    run(connection, INSERT, ROW)
    expect(run(connection, "SELECT * FROM py.t"), [ROW])
    expect(committed_rows(), 0)
    connection.rollback()
    expect(run(connection, "SELECT * FROM py.t"), [])

    with connection.cursor() as cursor:
        expect(cursor.executemany(INSERT, [ROW] * 3), 3)
    try:
        run(connection, "INSERT INTO py.t (a) VALUES (1), (-1)")
        raise AssertionError("a negative number went into an unsigned column")
    except pymysql.DataError as error:
        expect(error.args[0], OUT_OF_RANGE)
    connection.commit()
    expect(committed_rows(), 3)


def main() -> None:
    with connect(sys.argv[2]) as connection:
        run(connection, "CREATE DATABASE py")
        run(
            connection,
            "CREATE TABLE py.t"
            " (a BIGINT UNSIGNED, b TEXT, c BLOB, d DECIMAL(10,4), e DATETIME(6), f TIME)",
        )
        check_transactions(connection)
        run(connection, INSERT, ROW)
    expect(committed_rows(), 3)

    try:
        connect("wrong")
        raise AssertionError("a wrong password was accepted")
    except pymysql.OperationalError as error:
        expect(error.args[0], ACCESS_DENIED)
    print("all checks passed")


if __name__ == "__main__":
    main()
