"""Writes primary-weights.txt.gz: the Unicode 9.0 primary weights behind utf8mb4_0900_ai_ci.

Usage: collation_weights.py PORT OUTPUT, with a MySQL 8 or later server on that loopback port.
Shard placement and stored sort orders depend on the table, so it must never change.
"""

import gzip
import sys

import pymysql

IMPLICIT_BASES = (0xFB40, 0xFB80)
UNASSIGNED_BASE = 0xFBC0


def implicit(base: int, code_point: int) -> str:
    return f"{base + (code_point >> 15):04X}{code_point & 0x7FFF | 0x8000:04X}"


def read_weights(port: int) -> dict[int, str]:
    code_points = [c for c in range(0x110000) if not 0xD800 <= c <= 0xDFFF]
    weights: dict[int, str] = {}
    with pymysql.connect(host="127.0.0.1", port=port, user="root") as connection:
        for start in range(0, len(code_points), 1000):
            chunk = code_points[start : start + 1000]
            items = (f"HEX(WEIGHT_STRING(_utf8mb4 x'{chr(c).encode().hex()}'))" for c in chunk)
            with connection.cursor() as cursor:
                cursor.execute("SELECT " + ",".join(items))
                weights.update(zip(chunk, cursor.fetchone()))
    return weights


def main() -> None:
    lines: list[str] = []
    ranges: list[list[int]] = []
    for code_point, weight in read_weights(int(sys.argv[1])).items():
        base = next((b for b in IMPLICIT_BASES if weight == implicit(b, code_point)), None)
        if base is None:
            if weight != implicit(UNASSIGNED_BASE, code_point):
                lines.append(f"{code_point:X} {weight}")
        elif ranges and ranges[-1][1:] == [code_point - 1, base]:
            ranges[-1][1] = code_point
        else:
            ranges.append([code_point, code_point, base])
    lines += [f"{first:X}-{last:X} {base:04X}" for first, last, base in ranges]
    with open(sys.argv[2], "wb") as output:
        output.write(gzip.compress("\n".join(lines).encode(), mtime=0))


if __name__ == "__main__":
    main()
