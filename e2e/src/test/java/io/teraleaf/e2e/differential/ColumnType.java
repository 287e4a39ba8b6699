package io.teraleaf.e2e.differential;

import io.teraleaf.e2e.harness.Dice;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.Supplier;

/**
 * A column type and a source of its values, as SQL literals.
 *
 * @param values given dice and whether to span the whole type, makes a source of related values
 */
record ColumnType(Term term, BiFunction<Dice, Boolean, Supplier<String>> values) {
  private static final List<String> LETTERS =
      List.of(
          "a", "A", "á", "Ä", "b", "B", "c", "Ç", "e", "E", "é", "È", "n", "Ñ", "o", "Ö", "z", "Z",
          "0", "7", "_", "%", "''", "日", "😀");
  private static final DateTimeFormatter DATE_AND_TIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
  private static final long MAX_TIME_SECONDS = 839 * 3600 - 1;

  static final List<ColumnType> ALL =
      List.of(
          integer("BOOLEAN", 1, true),
          integer("TINYINT", 8, false),
          integer("TINYINT UNSIGNED", 8, true),
          integer("SMALLINT", 16, false),
          integer("SMALLINT UNSIGNED", 16, true),
          integer("MEDIUMINT", 24, false),
          integer("MEDIUMINT UNSIGNED", 24, true),
          integer("INT", 32, false),
          integer("INT UNSIGNED", 32, true),
          integer("BIGINT", 64, false),
          integer("BIGINT UNSIGNED", 64, true),
          decimal(7, 2),
          decimal(18, 4),
          decimal(38, 10),
          decimal(50, 3),
          roundDouble(),
          floating("FLOAT", "3.4e38", "-3.4e38", "1.2e-38", "16777200e0"),
          floating("DOUBLE", "1.7976931348623157e308", "-1.7976931348623157e308", "5e-324", "1e15"),
          text("CHAR(5)", Kind.TEXT, 5),
          text("VARCHAR(20)", Kind.TEXT, 20),
          text("TEXT", Kind.TEXT, 50),
          text("VARCHAR(12) COLLATE utf8mb4_bin", Kind.EXACT_TEXT, 12),
          blob(),
          moment(
              "DATE", Kind.DATE, "1000-01-01T00:00:00Z", "9999-12-31T00:00:00Z", 86_400_000_000L),
          moment(
              "DATETIME", Kind.DATETIME, "1000-01-01T00:00:00Z", "9999-12-31T23:59:59Z", 1_000_000),
          moment(
              "DATETIME(6)",
              Kind.DATETIME,
              "1000-01-01T00:00:00Z",
              "9999-12-31T23:59:59.999999Z",
              1),
          moment(
              "TIMESTAMP(6)",
              Kind.DATETIME,
              "1970-01-01T00:00:01Z",
              "2038-01-19T03:14:07.999999Z",
              1),
          time());

  private static ColumnType integer(String sql, int bits, boolean unsigned) {
    BigInteger span = BigInteger.ONE.shiftLeft(bits);
    BigInteger least = unsigned ? BigInteger.ZERO : span.shiftRight(1).negate();
    BigInteger most = least.add(span).subtract(BigInteger.ONE);
    return new ColumnType(
        new Term(sql, Kind.INTEGER, most.toString().length(), 0, unsigned, List.of()),
        spelled(least, most, BigInteger::toString));
  }

  private static ColumnType decimal(int precision, int scale) {
    BigInteger most = BigInteger.TEN.pow(precision).subtract(BigInteger.ONE);
    String sql = "DECIMAL(" + precision + "," + scale + ")";
    return new ColumnType(
        new Term(sql, Kind.DECIMAL, precision - scale, scale, false, List.of()),
        spelled(most.negate(), most, units -> new BigDecimal(units, scale).toPlainString()));
  }

  private static ColumnType roundDouble() {
    return new ColumnType(
        Term.of("REAL", Kind.ROUND_DOUBLE, List.of()),
        spelled(-80_000, 80_000, eighths -> eighths / 8.0 + "e0"));
  }

  /** MySQL shows only six digits of a FLOAT and Teraleaf all, so none is given more than six. */
  private static ColumnType floating(String sql, String... extremes) {
    return new ColumnType(
        Term.of(sql, Kind.FLOATING, List.of()),
        (dice, wide) ->
            () ->
                wide && dice.percent(10)
                    ? dice.word(extremes)
                    : dice.between(-99_999, 99_999) + "e" + (wide ? dice.between(-20, 20) : -2));
  }

  private static ColumnType text(String sql, Kind kind, int maxLength) {
    return new ColumnType(
        Term.of(sql, kind, List.of()),
        (dice, wide) ->
            () ->
                "'"
                    + String.join("", dice.several(0, wide ? maxLength : 3, () -> dice.of(LETTERS)))
                    + "'");
  }

  private static ColumnType blob() {
    return new ColumnType(
        Term.of("BLOB", Kind.BYTES, List.of()),
        (dice, wide) ->
            () -> {
              byte[] bytes = new byte[dice.between(0, wide ? 24 : 2)];
              dice.random().nextBytes(bytes);
              return "x'" + HexFormat.of().formatHex(bytes) + "'";
            });
  }

  private static ColumnType moment(
      String sql, Kind kind, String first, String last, long stepMicros) {
    int length = kind == Kind.DATE ? 10 : stepMicros == 1 ? 26 : 19;
    return new ColumnType(
        Term.of(sql, kind, List.of()),
        spelled(
            epochMicros(first) / stepMicros,
            epochMicros(last) / stepMicros,
            steps -> {
              Instant instant = Instant.EPOCH.plus(steps * stepMicros, ChronoUnit.MICROS);
              return "'"
                  + DATE_AND_TIME.format(instant.atOffset(ZoneOffset.UTC)).substring(0, length)
                  + "'";
            }));
  }

  private static long epochMicros(String instant) {
    Instant parsed = Instant.parse(instant);
    return parsed.getEpochSecond() * 1_000_000 + parsed.getNano() / 1000;
  }

  private static ColumnType time() {
    return new ColumnType(
        Term.of("TIME", Kind.TIME, List.of()),
        spelled(
            -MAX_TIME_SECONDS,
            MAX_TIME_SECONDS,
            seconds -> {
              long size = Math.abs(seconds);
              return String.format(
                  Locale.ROOT,
                  "'%s%02d:%02d:%02d'",
                  seconds < 0 ? "-" : "",
                  size / 3600,
                  size / 60 % 60,
                  size % 60);
            }));
  }

  private static BiFunction<Dice, Boolean, Supplier<String>> spelled(
      long least, long most, LongFunction<String> spelling) {
    return spelled(
        BigInteger.valueOf(least),
        BigInteger.valueOf(most),
        number -> spelling.apply(number.longValue()));
  }

  private static BiFunction<Dice, Boolean, Supplier<String>> spelled(
      BigInteger least, BigInteger most, Function<BigInteger, String> spelling) {
    return (dice, wide) -> {
      Supplier<BigInteger> numbers =
          wide ? () -> anywhere(dice, least, most) : cluster(dice, least, most);
      return () -> spelling.apply(numbers.get().max(least).min(most));
    };
  }

  /** Of every magnitude, with the type's ends and the ends of 32 and 64 bits often. */
  private static BigInteger anywhere(Dice dice, BigInteger least, BigInteger most) {
    if (dice.percent(10)) {
      BigInteger edge =
          dice.of(
              List.of(
                  least, most, BigInteger.ZERO, BigInteger.TWO.pow(31), BigInteger.TWO.pow(63)));
      return edge.add(BigInteger.valueOf(dice.between(-1, 1)));
    }
    BigInteger size = new BigInteger(dice.between(1, most.bitLength()), dice.random());
    return least.signum() < 0 && dice.percent(50) ? size.negate() : size;
  }

  /** An offset plus multiples of a common factor, which packs into few bits. */
  private static Supplier<BigInteger> cluster(Dice dice, BigInteger least, BigInteger most) {
    BigInteger factor = BigInteger.valueOf(dice.of(List.of(1, 1, 3, 100, 10_000)));
    BigInteger room = most.subtract(least).divide(factor);
    int steps = room.min(BigInteger.TWO.pow(dice.between(1, 22))).intValue();
    BigInteger reach = factor.multiply(BigInteger.valueOf(steps));
    BigInteger wanted =
        dice.percent(50) ? reach.shiftRight(1).negate() : anywhere(dice, least, most);
    BigInteger offset = wanted.min(most.subtract(reach)).max(least);
    return () -> offset.add(factor.multiply(BigInteger.valueOf(dice.between(0, steps))));
  }
}
