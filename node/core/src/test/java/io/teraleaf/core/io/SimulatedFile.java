package io.teraleaf.core.io;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.Random;

/** The content of one file of a {@link SimulatedDisk}, and how much of it is safe. */
final class SimulatedFile {
  private static final int MAX_HOLE_BYTES = 64;

  private byte[] bytes = {};
  private int size;
  private int syncedSize;

  /** As on Linux, what a failed sync did not write stays readable but is never written again. */
  private final BitSet neverWritten = new BitSet();

  int size() {
    return size;
  }

  byte[] content() {
    return Arrays.copyOf(bytes, size);
  }

  void append(byte[] source, int from, int length) {
    if (size + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(size + length, 2 * bytes.length));
    }
    System.arraycopy(source, from, bytes, size, length);
    size += length;
  }

  void sync() {
    syncedSize = size;
  }

  void failSync(Random random) {
    if (random.nextBoolean()) {
      neverWritten.set(syncedSize, size);
    }
    syncedSize = size;
  }

  void truncate(int length) {
    if (length < size) {
      neverWritten.clear(length, size);
      size = length;
    }
    sync();
  }

  void flipBit(int offset, int bit) {
    bytes[Objects.checkIndex(offset, size)] ^= (byte) (1 << bit);
  }

  SimulatedFile copy() {
    SimulatedFile copy = new SimulatedFile();
    copy.append(bytes, 0, size);
    copy.syncedSize = syncedSize;
    copy.neverWritten.or(neverWritten);
    return copy;
  }

  /** Keeps none, some or all of the unsynced bytes, perhaps with a hole of zeros or noise. */
  void losePower(Random random) {
    neverWritten.stream().forEach(offset -> bytes[offset] = 0);
    neverWritten.clear();
    size =
        switch (random.nextInt(3)) {
          case 0 -> syncedSize;
          case 1 -> random.nextInt(syncedSize, size + 1);
          default -> size;
        };
    if (size > syncedSize && random.nextInt(3) == 0) {
      int from = random.nextInt(syncedSize, size);
      int to = Math.min(size, from + 1 + random.nextInt(MAX_HOLE_BYTES));
      boolean zeros = random.nextBoolean();
      for (int offset = from; offset < to; offset++) {
        bytes[offset] = zeros ? 0 : (byte) random.nextInt();
      }
    }
    sync();
  }
}
