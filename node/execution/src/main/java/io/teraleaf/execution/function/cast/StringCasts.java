package io.teraleaf.execution.function.cast;

import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.execution.function.call.Rows;
import java.util.HexFormat;

/** Casts to strings. CHAR and VARCHAR cut to their length, and BINARY also pads to it. */
final class StringCasts {
  private static final byte[] ZERO_BYTE = {0};

  private StringCasts() {}

  static BytesVector apply(ColumnVector values, SqlType from, SqlType to, Rows rows) {
    BytesVector strings =
        values instanceof BytesVector given
            ? given
            : rows.mapToStrings("cast", (row, out) -> out.appendValue(from, values, row));
    if (decodes(from, to)) {
      strings = validated(strings, rows);
    }
    if (keepsLength(from, to)) {
      return strings;
    }
    BytesVector cut = cut(strings, to, rows);
    if (to.kind() != TypeKind.CHAR || to.collation() != Collation.BINARY) {
      return cut;
    }
    return rows.mapToStrings(
        "cast_as_binary",
        (row, out) -> {
          out.append(cut, row);
          out.appendRepeated(ZERO_BYTE, 0, 1, to.length() - cut.length(row));
        });
  }

  static boolean decodes(SqlType from, SqlType to) {
    return from.hasBinaryText() && to.collation() != Collation.BINARY;
  }

  /** Whether the target is unbounded, or differs only as COLLATE makes it differ. */
  static boolean keepsLength(SqlType from, SqlType to) {
    return to.kind() == TypeKind.TEXT
        || (to.collation() != Collation.BINARY && from.withCollation(to.collation()).equals(to));
  }

  private static BytesVector validated(BytesVector strings, Rows rows) {
    return rows.mapToRanges(
        strings,
        row -> {
          int end = strings.ends()[row];
          int valid = Utf8.validUntil(strings.data(), strings.starts()[row], end);
          if (valid == end) {
            return Rows.range(strings.starts()[row], end);
          }
          String shown =
              HexFormat.of()
                  .withUpperCase()
                  .formatHex(strings.data(), valid, Math.min(end, valid + 3));
          return rows.nullAt(
              row,
              ErrorCode.INVALID_CHARACTER_STRING,
              "Invalid utf8mb4 character string: '" + shown + "'");
        });
  }

  private static BytesVector cut(BytesVector strings, SqlType to, Rows rows) {
    boolean binary = to.collation() == Collation.BINARY;
    return rows.mapToRanges(
        strings,
        row -> {
          int start = strings.starts()[row];
          int end = strings.ends()[row];
          if (end - start <= to.length()) {
            return Rows.range(start, end);
          }
          int kept =
              binary
                  ? start + (int) to.length()
                  : Utf8.skip(strings.data(), start, end, to.length());
          if (kept < end) {
            Casts.warnOfTruncation(
                rows,
                (binary ? "BINARY(" : "CHAR(") + to.length() + ")",
                Rows.excerpt(strings, row));
          }
          return Rows.range(start, kept);
        });
  }
}
