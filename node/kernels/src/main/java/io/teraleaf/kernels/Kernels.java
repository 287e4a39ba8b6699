package io.teraleaf.kernels;

/**
 * The loops that have a SIMD form. Both forms give exactly the same results.
 *
 * <p>A range of packed codes starts at a multiple of {@link PackedInts#LANES}, and an array of
 * codes has room for its rows rounded up to such a multiple. A selection has one bit a row, lowest
 * bit first, and no bit set beyond its rows. Codes that are compared or summed, and their bounds,
 * are from 0 to 2^31 - 1. Those that are compared may instead all be from -2^30 to 2^30 - 1.
 */
public interface Kernels {
  /** The SIMD kernels at the CPU's preferred width, or the scalar ones where it has no SIMD. */
  static Kernels best() {
    return VectorKernels.IS_ACCELERATED ? VectorKernels.INSTANCE : scalar();
  }

  static Kernels scalar() {
    return ScalarKernels.INSTANCE;
  }

  /** {@code scalar}, or {@code simd} and the vector's bits, as in {@code simd256}. */
  String name();

  /** The width of a vector, or 0 for the scalar kernels. */
  int vectorBits();

  void unpack(PackedInts packed, int from, int count, int[] codes);

  /** Moves the selected codes to the front of the array and gives their number. */
  int compress(int[] codes, int count, long[] selection);

  /** Deselects the rows whose code is outside {@code [low, high]}. */
  void keepRange(int[] codes, int count, int low, int high, long[] selection);

  /** Deselects the rows whose value is outside {@code [low, high]}. */
  void keepRange(long[] values, int count, long low, long high, long[] selection);

  /**
   * Deselects the rows whose code plus {@code offset} is not in a set. It may overwrite the codes.
   *
   * @param set from {@link BitSets}
   */
  void keepInSet(int[] codes, int count, int offset, int[] set, long[] selection);

  /** The number of codes in {@code [low, high]}. */
  int countRange(PackedInts packed, int from, int count, int low, int high);

  /**
   * Adds one to {@code counts[code]} for each code.
   *
   * @param from a multiple of {@link PackedInts#BLOCK}
   * @param counts has a length of {@code 2^width}
   * @param scratch has room for a block
   */
  void countByCode(PackedInts packed, int from, int count, int[] counts, int[] scratch);

  /** Sets each code to {@code code * radix + digit}, which joins two grouping keys in one. */
  void appendDigit(int[] codes, int radix, int[] digits, int count);

  long sum(int[] codes, int count);
}
