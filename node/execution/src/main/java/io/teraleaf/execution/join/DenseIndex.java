package io.teraleaf.execution.join;

import io.teraleaf.core.memory.MemoryBudget;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.execution.query.QueryContext;
import io.teraleaf.kernels.Selections;
import org.jspecify.annotations.Nullable;

/**
 * An array of chains, indexed by the code. Where most codes are absent it is indexed by a code's
 * rank in a bitmap instead, which takes a twentieth of the cache.
 */
final class DenseIndex extends KeyIndex {
  private static final int MAX_ARRAY_CODES_PER_ROW = 4;
  private static final int MAX_BITMAP_CODES_PER_ROW = 128;
  private static final int MAX_CODES = Integer.MAX_VALUE - Long.SIZE;

  private final long @Nullable [] present;

  /** How many codes lie before each word of the bitmap. */
  private int[] ranks = {};

  /** At each place plus one, its first row plus one. So an absent key needs no branch. */
  private final int[] heads;

  DenseIndex(Batch keys, PackedKeys codes, MemoryBudget memory, QueryContext context) {
    super(codes, keys.size(), memory);
    long[] scratch = new long[Math.min(rows, Batch.TARGET_ROWS)];
    int places = (int) codes.limit();
    if (places <= (long) MAX_ARRAY_CODES_PER_ROW * (rows + Long.SIZE)) {
      present = null;
    } else {
      int words = Selections.words(places);
      memory.reserve((long) (Long.BYTES + Integer.BYTES) * words);
      present = new long[words];
      for (int from = 0; from < rows; from += scratch.length) {
        context.checkCancelled();
        int count = Math.min(scratch.length, rows - from);
        codes.encode(keys, from, count, scratch);
        setBits(present, scratch, count);
      }
      places = rank(present);
    }
    memory.reserve(Integer.BYTES * (places + 1L));
    heads = new int[places + 1];
    for (int end = rows; end > 0; end -= scratch.length) {
      context.checkCancelled();
      int count = Math.min(scratch.length, end);
      findPlaces(keys, end - count, count, scratch);
      insert(scratch, end - count, count);
    }
  }

  static boolean suits(long codes, int rows) {
    return codes <= Math.min(MAX_CODES, MAX_BITMAP_CODES_PER_ROW * (rows + 8L));
  }

  private static void setBits(long[] words, long[] codes, int count) {
    for (int row = 0; row < count; row++) {
      if (codes[row] != KeyCodes.NO_MATCH) {
        words[(int) (codes[row] >>> 6)] |= 1L << codes[row];
      }
    }
  }

  private int rank(long[] words) {
    ranks = new int[words.length];
    int total = 0;
    for (int word = 0; word < words.length; word++) {
      ranks[word] = total;
      total += Long.bitCount(words[word]);
    }
    return total;
  }

  private void insert(long[] places, int from, int count) {
    int[] links = next();
    for (int row = count - 1; row >= 0; row--) {
      int head = (int) places[row] + 1;
      if (head == 0) {
        continue;
      }
      if (links != null) {
        links[from + row] = Math.max(END, heads[head] - 1);
      } else if (heads[head] != 0) {
        links = links();
        links[from + row] = heads[head] - 1;
      }
      heads[head] = from + row + 1;
    }
  }

  /** An absent key's place is minus one. */
  private void findPlaces(Batch keys, int from, int count, long[] places) {
    codes.encode(keys, from, count, places);
    if (present != null) {
      toRanks(present, ranks, places, count);
    }
  }

  private static void toRanks(long[] words, int[] ranks, long[] codes, int count) {
    for (int row = 0; row < count; row++) {
      int code = (int) codes[row];
      int word = Math.max(code, 0) >>> 6;
      long upToCode = words[word] << ~code;
      long rank = ranks[word] + Long.bitCount(upToCode) - 1L;
      codes[row] = rank | (code | ~upToCode) >> 63;
    }
  }

  @Override
  void find(Batch keys, long[] scratch, int[] first) {
    int count = keys.size();
    findPlaces(keys, 0, count, scratch);
    int[] byPlace = heads;
    for (int row = 0; row < count; row++) {
      first[row] = byPlace[(int) scratch[row] + 1] - 1;
    }
  }

  @Override
  String kernel() {
    return present == null ? "join-by-array" : "join-by-bitmap";
  }
}
