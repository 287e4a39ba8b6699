package io.teraleaf.core.convert;

import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;

/** The values of the type YEAR. */
public final class Years {
  public static final long INVALID = -1;

  private static final int FIRST = 1901;
  private static final int LAST = 2155;

  private Years() {}

  /** The YEAR that a number stands for, or {@link #INVALID}. */
  public static long ofNumber(long number) {
    if (number >= 1 && number <= 99) {
      return TemporalParser.fullYear((int) number);
    }
    return number == 0 || (number >= FIRST && number <= LAST) ? number : INVALID;
  }

  /** As {@link #ofNumber}, for a number that was text of this length: only '0000' is zero. */
  public static long ofText(long number, int length) {
    return number == 0 && length != 4 ? 2000 : ofNumber(number);
  }

  /** The year of a DATE or a DATETIME, or {@link #INVALID}. */
  public static long ofDate(SqlType type, long value) {
    int year = Temporals.year(type.kind() == TypeKind.DATE ? value : Temporals.dayOf(value));
    return year >= FIRST && year <= LAST ? year : INVALID;
  }
}
