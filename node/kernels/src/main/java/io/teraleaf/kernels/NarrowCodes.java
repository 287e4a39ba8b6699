package io.teraleaf.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Counts codes of a few bits several at a time. One at a time they are slower than wide codes,
 * because each addition waits for the last one to the same counter.
 */
final class NarrowCodes {
  /** Joint codes of up to this many bits have counters that fit the first-level cache. */
  private static final int JOINT_BITS = 12;

  /** Fewer rows do not repay the splitting of joint counters. */
  private static final int MIN_JOINT_ROWS = 1 << 16;

  private NarrowCodes() {}

  /** Counts whole blocks from the start of the range, if it can, and gives their number of rows. */
  static int count(
      Kernels kernels, PackedInts packed, int from, int count, int[] counts, int[] scratch) {
    int width = packed.width();
    if (width == 0) {
      counts[0] += count;
      return count;
    }
    int together = width <= 2 ? 1 : JOINT_BITS / width;
    if (width > 2 && (together < 2 || count < MIN_JOINT_ROWS)) {
      return 0;
    }
    int rows = count - count % (together * PackedInts.BLOCK);
    MemorySegment memory =
        packed
            .memory()
            .asSlice(PackedInts.sizeBytes(from, width), PackedInts.sizeBytes(rows, width));
    switch (width) {
      case 1 -> countOneBit(memory, rows, counts);
      case 2 -> countTwoBits(memory, rows, counts);
      default -> {
        // The neighbouring slots of a lane read as one wider code.
        int[] joint = new int[1 << (width * together)];
        kernels.countByCode(
            new PackedInts(memory, width * together, rows / together),
            0,
            rows / together,
            joint,
            scratch);
        for (int code = 0; code < joint.length; code++) {
          for (int part = 0; part < together; part++) {
            counts[(code >>> (part * width)) & packed.mask()] += joint[code];
          }
        }
      }
    }
    return rows;
  }

  private static void countOneBit(MemorySegment memory, int rows, int[] counts) {
    int ones = 0;
    for (int i = 0; i < rows / 64; i++) {
      ones += Long.bitCount(memory.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, i));
    }
    counts[0] += rows - ones;
    counts[1] += ones;
  }

  /** Three population counts give all four totals. */
  private static void countTwoBits(MemorySegment memory, int rows, int[] counts) {
    int allBits = 0;
    int lowBits = 0;
    int threes = 0;
    for (int i = 0; i < rows / 32; i++) {
      long word = memory.getAtIndex(ValueLayout.JAVA_LONG_UNALIGNED, i);
      long low = word & 0x5555_5555_5555_5555L;
      allBits += Long.bitCount(word);
      lowBits += Long.bitCount(low);
      threes += Long.bitCount(low & (word >>> 1));
    }
    int ones = lowBits - threes;
    int twos = allBits - lowBits - threes;
    counts[0] += rows - ones - twos - threes;
    counts[1] += ones;
    counts[2] += twos;
    counts[3] += threes;
  }
}
