package io.teraleaf.execution.aggregate;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import org.jspecify.annotations.Nullable;

/**
 * Counts distinct hashes in at most 16 KiB. Up to 1,024 are kept as they are, and counted exactly.
 * More become a HyperLogLog, with a standard error of 0.8%. The count does not depend on the order
 * of adding or merging.
 */
final class DistinctSketch {
  private static final int INDEX_BITS = 14;
  private static final int REGISTERS = 1 << INDEX_BITS;
  private static final int MAX_RANK = Long.SIZE - INDEX_BITS + 1;
  private static final int MAX_HASHES = REGISTERS / (2 * Long.BYTES);
  private static final int OBJECT_BYTES = 48;
  private static final long[] NO_HASHES = {};

  /** An open-addressed set, in which zero marks a free slot. */
  private long[] hashes = new long[4];

  private int size;
  private byte @Nullable [] registers;

  void add(long given) {
    long hash = given == 0 ? 1 : given;
    if (registers != null) {
      int index = (int) (hash >>> (Long.SIZE - INDEX_BITS));
      int rank = Math.min(Long.numberOfLeadingZeros(hash << INDEX_BITS) + 1, MAX_RANK);
      if (rank > registers[index]) {
        registers[index] = (byte) rank;
      }
      return;
    }
    int mask = hashes.length - 1;
    int slot = (int) hash & mask;
    while (hashes[slot] != 0 && hashes[slot] != hash) {
      slot = (slot + 1) & mask;
    }
    if (hashes[slot] == 0) {
      hashes[slot] = hash;
      if (++size > MAX_HASHES) {
        becomeDense();
      } else if (2 * size > hashes.length) {
        addAgain(new long[2 * hashes.length]);
      }
    }
  }

  private byte[] becomeDense() {
    byte[] dense = new byte[REGISTERS];
    registers = dense;
    addAgain(NO_HASHES);
    return dense;
  }

  private void addAgain(long[] table) {
    long[] old = hashes;
    hashes = table;
    size = 0;
    for (long hash : old) {
      if (hash != 0) {
        add(hash);
      }
    }
  }

  void write(ByteWriter state) {
    state.writeBoolean(registers != null);
    if (registers != null) {
      state.writeRaw(registers, 0, REGISTERS);
    }
    for (long hash : hashes) {
      if (hash != 0) {
        state.writeLong(hash);
      }
    }
  }

  void merge(ByteReader state) {
    if (state.readBoolean()) {
      byte[] own = registers == null ? becomeDense() : registers;
      byte[] other = state.array();
      int start = state.skip(REGISTERS);
      for (int index = 0; index < REGISTERS; index++) {
        own[index] = (byte) Math.max(own[index], other[start + index]);
      }
    }
    while (state.remaining() > 0) {
      add(state.readLong());
    }
  }

  /** Ertl's estimator, which needs no table of biases for small counts. */
  long estimate() {
    if (registers == null) {
      return size;
    }
    int[] byRank = new int[MAX_RANK + 1];
    for (byte rank : registers) {
      byRank[rank]++;
    }
    double sum = 0;
    for (int rank = MAX_RANK; rank > 0; rank--) {
      sum = (sum + byRank[rank]) / 2;
    }
    sum += REGISTERS * weightOfEmpty((double) byRank[0] / REGISTERS);
    return Math.round((double) REGISTERS * REGISTERS / (2 * Math.log(2) * sum));
  }

  private static double weightOfEmpty(double share) {
    double weight = share;
    double factor = 1;
    for (double power = share * share; power > 0; power *= power, factor *= 2) {
      weight += power * factor;
    }
    return weight;
  }

  long retainedBytes() {
    return OBJECT_BYTES + (registers == null ? 8L * hashes.length : REGISTERS);
  }
}
