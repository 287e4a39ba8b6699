"""Writes the Unicode 9.0 weights behind utf8mb4_0900_ai_ci and utf8mb4_0900_as_ci.

Usage: collation_weights.py PORT FOLDER, with a MySQL 8 or later server on that loopback port.
Shard placement and stored sort orders depend on the tables, so they must never change.
"""

import gzip
import sys

import pymysql

IMPLICIT_BASES = (0xFB40, 0xFB80)
UNASSIGNED_BASE = 0xFBC0
LEVEL_SEPARATOR = "0000"
PLAIN = "0020"


def implicit(base: int, code_point: int) -> str:
    return f"{base + (code_point >> 15):04X}{code_point & 0x7FFF | 0x8000:04X}"


def read_weights(port: int, code_points: list[int], collation: str) -> dict[int, str]:
    weights: dict[int, str] = {}
    with pymysql.connect(host="127.0.0.1", port=port, user="root") as connection:
        for start in range(0, len(code_points), 1000):
            chunk = code_points[start : start + 1000]
            texts = (f"_utf8mb4 x'{chr(c).encode().hex()}' COLLATE {collation}" for c in chunk)
            items = (f"HEX(WEIGHT_STRING({text}))" for text in texts)
            with connection.cursor() as cursor:
                cursor.execute("SELECT " + ",".join(items))
                weights.update(zip(chunk, cursor.fetchone()))
    return weights


def primary_lines(port: int) -> list[str]:
    code_points = [c for c in range(0x110000) if not 0xD800 <= c <= 0xDFFF]
    lines: list[str] = []
    ranges: list[list[int]] = []
    for code_point, weight in read_weights(port, code_points, "utf8mb4_0900_ai_ci").items():
        base = next((b for b in IMPLICIT_BASES if weight == implicit(b, code_point)), None)
        if base is None:
            if weight != implicit(UNASSIGNED_BASE, code_point):
                lines.append(f"{code_point:X} {weight}")
        elif ranges and ranges[-1][1:] == [code_point - 1, base]:
            ranges[-1][1] = code_point
        else:
            ranges.append([code_point, code_point, base])
    return lines + [f"{first:X}-{last:X} {base:04X}" for first, last, base in ranges]


def secondary_lines(port: int, primary: list[str]) -> list[str]:
    """A code point whose primary weights are computed has one plain secondary weight."""
    listed = [line.split(" ") for line in primary if "-" not in line]
    primaries = {int(code_point, 16): weights for code_point, weights in listed}
    both = read_weights(port, list(primaries), "utf8mb4_0900_as_ci")
    secondaries = {c: both[c][len(primaries[c] + LEVEL_SEPARATOR) :] for c in primaries}
    return [f"{c:X} {weights}" for c, weights in secondaries.items() if weights != PLAIN]


def write(path: str, lines: list[str]) -> None:
    with open(path, "wb") as output:
        output.write(gzip.compress("\n".join(lines).encode(), mtime=0))


def main() -> None:
    port, folder = int(sys.argv[1]), sys.argv[2]
    primary = primary_lines(port)
    write(f"{folder}/primary-weights.txt.gz", primary)
    write(f"{folder}/secondary-weights.txt.gz", secondary_lines(port, primary))


if __name__ == "__main__":
    main()
