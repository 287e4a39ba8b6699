package io.teraleaf.storage.index;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/**
 * A Bloom filter in which each key sets six bits of one word, so that a probe reads one cache line.
 * About one absent key in 250 passes.
 */
public record BloomFilter(MemorySegment words) {
  private static final int KEYS_PER_WORD = 4;
  private static final long SPREAD = 0x9E37_79B9_7F4A_7C15L;
  private static final ValueLayout.OfLong WORD =
      ValueLayout.JAVA_LONG_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  static long[] build(long[] hashes, int distinctKeys) {
    long[] words = new long[wordsFor(distinctKeys)];
    addAll(words, hashes);
    return words;
  }

  public static int wordsFor(int keys) {
    return keys / KEYS_PER_WORD + 1;
  }

  public static void addAll(long[] words, long[] hashes) {
    for (long hash : hashes) {
      words[slot(hash, words.length)] |= bits(hash);
    }
  }

  public static boolean mayHold(long[] words, long hash) {
    return (bits(hash) & ~words[slot(hash, words.length)]) == 0;
  }

  boolean mayHold(long hash) {
    long word = slot(hash, (int) (words.byteSize() >>> 3));
    return (bits(hash) & ~words.getAtIndex(WORD, word)) == 0;
  }

  /** Uses the low half of a hash, because the rows of a partition share the highest bits. */
  static int slot(long hash, int slots) {
    return (int) (((hash & 0xFFFF_FFFFL) * slots) >>> Integer.SIZE);
  }

  private static long bits(long hash) {
    long spread = hash * SPREAD;
    return 1L << (spread >>> 58)
        | 1L << (spread >>> 52)
        | 1L << (spread >>> 46)
        | 1L << (spread >>> 40)
        | 1L << (spread >>> 34)
        | 1L << (spread >>> 28);
  }
}
