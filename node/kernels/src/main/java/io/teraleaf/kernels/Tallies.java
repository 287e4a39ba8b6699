package io.teraleaf.kernels;

/**
 * Loops that add into an array indexed by group. They have no SIMD form, since two lanes may hit
 * one group. Each array of totals has a power of two as its length: masking by it proves to the JIT
 * that no index is out of bounds.
 */
public final class Tallies {
  private Tallies() {}

  public static void count(int[] groups, int rows, int[] counts) {
    int mask = counts.length - 1;
    for (int i = 0; i < rows; i++) {
      counts[groups[i] & mask]++;
    }
  }

  /** Counts both codes, of this width, in each pair. */
  static void countPairs(int[] pairs, int count, int width, int[] counts) {
    int mask = counts.length - 1;
    for (int i = 0; i < count; i++) {
      int pair = pairs[i];
      counts[pair & mask]++;
      counts[(pair >>> width) & mask]++;
    }
  }

  /**
   * Adds {@code codes[i] + extra} to each row's group; {@code extra} can count in the high bits.
   */
  public static void sum(int[] groups, int[] codes, long extra, int rows, long[] sums) {
    int mask = sums.length - 1;
    for (int i = 0; i < rows; i++) {
      sums[groups[i] & mask] += codes[i] + extra;
    }
  }

  public static long total(long[] values, int rows) {
    long total = 0;
    for (int i = 0; i < rows; i++) {
      total += values[i];
    }
    return total;
  }

  public static void sumValues(int[] groups, long[] values, int rows, long[] sums) {
    int mask = sums.length - 1;
    for (int i = 0; i < rows; i++) {
      sums[groups[i] & mask] += values[i];
    }
  }

  /** As {@link #sum}, where each row's group is the low bits of its int and its code the rest. */
  public static void sumJoint(int[] joint, long extra, int rows, long[] sums) {
    int mask = sums.length - 1;
    int groupBits = Integer.bitCount(mask);
    for (int i = 0; i < rows; i++) {
      sums[joint[i] & mask] += (joint[i] >>> groupBits) + extra;
    }
  }

  /** Adds {@code values[codes[i]]} to each row's group. */
  public static void sumLookedUp(int[] groups, int[] codes, long[] values, int rows, long[] sums) {
    int mask = sums.length - 1;
    for (int i = 0; i < rows; i++) {
      sums[groups[i] & mask] += values[codes[i]];
    }
  }

  /** Keeps each group's largest {@code (codes[i] + add) ^ flip}, compared as signed. */
  public static void max(int[] groups, int[] codes, int add, int flip, int rows, int[] largest) {
    int mask = largest.length - 1;
    for (int i = 0; i < rows; i++) {
      int group = groups[i] & mask;
      int code = (codes[i] + add) ^ flip;
      if (code > largest[group]) {
        largest[group] = code;
      }
    }
  }
}
