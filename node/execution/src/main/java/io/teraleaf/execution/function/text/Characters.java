package io.teraleaf.execution.function.text;

import io.teraleaf.core.convert.Utf8;
import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.sql.expression.Coercions;
import io.teraleaf.sql.expression.Collations;
import io.teraleaf.sql.expression.CommonTypes;
import io.teraleaf.sql.expression.Expression;
import java.util.Arrays;
import java.util.List;

/** Counts, skips and matches the characters of strings under one collation. */
record Characters(Collation collation) {
  static final int NOT_FOUND = -1;

  static Characters of(SqlType type) {
    return new Characters(type.collation());
  }

  /** Brings the string arguments under their common collation. */
  static List<Expression> underOneCollation(List<Expression> arguments) {
    SqlType type = CommonTypes.string(0, Collations.common(arguments));
    return arguments.stream()
        .map(argument -> argument.type().isString() ? Coercions.widen(argument, type) : argument)
        .toList();
  }

  /** Makes the other string arguments fit to be copied into the first. */
  static List<Expression> likeTheFirst(List<Expression> arguments) {
    return fitFor(arguments.getFirst().type(), arguments);
  }

  /** Makes the string arguments fit to be copied into one result. */
  static List<Expression> joinable(List<Expression> arguments) {
    return fitFor(CommonTypes.string(0, Collations.common(arguments)), arguments);
  }

  private static List<Expression> fitFor(SqlType type, List<Expression> arguments) {
    return arguments.stream()
        .map(argument -> argument.type().isString() ? Coercions.result(argument, type) : argument)
        .toList();
  }

  /** The type of a result that is no longer than the first argument. */
  static SqlType asLongAsFirst(List<Expression> arguments) {
    SqlType type = arguments.getFirst().type();
    return CommonTypes.string(type.length(), type.collation());
  }

  boolean isBinary() {
    return collation == Collation.BINARY;
  }

  int count(byte[] data, int from, int to) {
    return isBinary() ? to - from : Utf8.characters(data, from, to);
  }

  int count(BytesVector strings, int row) {
    return count(strings.data(), strings.starts()[row], strings.ends()[row]);
  }

  /** Where the string is after so many characters, or its end. */
  int skip(byte[] data, int from, int to, long count) {
    return isBinary() ? from + Math.clamp(count, 0, to - from) : Utf8.skip(data, from, to, count);
  }

  int skip(BytesVector strings, int row, long count) {
    return skip(strings.data(), strings.starts()[row], strings.ends()[row], count);
  }

  /** Where the character at {@code at} ends. */
  int next(byte[] data, int at, int to) {
    return data[at] >= 0 ? at + 1 : skip(data, at, to, 1);
  }

  /** Whether two single characters are equal. */
  boolean same(byte[] left, int leftFrom, int leftTo, byte[] right, int rightFrom, int rightTo) {
    if ((left[leftFrom] | right[rightFrom]) >= 0 && collation.matchesAsciiPlainly()) {
      return sameAscii(left[leftFrom], right[rightFrom]);
    }
    return collation.compare(left, leftFrom, leftTo, right, rightFrom, rightTo) == 0;
  }

  boolean sameAscii(byte left, byte right) {
    return left == right
        || ((left ^ right) == 0x20
            && !collation.isExact()
            && (left | 0x20) >= 'a'
            && (left | 0x20) <= 'z');
  }

  /** Where the needle first occurs, comparing character by character. */
  int find(byte[] data, int from, int to, BytesVector needles, int row) {
    for (int at = from; ; at = next(data, at, to)) {
      if (startsWith(data, at, to, needles, row)) {
        return at;
      }
      if (at == to) {
        return NOT_FOUND;
      }
    }
  }

  private boolean startsWith(byte[] data, int from, int to, BytesVector prefixes, int row) {
    int at = from;
    int prefixAt = prefixes.starts()[row];
    int prefixTo = prefixes.ends()[row];
    while (at < to && prefixAt < prefixTo) {
      int end = next(data, at, to);
      int prefixEnd = next(prefixes.data(), prefixAt, prefixTo);
      if (!same(data, at, end, prefixes.data(), prefixAt, prefixEnd)) {
        return false;
      }
      at = end;
      prefixAt = prefixEnd;
    }
    return prefixAt == prefixTo;
  }

  /** Whether exactly the needle's bytes stand at {@code at}, which leaves room for them. */
  static boolean hasBytesAt(byte[] data, int at, BytesVector needles, int row) {
    return Arrays.equals(
        data,
        at,
        at + needles.length(row),
        needles.data(),
        needles.starts()[row],
        needles.ends()[row]);
  }

  /** Where exactly the bytes of a needle that is not empty first occur. */
  static int findBytes(byte[] data, int from, int to, BytesVector needles, int row) {
    byte first = needles.data()[needles.starts()[row]];
    for (int at = from; at <= to - needles.length(row); at++) {
      if (data[at] == first && hasBytesAt(data, at, needles, row)) {
        return at;
      }
    }
    return NOT_FOUND;
  }
}
