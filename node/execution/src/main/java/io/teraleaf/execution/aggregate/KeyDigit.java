package io.teraleaf.execution.aggregate;

import io.teraleaf.core.vector.ColumnVector;

/** Gives the values of one key column small codes, which are one digit of the keys' joint code. */
sealed interface KeyDigit permits RangeDigit, StringDigit {
  /** More bits than any joint code may have. */
  int TOO_MANY_BITS = Long.SIZE;

  /** Makes room for a batch's values. False if earlier codes, or their width, no longer hold. */
  boolean admit(ColumnVector column);

  int bits();

  /** Appends the codes of the batch just admitted. A value without one makes the whole negative. */
  void appendTo(long[] joint, ColumnVector column);

  long retainedBytes();
}
