package io.teraleaf.storage.segment;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;

/**
 * What values take without compression, as the measure of an encoding. Numbers and times have the
 * widths of MySQL's rows, a string has its bytes and one for its length, and NULL takes nothing.
 */
final class PlainSize {
  private static final int DIGITS_PER_WORD = 9;

  private PlainSize() {}

  static long of(SqlType type, ColumnVector column, int nullCount) {
    int values = column.size() - nullCount;
    if (!(column instanceof BytesVector strings)) {
      return values * widthOf(type);
    }
    long bytes = values;
    for (int row = 0; row < strings.size(); row++) {
      bytes += strings.isNull(row) ? 0 : strings.length(row);
    }
    return bytes;
  }

  private static long widthOf(SqlType type) {
    int fraction = (type.scale() + 1) / 2;
    return switch (type.kind()) {
      case NULL -> 0;
      case TINYINT, YEAR -> 1;
      case SMALLINT -> 2;
      case MEDIUMINT, DATE -> 3;
      case INT, FLOAT -> 4;
      case BIGINT, DOUBLE -> 8;
      case DECIMAL -> widthOfDigits(type.precision() - type.scale()) + widthOfDigits(type.scale());
      case TIME -> 3 + fraction;
      case TIMESTAMP -> 4 + fraction;
      case DATETIME -> 5 + fraction;
      case BIT -> (type.length() + 7) / 8;
      case CHAR, VARCHAR, TEXT, ENUM, SET, JSON ->
          throw new IllegalArgumentException(type + " has no fixed width");
    };
  }

  private static int widthOfDigits(int digits) {
    return digits / DIGITS_PER_WORD * Integer.BYTES + (digits % DIGITS_PER_WORD + 1) / 2;
  }
}
