package io.teraleaf.e2e.queries;

import io.teraleaf.e2e.harness.Dice;
import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * What a generator knows of a value. A column's name starts with the letter of its sort. TIME is
 * left to {@link Scalars}, since MySQL 9.6 makes a group of each NULL of that type.
 */
enum Sort {
  /** Small and signed, so that arithmetic cannot overflow. */
  INT('i'),
  /** An integer of any size, which takes no part in arithmetic. */
  BIG('u'),
  DECIMAL('d'),
  /** A small binary fraction, so that sums are exact in any order. */
  DOUBLE('f'),
  /** Text of the default collation. */
  TEXT('s'),
  /** Text that stands for all that equal it, as a group's key does, and may be spelled as any. */
  LOOSE('w'),
  /** Text of the collation utf8mb4_bin. */
  BINARY('b'),
  DATE('c'),
  DATETIME('m'),
  /** A number whose last digits depend on the order of rows. It is only shown. */
  ROUGH('r');

  private static final List<Sort> WEIGHTED =
      List.of(
          INT, INT, INT, INT, INT, INT, INT, INT, BIG, DECIMAL, DECIMAL, DOUBLE, TEXT, LOOSE, LOOSE,
          BINARY, DATE, DATETIME);

  final char letter;

  Sort(char letter) {
    this.letter = letter;
  }

  static Sort any(Dice dice) {
    return dice.of(WEIGHTED);
  }

  static Optional<Sort> named(String name) {
    return Arrays.stream(values()).filter(sort -> sort.name().equals(name)).findAny();
  }

  static Optional<Sort> ofColumn(String name) {
    return Arrays.stream(values()).filter(sort -> sort.letter == name.charAt(0)).findAny();
  }

  /** Distinct names for columns of these sorts. */
  static List<String> columnNames(List<Sort> sorts) {
    List<String> names = new ArrayList<>();
    for (Sort sort : sorts) {
      int earlier = Collections.frequency(sorts.subList(0, names.size()), sort);
      names.add(sort.letter + (earlier == 0 ? "" : Integer.toString(earlier + 1)));
    }
    return names;
  }

  /** Whether equal values look alike, so that it does not show which of them was kept. */
  boolean hidesTies() {
    return this != TEXT && this != ROUGH;
  }

  /** The sort of one value that stands for its equals. */
  Sort representative() {
    return this == TEXT ? LOOSE : this;
  }

  boolean accepts(Sort other) {
    return other == this || other.representative() == this;
  }

  /** One spelling for all that are right. */
  String canonical(String value) {
    return switch (this) {
      case INT, BIG, DECIMAL, DOUBLE -> new BigDecimal(value).stripTrailingZeros().toPlainString();
      // The offset keeps round numbers away from the edge between two spellings.
      case ROUGH -> Math.round(Double.parseDouble(value) * 1e5 + 0.1234) + "e-5";
      case LOOSE ->
          Normalizer.normalize(value, Normalizer.Form.NFD)
              .replaceAll("\\p{M}", "")
              .toLowerCase(Locale.ROOT);
      case DATETIME -> value.replaceFirst("\\.0+$", "");
      case TEXT, BINARY, DATE -> value;
    };
  }
}
