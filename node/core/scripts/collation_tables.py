"""Writes the weights of the collations that have a table of their own, and prints their names.

Usage: collation_tables.py PORT FOLDER, with a MySQL 8 or later server on that loopback port.
Shard placement and stored sort orders depend on the tables, so they must never change.
WeightTable describes the lines. A collation that weighs letters in pairs gets no table.
"""

import gzip
import itertools
import string
import sys

import pymysql
from pymysql.cursors import Cursor

DATABASE = "collation_tables"
UNICODE = "utf8mb3"
ROOT = "utf8mb3_unicode_ci"
# The other Unicode sets share the tables of utf8mb3. The rest reach beyond U+FFFF.
CANDIDATES = """
    SELECT collation_name, character_set_name, maxlen
    FROM information_schema.collations
      JOIN information_schema.character_sets USING (character_set_name)
    WHERE collation_name LIKE '%\\_ci' AND collation_name NOT LIKE '%520%'
      AND character_set_name NOT IN ('utf8mb4', 'ucs2', 'utf16', 'utf16le', 'utf32', 'gb18030')
    ORDER BY collation_name <> 'utf8mb3_unicode_ci', collation_name
"""
# Letters that some language weighs together with the one before or after.
PAIRED = string.ascii_letters + "žŽ\u0301\u0308\u030c\u0e01\u0e40\u0627\u0653\u0d9a\u0dca"

Weights = dict[int, tuple[int, ...]]


def fill(cursor: Cursor) -> None:
    cursor.execute("CREATE TABLE points (n INT PRIMARY KEY, c VARCHAR(1) COLLATE utf8mb4_0900_bin)")
    points = [(n, chr(n)) for n in range(0x10000) if not 0xD800 <= n <= 0xDFFF]
    cursor.executemany("INSERT INTO points VALUES (%s, %s)", points)


def choose_set(cursor: Cursor, charset: str) -> None:
    cursor.execute("DROP TABLE IF EXISTS letters")
    cursor.execute(f"CREATE TABLE letters (n INT PRIMARY KEY, c VARCHAR(1) CHARSET {charset})")
    cursor.execute(
        f"INSERT IGNORE INTO letters SELECT n, CONVERT(c USING {charset}) FROM points"
        f" WHERE n = ASCII('?') OR HEX(CONVERT(c USING {charset})) <> '3F'"
    )


def weighs_pairs(cursor: Cursor, collation: str) -> bool:
    points = ",".join(str(ord(letter)) for letter in PAIRED)
    a, b, both = (
        f"WEIGHT_STRING({text} COLLATE {collation})" for text in ("a.c", "b.c", "CONCAT(a.c, b.c)")
    )
    cursor.execute(
        f"SELECT 1 FROM letters a, letters b WHERE a.n IN ({points}) AND b.n IN ({points})"
        f" AND {both} <> CONCAT({a}, {b}) LIMIT 1"
    )
    return cursor.fetchone() is not None


def read_weights(cursor: Cursor, collation: str, width: int) -> Weights:
    cursor.execute(f"SELECT n, WEIGHT_STRING(c COLLATE {collation}) FROM letters ORDER BY n")
    return {
        n: tuple(
            int.from_bytes(key[at : at + width].ljust(width, b"\0"), "big")
            for at in range(0, len(key), width)
        )
        for n, key in cursor.fetchall()
    }


def compares_by(cursor: Cursor, collation: str, charset: str, weights: Weights) -> bool:
    """WEIGHT_STRING is not always what a comparison goes by."""
    pairs = list(itertools.pairwise(sorted(filter(weights.get, weights), key=weights.get)))
    first, second = (
        f"CONVERT(CHAR({n} USING utf32) USING {charset}) COLLATE {collation}" for n in "ab"
    )
    cursor.execute(
        f"SELECT STRCMP({first}, {second}) FROM JSON_TABLE(%s, '$[*]'"
        " COLUMNS (a INT PATH '$[0]', b INT PATH '$[1]')) pairs",
        str([list(pair) for pair in pairs]),
    )
    return [row[0] for row in cursor.fetchall()] == [-(weights[a] < weights[b]) for a, b in pairs]


def lines_of(weights: Weights) -> list[str]:
    runs: list[list[int]] = []
    for n, key in weights.items():
        before = weights.get(n - 1)
        if before and key == (*before[:-1], before[-1] + 1):
            runs[-1][1] = n
        else:
            runs.append([n, n])
    return [
        (f"{first:X} " if first == last else f"{first:X}-{last:X} ")
        + "".join(f"{weight:04X}" for weight in weights[first])
        for first, last in runs
    ]


def write_tables(cursor: Cursor, folder: str) -> None:
    cursor.execute(CANDIDATES)
    root: Weights = {}
    for (charset, length), group in itertools.groupby(cursor.fetchall(), lambda row: row[1:]):
        choose_set(cursor, charset)
        for collation, *_ in group:
            if weighs_pairs(cursor, collation):
                continue
            weights = read_weights(cursor, collation, min(length, 2))
            if any(len(weights.get(n, ())) > 1 for n in range(128)) or not (
                charset == UNICODE or compares_by(cursor, collation, charset, weights)
            ):
                continue
            changed = {n: key for n, key in weights.items() if root.get(n) != key}
            if charset == UNICODE and len(changed) < len(weights) // 10:
                lines = ["=unicode", *lines_of(changed)]
            else:
                lines = lines_of(weights)
            if collation == ROOT:
                root = weights
            name = collation.removeprefix(UNICODE + "_").removesuffix("_ci")
            with open(f"{folder}/{name}.txt.gz", "wb") as output:
                output.write(gzip.compress("\n".join(lines).encode(), mtime=0))
            print(name)


def main() -> None:
    port, folder = int(sys.argv[1]), sys.argv[2]
    with pymysql.connect(host="127.0.0.1", port=port, user="root", autocommit=True) as connection:
        cursor = connection.cursor()
        cursor.execute(f"CREATE DATABASE {DATABASE}")
        try:
            connection.select_db(DATABASE)
            fill(cursor)
            write_tables(cursor, folder)
        finally:
            cursor.execute(f"DROP DATABASE {DATABASE}")


if __name__ == "__main__":
    main()
