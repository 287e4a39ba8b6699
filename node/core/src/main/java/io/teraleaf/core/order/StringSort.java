package io.teraleaf.core.order;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.vector.BytesVector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Sorts strings by their collation, ties in binary order. Those in which each byte has one weight
 * are sorted seven bytes at a time, as numbers; the others by comparing, and then the two are
 * merged.
 */
final class StringSort {
  private static final int WORD_BYTES = 7;

  /** Strings that agree for longer than this are compared instead, which bounds the recursion. */
  private static final int MAX_DEPTH_BYTES = 40 * WORD_BYTES;

  private static final int NOT_SIMPLE = -1;
  private static final Map<Collation, int[]> RANKS = new ConcurrentHashMap<>();

  private final BytesVector strings;
  private final int[] ranks;
  private final IntComparator comparator;
  private final int[] order;
  private final long[] words;
  private final KeySort byWords;

  private StringSort(BytesVector strings, Collation collation) {
    this.strings = strings;
    ranks = RANKS.computeIfAbsent(collation.order(), StringSort::ranksOfBytes);
    comparator = (a, b) -> RowOrder.compareExactly(strings, a, strings, b, collation);
    order = new int[strings.size()];
    words = new long[strings.size()];
    byWords = new KeySort(words, order);
  }

  /** The row numbers in order. None of the strings is NULL. */
  static int[] order(BytesVector strings, Collation collation) {
    return new StringSort(strings, collation).sortAll();
  }

  private static int[] ranksOfBytes(Collation collation) {
    int[] ranks = new int[256];
    for (int value = 0; value < ranks.length; value++) {
      byte[] string = {(byte) value};
      if (collation.isExact()) {
        ranks[value] = value;
      } else if (value >= 128 || collation.compare(string, new byte[0]) == 0) {
        ranks[value] = NOT_SIMPLE;
      } else {
        ranks[value] =
            (int)
                IntStream.range(0, 128)
                    .filter(other -> collation.compare(new byte[] {(byte) other}, string) < 0)
                    .count();
      }
    }
    return ranks;
  }

  private int[] sortAll() {
    int simple = 0;
    int others = order.length;
    for (int row = 0; row < order.length; row++) {
      order[isSimple(row) ? simple++ : --others] = row;
    }
    sort(0, simple, 0);
    if (simple == order.length) {
      return order;
    }
    IntArrays.quickSort(order, simple, order.length, comparator);
    int[] merged = new int[order.length];
    for (int place = 0, a = 0, b = simple; place < merged.length; place++) {
      boolean first =
          b == order.length || (a < simple && comparator.compare(order[a], order[b]) <= 0);
      merged[place] = order[first ? a++ : b++];
    }
    return merged;
  }

  private boolean isSimple(int row) {
    int all = 0;
    for (int at = strings.starts()[row]; at < strings.ends()[row]; at++) {
      all |= ranks[strings.data()[at] & 0xFF];
    }
    return all != NOT_SIMPLE;
  }

  /** The strings of the range agree in their first {@code depth} bytes. */
  private void sort(int from, int to, int depth) {
    for (int place = from; place < to; place++) {
      words[place] = word(order[place], depth);
    }
    byWords.sort(from, to);
    for (int start = from, end = from; start < to; start = end) {
      while (end < to && words[end] == words[start]) {
        end++;
      }
      if (end - start == 1) {
        continue;
      }
      if ((words[start] & WORD_BYTES) == WORD_BYTES && depth < MAX_DEPTH_BYTES) {
        sort(start, end, depth + WORD_BYTES);
      } else {
        IntArrays.quickSort(order, start, end, comparator);
      }
    }
  }

  /** The ranks of seven bytes, above three bits that say how many of them the string has. */
  private long word(int row, int depth) {
    int start = strings.starts()[row] + depth;
    int length = Math.min(WORD_BYTES, strings.ends()[row] - start);
    long word = 0;
    for (int at = start; at < start + length; at++) {
      word = word << Byte.SIZE | ranks[strings.data()[at] & 0xFF];
    }
    return word << (Byte.SIZE * (WORD_BYTES - length) + 3) | length;
  }
}
