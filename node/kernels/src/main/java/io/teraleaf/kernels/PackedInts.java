package io.teraleaf.kernels;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/**
 * Unsigned integers of one bit width, from 0 to 32, packed so that vectors of any width unpack them
 * with shifts alone and any one can be read without its neighbours.
 *
 * <p>Value {@code i} is in slot {@code i / 64} of lane {@code i % 64}. A lane is a stream of
 * little-endian 32-bit words, filled from the lowest bit up. The memory holds a stripe with the
 * first word of each lane, then a stripe with the second of each, and so on. Unused bits are zero.
 */
public record PackedInts(MemorySegment memory, int width, int count) {
  /** At each multiple of this many values, a stripe starts whatever the width. */
  public static final int BLOCK = 2048;

  /** As many as the bits of a word of a selection. */
  public static final int LANES = 64;

  static final int STRIPE_BYTES = LANES * Integer.BYTES;

  private static final ValueLayout.OfInt WORD =
      ValueLayout.JAVA_INT_UNALIGNED.withOrder(ByteOrder.LITTLE_ENDIAN);

  /** The fewest bits that hold this unsigned value. */
  public static int widthOf(long largest) {
    return Long.SIZE - Long.numberOfLeadingZeros(largest);
  }

  public static int sizeBytes(int count, int width) {
    return Math.ceilDiv(Math.ceilDiv(count, LANES) * width, Integer.SIZE) * STRIPE_BYTES;
  }

  /** The words that hold the first {@code count} values, each of which must fit the width. */
  public static int[] pack(int[] values, int count, int width) {
    int[] words = new int[sizeBytes(count, width) / Integer.BYTES];
    for (int first = 0; width > 0 && first < count; first += LANES) {
      int bit = first / LANES * width;
      int stripe = bit / Integer.SIZE * LANES;
      int shift = bit % Integer.SIZE;
      int lanes = Math.min(LANES, count - first);
      for (int lane = 0; lane < lanes; lane++) {
        words[stripe + lane] |= values[first + lane] << shift;
      }
      for (int lane = 0; shift + width > Integer.SIZE && lane < lanes; lane++) {
        words[stripe + LANES + lane] = values[first + lane] >>> (Integer.SIZE - shift);
      }
    }
    return words;
  }

  /** Packs the first {@code count} values into memory of the arena. */
  public static PackedInts allocate(Arena arena, int[] values, int count, int width) {
    int[] words = pack(values, count, width);
    MemorySegment memory = arena.allocate((long) words.length * Integer.BYTES, STRIPE_BYTES);
    MemorySegment.copy(words, 0, memory, WORD, 0, words.length);
    return new PackedInts(memory, width, count);
  }

  public int get(int index) {
    return get(memory, 0, width, index);
  }

  /**
   * Sets {@code values[i]} to the value at {@code indexes[i] - first}, for each {@code i} in {@code
   * [from, to)}. It has no branches, so its cache misses overlap. The memory must be native.
   */
  public void gather(int[] indexes, int from, int to, int first, int[] values) {
    if (width == 0) {
      Arrays.fill(values, from, to, 0);
      return;
    }
    long address = NativeWords.checkedAddress(this, 0, count);
    int mask = mask();
    for (int i = from; i < to; i++) {
      int index = Objects.checkIndex(indexes[i] - first, count);
      int bit = (index >>> 6) * width;
      long lane = address + (long) (index & (LANES - 1)) * Integer.BYTES;
      long head = Integer.toUnsignedLong(NativeWords.ALL.get(WORD, NativeWords.stripe(lane, bit)));
      long tail = NativeWords.ALL.get(WORD, NativeWords.stripe(lane, bit + width - 1));
      values[i] = (int) ((tail << Integer.SIZE | head) >>> (bit & 31)) & mask;
    }
  }

  /** One of the values that are packed from byte {@code start} of the memory on. */
  public static int get(MemorySegment memory, long start, int width, int index) {
    if (width == 0) {
      return 0;
    }
    int bit = (index >>> 6) * width;
    long offset = start + stripeOffset(bit) + (long) (index & (LANES - 1)) * Integer.BYTES;
    int shift = bit & 31;
    int value = memory.get(WORD, offset) >>> shift;
    if (shift + width > Integer.SIZE) {
      value |= memory.get(WORD, offset + STRIPE_BYTES) << -shift;
    }
    return value & (int) ((1L << width) - 1);
  }

  /** The place of the stripe that holds this bit of every lane. */
  static long stripeOffset(int bit) {
    return (long) (bit >>> 5) * STRIPE_BYTES;
  }

  int mask() {
    return (int) ((1L << width) - 1);
  }
}
