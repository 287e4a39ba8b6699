package io.teraleaf.core.order;

import io.teraleaf.core.type.Collation;
import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hashes that SQL-equal rows share. They place rows in partitions, so they never change. */
public final class RowHashes {
  private static final long NULL_HASH = 0x5851_F42D_4C95_7F2DL;

  private RowHashes() {}

  /** One hash for each row, over all of the batch's columns. */
  public static long[] of(Batch keys, List<SqlType> types) {
    long[] hashes = new long[keys.size()];
    for (int column = 0; column < types.size(); column++) {
      fold(keys.column(column), types.get(column).collation(), hashes);
    }
    return hashes;
  }

  /** The hash that {@link #of} gives a row of these values. */
  public static long ofRow(List<Value> key, List<SqlType> types) {
    long hash = 0;
    for (int column = 0; column < key.size(); column++) {
      hash = Hashes.combine(hash, fingerprint(key.get(column), types.get(column).collation()));
    }
    return hash;
  }

  private static long fingerprint(Value value, Collation collation) {
    return switch (value) {
      case Value.OfLong(long number) -> number;
      case Value.OfBytes(byte[] bytes) -> collation.hash(bytes, 0, bytes.length);
      case Value.OfDouble(double number) -> Double.doubleToLongBits(number + 0.0);
      case Value.OfWide _ ->
          ((WideVector) ColumnVector.of(Layout.WIDE, List.of(value))).fingerprint(0);
      case Value.Null _ -> NULL_HASH;
    };
  }

  /** Maps a hash evenly onto {@code [0, buckets)} by its high bits. */
  public static int bucket(long hash, int buckets) {
    return (int) Math.unsignedMultiplyHigh(hash, buckets);
  }

  private static void fold(ColumnVector column, Collation collation, long[] hashes) {
    boolean[] nulls = column.nulls();
    switch (column) {
      case LongVector vector -> {
        long[] values = vector.values();
        for (int row = 0; row < hashes.length; row++) {
          hashes[row] = fold(hashes[row], nulls, row, values[row]);
        }
      }
      case DoubleVector vector -> {
        double[] values = vector.values();
        for (int row = 0; row < hashes.length; row++) {
          hashes[row] = fold(hashes[row], nulls, row, Double.doubleToLongBits(values[row] + 0.0));
        }
      }
      case WideVector vector -> {
        for (int row = 0; row < hashes.length; row++) {
          hashes[row] = fold(hashes[row], nulls, row, vector.fingerprint(row));
        }
      }
      case BytesVector vector -> {
        for (int row = 0; row < hashes.length; row++) {
          long value = collation.hash(vector.data(), vector.starts()[row], vector.ends()[row]);
          hashes[row] = fold(hashes[row], nulls, row, value);
        }
      }
    }
  }

  private static long fold(long hash, boolean @Nullable [] nulls, int row, long value) {
    return Hashes.combine(hash, nulls != null && nulls[row] ? NULL_HASH : value);
  }
}
