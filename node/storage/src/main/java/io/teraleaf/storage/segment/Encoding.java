package io.teraleaf.storage.segment;

/** How one column of one segment is stored. Kept by position, so new ones go last. */
public enum Encoding {
  /** Packed positions in a sorted list of the distinct values. */
  DICTIONARY("dictionary"),
  /** One code, of a dictionary or an integer value, for each run of equal rows. */
  RUN_LENGTH("run-length"),
  /** Packed integers with their offset and common factor removed. */
  INTEGER_VALUE("integer-value"),
  /** Integer values with an offset and a width for each block, for wide or drifting ranges. */
  INTEGER_FRAMES("integer-frames"),
  /** Small compressed pages. */
  PAGED("paged"),
  /** Short strings in which a byte stands for a common run of bytes. */
  SYMBOL_TABLE("symbol-table");

  private final String label;

  Encoding(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
