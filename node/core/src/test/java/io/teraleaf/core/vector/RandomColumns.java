package io.teraleaf.core.vector;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Seeded columns of every layout, with the distributions that bring out each encoding. */
public final class RandomColumns {
  public static final List<SqlType> TYPES =
      List.of(
          SqlType.BIGINT,
          SqlType.decimal(18, 4),
          SqlType.BIGINT_UNSIGNED,
          SqlType.decimal(65, 2),
          SqlType.DOUBLE,
          SqlType.varchar(400),
          SqlType.varchar(400).withCollation(Collation.UTF8MB4_BIN));

  private static final String[] LETTERS = {
    "a", "A", "á", "b", "B", "ß", "s", "z", " ", "0", "\u0001", "一", "😀"
  };

  private RandomColumns() {}

  public static Batch batch(Random random, List<SqlType> types, int rows) {
    return new Batch(types.stream().map(type -> column(random, type, rows)).toList(), rows);
  }

  public static ColumnVector column(Random random, SqlType type, int rows) {
    double nullShare = pick(random, 0.0, 0.0, 0.0, 0.01, 0.3, 0.3, 0.95, 1.0);
    int distinct = pick(random, 1, 2, 4, 13, 300, 5000, 1 << 20, 1 << 30);
    int runLength = pick(random, 1, 1, 1, 40, 3000);
    long drift = pick(random, 0L, 0L, 0L, 1000L);
    long factor = pick(random, 1L, 1L, 100L, 7L);
    long base = pick(random, 0L, -50L, 1L << 40);
    boolean scattered = random.nextInt(3) == 0;
    VectorBuilder builder = new VectorBuilder(type.layout(), rows);
    while (builder.size() < rows) {
      long number = base + (random.nextInt(distinct) + builder.size() * drift) * factor;
      Value value = random.nextDouble() < nullShare ? Value.NULL : value(type, number, scattered);
      for (int left = 1 + random.nextInt(runLength); left > 0 && builder.size() < rows; left--) {
        builder.append(value);
      }
    }
    return builder.build();
  }

  /** A scattered value lies anywhere in the type's range, and often at an end of it. */
  private static Value value(SqlType type, long number, boolean scattered) {
    long mixed = Hashes.mix(number);
    long anywhere =
        switch ((int) (mixed & 15)) {
          case 0 -> Long.MIN_VALUE;
          case 1 -> Long.MAX_VALUE;
          default -> mixed;
        };
    return switch (type.layout()) {
      case LONG -> Value.of(!scattered ? number : type.isInteger() ? anywhere : anywhere / 10);
      case DOUBLE -> Value.of(scattered ? (anywhere >> 40) * 1024.0 : number / 4.0);
      case WIDE -> {
        if (type.unsigned()) {
          yield Value.of(
              new BigInteger(Long.toUnsignedString(scattered ? anywhere : Math.abs(number))));
        }
        yield Value.of(
            scattered
                ? BigInteger.valueOf(anywhere).shiftLeft((int) (mixed >>> 57))
                : BigInteger.valueOf(number));
      }
      case BYTES -> {
        StringBuilder text = new StringBuilder();
        for (long rest = Math.abs(number); rest > 0; rest /= LETTERS.length) {
          text.append(LETTERS[(int) (rest % LETTERS.length)]);
        }
        yield Value.of(
            scattered && (mixed & 63) == 0 ? text.toString().repeat(30) : text.toString());
      }
    };
  }

  @SafeVarargs
  public static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }

  public static List<Value> values(ColumnVector column) {
    return IntStream.range(0, column.size()).mapToObj(column::get).toList();
  }

  public static List<List<Value>> rows(Batch batch) {
    return IntStream.range(0, batch.size()).mapToObj(batch::row).toList();
  }
}
