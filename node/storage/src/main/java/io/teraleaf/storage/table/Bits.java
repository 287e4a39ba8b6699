package io.teraleaf.storage.table;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sets of positions as plain words, the form in which scans take them. */
public final class Bits {
  private Bits() {}

  public static int wordsFor(int positions) {
    return (positions + Long.SIZE - 1) / Long.SIZE;
  }

  /** Positions beyond the words are clear. */
  public static boolean isSet(long[] words, int position) {
    return position >>> 6 < words.length && (words[position >>> 6] & 1L << position) != 0;
  }

  public static void set(long[] words, int position) {
    words[position >>> 6] |= 1L << position;
  }

  public static void clear(long[] words, int position) {
    words[position >>> 6] &= ~(1L << position);
  }

  public static int count(long[] words) {
    int count = 0;
    for (long word : words) {
      count += Long.bitCount(word);
    }
    return count;
  }

  /** The positions in a range whose bits are clear, ascending. */
  public static int[] clearPositions(long[] words, int from, int to) {
    int[] positions = new int[to - from];
    int count = 0;
    for (int position = from; position < to; position++) {
      positions[count] = position;
      count += isSet(words, position) ? 0 : 1;
    }
    return count == positions.length ? positions : Arrays.copyOf(positions, count);
  }

  /** The first set itself if there is no second. */
  static long @Nullable [] union(long @Nullable [] first, long @Nullable [] second, int size) {
    if (second == null) {
      return first;
    }
    long[] both = with(first, size, null);
    for (int word = 0; word < second.length; word++) {
      both[word] |= second[word];
    }
    return both;
  }

  /** A copy with room for {@code size} positions, in which some more are set. */
  public static long[] with(long @Nullable [] words, int size, @Nullable Positions more) {
    long[] copy = words == null ? new long[wordsFor(size)] : Arrays.copyOf(words, wordsFor(size));
    if (more != null) {
      more.forEach(position -> {
        if (position < size) {
          set(copy, position);
        }
      });
    }
    return copy;
  }
}
