package io.teraleaf.core.type;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The settings by which a text is read, which a view or a routine keeps: {@code sql_mode}, which
 * {@link #toString} gives and {@link #parse} reads, and the way in which {@code
 * collation_connection} compares.
 */
public record SqlMode(int bits) {
  private static final int EXACT_LITERALS = 1 << 24;

  /** In MySQL's order, in which it lists them. */
  public enum Flag {
    REAL_AS_FLOAT(0),
    PIPES_AS_CONCAT(1),
    ANSI_QUOTES(2),
    IGNORE_SPACE(3),
    ONLY_FULL_GROUP_BY(4),
    NO_DIR_IN_CREATE(5),
    ANSI(6),
    NO_AUTO_VALUE_ON_ZERO(7),
    NO_BACKSLASH_ESCAPES(16),
    STRICT_TRANS_TABLES(8),
    STRICT_ALL_TABLES(9),
    NO_ZERO_IN_DATE(10),
    NO_ZERO_DATE(11),
    ERROR_FOR_DIVISION_BY_ZERO(12),
    TRADITIONAL(13),
    NO_ENGINE_SUBSTITUTION(14),

    ALLOW_INVALID_DATES(15);

    private final int bit;

    Flag(int position) {
      bit = 1 << position;
    }
  }

  /** MySQL's other modes. Each would change what statements mean. */
  private static final Set<String> UNSUPPORTED =
      Set.of(
          "NO_UNSIGNED_SUBTRACTION",
          "HIGH_NOT_PRECEDENCE",
          "PAD_CHAR_TO_FULL_LENGTH",
          "TIME_TRUNCATE_FRACTIONAL");

  /** Dumps of MySQL 5 and MariaDB set these, which change no statement's meaning. */
  private static final Set<String> OBSOLETE =
      Set.of(
          "NO_AUTO_CREATE_USER",
          "NO_FIELD_OPTIONS",
          "NO_KEY_OPTIONS",
          "NO_TABLE_OPTIONS",
          "MYSQL323",
          "MYSQL40");

  public static final SqlMode DEFAULT =
      new SqlMode(
          bitsOf(
              Flag.ONLY_FULL_GROUP_BY,
              Flag.STRICT_TRANS_TABLES,
              Flag.NO_ZERO_IN_DATE,
              Flag.NO_ZERO_DATE,
              Flag.ERROR_FOR_DIVISION_BY_ZERO,
              Flag.NO_ENGINE_SUBSTITUTION));

  /**
   * Reads words between commas.
   *
   * @throws SqlException for a word that is no mode, or one that is not honoured
   */
  public static SqlMode parse(String text) {
    int bits = 0;
    for (String written : text.split(",", -1)) {
      String word = written.strip().toUpperCase(Locale.ROOT);
      if (UNSUPPORTED.contains(word)) {
        throw SqlException.notSupported("sql_mode = " + word);
      }
      if (!word.isEmpty() && !OBSOLETE.contains(word)) {
        Flag flag = flagOf(word);
        bits |= flag.bit | impliedBy(flag);
      }
    }
    return new SqlMode(bits);
  }

  private static Flag flagOf(String word) {
    return Arrays.stream(Flag.values())
        .filter(flag -> flag.name().equals(word))
        .findAny()
        .orElseThrow(() ->
            new SqlException(
                ErrorCode.BAD_VARIABLE_VALUE,
                "Variable 'sql_mode' can't be set to the value of '" + word + "'"));
  }

  private static int impliedBy(Flag flag) {
    return switch (flag) {
      case ANSI ->
          bitsOf(
              Flag.REAL_AS_FLOAT,
              Flag.PIPES_AS_CONCAT,
              Flag.ANSI_QUOTES,
              Flag.IGNORE_SPACE,
              Flag.ONLY_FULL_GROUP_BY);
      case TRADITIONAL ->
          bitsOf(
              Flag.STRICT_TRANS_TABLES,
              Flag.STRICT_ALL_TABLES,
              Flag.NO_ZERO_IN_DATE,
              Flag.NO_ZERO_DATE,
              Flag.ERROR_FOR_DIVISION_BY_ZERO,
              Flag.NO_ENGINE_SUBSTITUTION);
      default -> 0;
    };
  }

  private static int bitsOf(Flag... flags) {
    return Arrays.stream(flags).mapToInt(flag -> flag.bit).sum();
  }

  public SqlMode withConnectionCollation(Collation collation) {
    return new SqlMode(collation.isExact() ? bits | EXACT_LITERALS : bits & ~EXACT_LITERALS);
  }

  /** That of a string with no character set before it. */
  public Collation literalCollation() {
    return (bits & EXACT_LITERALS) == 0 ? Collation.DEFAULT : Collation.EXACT_LITERAL;
  }

  public SqlMode without(Flag flag) {
    return new SqlMode(bits & ~flag.bit);
  }

  public boolean has(Flag flag) {
    return (bits & flag.bit) != 0;
  }

  /** Whether a write fails where it would otherwise store another value, with a warning. */
  public boolean isStrict() {
    return has(Flag.STRICT_TRANS_TABLES) || has(Flag.STRICT_ALL_TABLES);
  }

  public boolean hasBackslashEscapes() {
    return !has(Flag.NO_BACKSLASH_ESCAPES);
  }

  public boolean allowsZeroDates() {
    return !isStrict() || !has(Flag.NO_ZERO_DATE);
  }

  /** Whether text may spell a date with a zero month or day, or a day that its month lacks. */
  public boolean allowsIrregularDates() {
    return !has(Flag.NO_ZERO_IN_DATE) || has(Flag.ALLOW_INVALID_DATES);
  }

  @Override
  public String toString() {
    return Arrays.stream(Flag.values())
        .filter(this::has)
        .map(Flag::name)
        .collect(Collectors.joining(","));
  }
}
