package io.teraleaf.core.type;

/** How the values of a type are held in memory. */
public enum Layout {
  /**
   * A signed long: an integer, the unscaled digits of a DECIMAL of up to 18 digits, a DATE in days
   * since 1970, a DATETIME or TIMESTAMP in microseconds since 1970, or a TIME in microseconds.
   */
  LONG,
  /** A finite double. A FLOAT is the double that equals the float. */
  DOUBLE,
  /** An integer of any size: BIGINT UNSIGNED, or the unscaled digits of a longer DECIMAL. */
  WIDE,
  /** Valid UTF-8, or any bytes under the binary collation. */
  BYTES
}
