package io.teraleaf.core.order;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.core.vector.WideVector;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A column as its exactly distinct values and a code for each row. Values that only a collation
 * holds equal stay apart, so the column can be restored.
 *
 * @param values without NULL
 * @param codes an index into {@code values}, or {@code values.size()} for NULL
 */
public record DistinctValues(ColumnVector values, int[] codes) {
  private static final int NULL_CODE = -1;

  /** Finds the values in order of first use, or gives null once they exceed {@code limit}. */
  public static @Nullable DistinctValues of(ColumnVector column, int limit) {
    int[] codes = new int[column.size()];
    long[] hashes = new long[16];
    int[] slots = new int[32];
    VectorBuilder builder = new VectorBuilder(column.layout(), 16);
    ColumnVector values = builder.build();
    for (int row = 0; row < codes.length; row++) {
      if (column.isNull(row)) {
        codes[row] = NULL_CODE;
        continue;
      }
      long hash = exactHash(column, row);
      int slot = (int) hash & (slots.length - 1);
      int code;
      while ((code = slots[slot] - 1) >= 0
          && !(hashes[code] == hash && same(values, code, column, row))) {
        slot = (slot + 1) & (slots.length - 1);
      }
      if (code < 0) {
        code = values.size();
        if (code == limit) {
          return null;
        }
        builder.append(column, row);
        values = builder.build();
        hashes[code] = hash;
        slots[slot] = code + 1;
        if (code + 1 == hashes.length) {
          hashes = Arrays.copyOf(hashes, hashes.length * 2);
          slots = slotsFor(hashes, code + 1);
        }
      }
      codes[row] = code;
    }
    for (int row = 0; column.nulls() != null && row < codes.length; row++) {
      codes[row] = codes[row] == NULL_CODE ? values.size() : codes[row];
    }
    return new DistinctValues(values, codes);
  }

  /** The same column with its values in the collation's order, ties in binary order. */
  public DistinctValues sorted(Collation collation) {
    int count = values.size();
    int[] order = IntStream.range(0, count).toArray();
    IntArrays.quickSort(order, (a, b) -> RowOrder.compareExactly(values, a, values, b, collation));
    int[] renamed = new int[count + 1];
    renamed[count] = count;
    for (int rank = 0; rank < count; rank++) {
      renamed[order[rank]] = rank;
    }
    int[] sortedCodes = new int[codes.length];
    for (int row = 0; row < codes.length; row++) {
      sortedCodes[row] = renamed[codes[row]];
    }
    return new DistinctValues(values.gather(order, count), sortedCodes);
  }

  private static int[] slotsFor(long[] hashes, int count) {
    int[] slots = new int[hashes.length * 2];
    for (int code = 0; code < count; code++) {
      int slot = (int) hashes[code] & (slots.length - 1);
      while (slots[slot] != 0) {
        slot = (slot + 1) & (slots.length - 1);
      }
      slots[slot] = code + 1;
    }
    return slots;
  }

  private static long exactHash(ColumnVector column, int row) {
    if (column instanceof BytesVector bytes) {
      return Hashes.ofBytes(bytes.data(), bytes.starts()[row], bytes.ends()[row]);
    }
    if (column instanceof LongVector longs) {
      return Hashes.mix(longs.values()[row]);
    }
    if (column instanceof DoubleVector doubles) {
      return Hashes.mix(Double.doubleToRawLongBits(doubles.values()[row]));
    }
    return Hashes.mix(((WideVector) column).fingerprint(row));
  }

  /** Given equal hashes. The hash of 64 bits has no collisions, so it settles those layouts. */
  private static boolean same(ColumnVector values, int code, ColumnVector column, int row) {
    if (values instanceof BytesVector known && column instanceof BytesVector bytes) {
      return Arrays.equals(
          known.data(),
          known.starts()[code],
          known.ends()[code],
          bytes.data(),
          bytes.starts()[row],
          bytes.ends()[row]);
    }
    return !(values instanceof WideVector known)
        || known.compare(code, (WideVector) column, row) == 0;
  }
}
