package io.teraleaf.storage.index;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.kernels.PackedInts;
import io.teraleaf.storage.segment.Segment;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Some of a segment's rows. Nobody changes the bits, which are absent for all rows and for none.
 *
 * @param size the segment's rows
 */
record Cover(int size, int count, @Nullable BitSet bits) {
  static Cover all(int size) {
    return new Cover(size, size, null);
  }

  static Cover none(int size) {
    return new Cover(size, 0, null);
  }

  static Cover of(int size, BitSet bits) {
    int count = bits.cardinality();
    return new Cover(size, count, count == 0 || count == size ? null : bits);
  }

  /** The rows that meet a condition. */
  static Cover of(Segment segment, RowCondition condition) {
    int size = segment.rowCount();
    Optional<Boolean> verdict = condition.judge(segment);
    if (verdict.isPresent()) {
      return verdict.get() ? all(size) : none(size);
    }
    long[] words = new long[Math.ceilDiv(size, Long.SIZE)];
    for (int from = 0; from < size; from += PackedInts.BLOCK) {
      Batch rows = segment.read(condition.columns(), from, Math.min(PackedInts.BLOCK, size - from));
      long[] met = condition.test(rows).toLongArray();
      System.arraycopy(met, 0, words, from / Long.SIZE, met.length);
    }
    return of(size, BitSet.valueOf(words));
  }

  boolean isAll() {
    return count == size;
  }

  boolean isEmpty() {
    return count == 0;
  }

  Cover plus(Cover other) {
    if (isAll() || other.isEmpty()) {
      return this;
    }
    if (other.isAll() || isEmpty()) {
      return other;
    }
    BitSet union = toBitSet();
    union.or(other.bits);
    return of(size, union);
  }

  Cover minus(Cover other) {
    if (isEmpty() || other.isEmpty()) {
      return this;
    }
    if (other.isAll()) {
      return none(size);
    }
    BitSet rest = toBitSet();
    rest.andNot(other.bits);
    return of(size, rest);
  }

  /** A copy. */
  BitSet toBitSet() {
    if (bits != null) {
      return (BitSet) bits.clone();
    }
    BitSet all = new BitSet(count);
    all.set(0, count);
    return all;
  }

  /** In ascending order. */
  int[] positions() {
    int[] positions = new int[count];
    if (bits == null) {
      Arrays.setAll(positions, place -> place);
      return positions;
    }
    long[] words = bits.toLongArray();
    for (int word = 0, place = 0; word < words.length; word++) {
      for (long left = words[word]; left != 0; left &= left - 1) {
        positions[place++] = word * Long.SIZE + Long.numberOfTrailingZeros(left);
      }
    }
    return positions;
  }

  /** From its first row to its last. */
  SortedKeys.Span extent() {
    return bits == null
        ? new SortedKeys.Span(0, count)
        : new SortedKeys.Span(bits.nextSetBit(0), bits.length());
  }

  /**
   * Writes each stretch of rows as the gap before it and its length, so other rows take no room.
   */
  byte[] toBytes() {
    ByteWriter out = new ByteWriter();
    for (int end = 0, start = bits == null ? -1 : bits.nextSetBit(0);
        bits != null && start >= 0;
        start = bits.nextSetBit(end)) {
      out.writeCount(start - end);
      end = bits.nextClearBit(start);
      out.writeCount(end - start);
    }
    return out.toByteArray();
  }

  /** No bytes stand for all rows, since no piece is empty. */
  static Cover fromBytes(int size, byte[] bytes) {
    if (bytes.length == 0) {
      return all(size);
    }
    BitSet bits = new BitSet(size);
    ByteReader in = new ByteReader(bytes);
    for (int end = 0; in.remaining() > 0; ) {
      int start = end + in.readCount();
      end = start + in.readCount();
      bits.set(start, end);
    }
    return of(size, bits);
  }
}
