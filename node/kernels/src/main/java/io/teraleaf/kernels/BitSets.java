package io.teraleaf.kernels;

/** Sets of small numbers, as bits in ints. A last int of zeros stands for all other numbers. */
public final class BitSets {
  private BitSets() {}

  /** An empty set with room for the numbers below {@code limit}. */
  public static int[] create(int limit) {
    return new int[Math.ceilDiv(limit, Integer.SIZE) + 1];
  }

  public static void add(int[] set, int number) {
    set[number >>> 5] |= 1 << number;
  }

  /** One if the set holds the number, which may be any, and else zero. */
  public static int bit(int[] set, int number) {
    return set[Math.min(number >>> 5, set.length - 1)] >>> number & 1;
  }
}
