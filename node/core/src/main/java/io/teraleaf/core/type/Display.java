package io.teraleaf.core.type;

/**
 * What ZEROFILL and {@code FLOAT(m,d)} say about a column's numbers.
 *
 * @param width the characters to which zeros fill, or the digits m
 * @param decimals the digits d, to which a floating number is rounded, or {@link #FREE}
 */
public record Display(int width, int decimals, boolean zeroFill) {
  public static final int FREE = -1;
  public static final Display PLAIN = new Display(0, FREE, false);

  public boolean isPlain() {
    return width == 0;
  }

  public boolean fixesDecimals() {
    return decimals != FREE;
  }

  /** The number that is shown for a floating one, if the decimals are fixed. */
  public double round(double number) {
    double unit = Math.pow(10, decimals);
    double whole = Math.floor(number);
    double rounded = whole + Math.rint((number - whole) * unit) / unit;
    // Dividing an exact integer gives the double that the same digits give as a literal.
    return Math.abs(rounded * unit) < 0x1p51 ? Math.rint(rounded * unit) / unit : rounded;
  }
}
