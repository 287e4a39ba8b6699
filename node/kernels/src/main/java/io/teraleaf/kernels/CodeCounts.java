package io.teraleaf.kernels;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * Counts codes several at a time. The order of the rows does not matter here, so the neighbouring
 * slots of a lane can be unpacked as one wider code.
 */
final class CodeCounts {
  /** Joint codes of up to this many bits have counters that fit the first-level cache. */
  private static final int JOINT_BITS = 12;

  /** Fewer rows do not repay the splitting of joint counters. */
  private static final int MIN_JOINT_ROWS = 1 << 16;

  /** Few enough that the CPU overlaps the next unpacking's loads with this counting. */
  private static final int STEP_CODES = 256;

  private CodeCounts() {}

  /** As {@link Kernels#countByCode}. */
  static void count(
      Kernels kernels, PackedInts packed, int from, int count, int[] counts, int[] scratch) {
    int width = packed.width();
    int together = codesAtOnce(width, count);
    int rows = count - count % (together * PackedInts.BLOCK);
    MemorySegment memory =
        packed
            .memory()
            .asSlice(PackedInts.sizeBytes(from, width), PackedInts.sizeBytes(rows, width));
    PackedInts joint = new PackedInts(memory, width * together, rows / together);
    if (width == 0) {
      counts[0] += rows;
    } else if (width == 1) {
      countOneBit(memory, rows, counts);
    } else if (width == 2) {
      countTwoBits(memory, rows, counts);
    } else if (together == 1) {
      countSingly(kernels, joint, 0, rows, counts, scratch);
    } else if (joint.width() <= JOINT_BITS && count >= MIN_JOINT_ROWS) {
      countJointly(kernels, joint, width, counts, scratch);
    } else {
      countPairs(kernels, joint, counts, scratch);
    }
    countSingly(kernels, packed, from + rows, count - rows, counts, scratch);
  }

  private static int codesAtOnce(int width, int count) {
    if (width <= 2 || width > Short.SIZE) {
      return 1;
    }
    return count < MIN_JOINT_ROWS ? 2 : Math.max(2, JOINT_BITS / width);
  }

  private static void countSingly(
      Kernels kernels, PackedInts packed, int from, int count, int[] counts, int[] scratch) {
    for (int done = 0; done < count; done += STEP_CODES) {
      int rows = Math.min(STEP_CODES, count - done);
      kernels.unpack(packed, from + done, rows, scratch);
      Tallies.count(scratch, rows, counts);
    }
  }

  /** Halves the unpacking, and the loads of the counting loop. */
  private static void countPairs(Kernels kernels, PackedInts pairs, int[] counts, int[] scratch) {
    for (int done = 0; done < pairs.count(); done += STEP_CODES) {
      kernels.unpack(pairs, done, STEP_CODES, scratch);
      Tallies.countPairs(scratch, STEP_CODES, pairs.width() / 2, counts);
    }
  }

  /** With few counters each addition would wait for the last, so several codes share one. */
  private static void countJointly(
      Kernels kernels, PackedInts joint, int width, int[] counts, int[] scratch) {
    int[] jointCounts = new int[1 << joint.width()];
    count(kernels, joint, 0, joint.count(), jointCounts, scratch);
    for (int code = 0; code < jointCounts.length; code++) {
      for (int shift = 0; shift < joint.width(); shift += width) {
        counts[(code >>> shift) & (counts.length - 1)] += jointCounts[code];
      }
    }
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
