package io.teraleaf.e2e.differential;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.text.Normalizer;
import java.util.HexFormat;
import java.util.Locale;

/** A family of types whose values can be compared with each other. */
enum Kind {
  INTEGER,
  DECIMAL,
  /** Doubles that are multiples of 1/8 and small, so that their sums are exact in any order. */
  ROUND_DOUBLE,
  /** Any floats or doubles. They take no part in sums. */
  FLOATING,
  TEXT,
  EXACT_TEXT,
  BYTES,
  DATE,
  DATETIME,
  TIME;

  /** The value as it came over the wire. */
  String verbatim(byte[] value) {
    return this == BYTES ? HexFormat.of().formatHex(value) : new String(value, UTF_8);
  }

  /** One spelling for all values that are equal, any of which may stand for a group. */
  String canonical(byte[] value) {
    String text = verbatim(value);
    return switch (this) {
      case TEXT ->
          Normalizer.normalize(text, Normalizer.Form.NFD)
              .replaceAll("\\p{M}", "")
              .toLowerCase(Locale.ROOT);
      case DECIMAL -> new BigDecimal(text).stripTrailingZeros().toPlainString();
      case ROUND_DOUBLE, FLOATING -> text.equals("-0") ? "0" : text;
      default -> text;
    };
  }
}
