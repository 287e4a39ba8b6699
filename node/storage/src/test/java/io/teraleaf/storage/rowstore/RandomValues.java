package io.teraleaf.storage.rowstore;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.RandomColumns;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;

/** Seeded values that often repeat, often lie at an end of their type, and often start alike. */
final class RandomValues {
  static final List<SqlType> TYPES =
      List.of(
          SqlType.integer(TypeKind.TINYINT, false),
          SqlType.integer(TypeKind.TINYINT, true),
          SqlType.integer(TypeKind.SMALLINT, false),
          SqlType.integer(TypeKind.MEDIUMINT, false),
          SqlType.integer(TypeKind.MEDIUMINT, true),
          SqlType.INT,
          SqlType.integer(TypeKind.INT, true),
          SqlType.BIGINT,
          SqlType.BIGINT_UNSIGNED,
          SqlType.decimal(2, 1),
          SqlType.decimal(7, 2),
          SqlType.decimal(12, 0),
          SqlType.decimal(18, 4),
          SqlType.decimal(38, 0),
          SqlType.decimal(65, 2),
          SqlType.FLOAT,
          SqlType.DOUBLE,
          SqlType.DATE,
          SqlType.time(6),
          SqlType.varchar(4),
          SqlType.varchar(400),
          SqlType.varchar(400),
          SqlType.varchar(400).withCollation(Collation.UTF8MB4_BIN),
          SqlType.varchar(400).withCollation(Collation.BINARY));

  private static final String[] LETTERS = {
    "a", "A", "á", "b", "ß", "s", "ss", "z", " ", "0", "\0", "~", "ж", "一", "😀"
  };

  private RandomValues() {}

  static Value next(Random random, SqlType type) {
    return switch (type.layout()) {
      case LONG -> Value.of(integer(random, type).longValueExact());
      case WIDE -> Value.of(integer(random, type));
      case DOUBLE ->
          Value.of(
              (double)
                  RandomColumns.pick(
                      random, 0f, -0f, 1.5f, -Float.MAX_VALUE, (float) random.nextGaussian()));
      case BYTES -> {
        boolean isLong = type.length() > 4;
        StringBuilder text =
            new StringBuilder(
                isLong ? "x".repeat(RandomColumns.pick(random, 0, 0, 7, 30, 31, 127, 300)) : "");
        for (int left = random.nextInt(isLong ? 4 : 3); left > 0; left--) {
          text.append(RandomColumns.pick(random, LETTERS));
        }
        yield Value.of(text.toString());
      }
    };
  }

  private static BigInteger integer(Random random, SqlType type) {
    int bits =
        switch (type.kind()) {
          case TINYINT -> 8;
          case SMALLINT -> 16;
          case MEDIUMINT, DATE -> 24;
          case INT -> 32;
          default -> 64;
        };
    boolean decimal = type.kind() == TypeKind.DECIMAL;
    BigInteger end =
        decimal
            ? BigInteger.TEN.pow(type.precision())
            : BigInteger.TWO.pow(type.unsigned() ? bits : bits - 1);
    BigInteger max = end.subtract(BigInteger.ONE);
    BigInteger min = type.unsigned() ? BigInteger.ZERO : (decimal ? max : end).negate();
    return switch (random.nextInt(8)) {
      case 0 -> min;
      case 1 -> max;
      case 2, 3, 4 -> BigInteger.valueOf(random.nextInt(8));
      default -> new BigInteger(256, random).mod(end.subtract(min)).add(min);
    };
  }
}
