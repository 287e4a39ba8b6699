package io.teraleaf.core.vector;

import io.teraleaf.core.type.Hashes;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.Value;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Values of {@link Layout#WIDE}, as 128-bit two's complement in {@code high} and {@code low}.
 *
 * <p>A value that needs more bits, and only such a value, stands in {@code huge} instead, with
 * {@link #HUGE_MARK} as its high half so that it never seems to fit a long.
 */
public record WideVector(
    long[] high,
    long[] low,
    @Nullable BigInteger @Nullable [] huge,
    boolean @Nullable [] nulls,
    int size)
    implements ColumnVector {
  public static final long HUGE_MARK = Long.MAX_VALUE;

  /** The high halves of every batch of small numbers that are not negative. */
  private static final long[] ZEROS = new long[Batch.TARGET_ROWS];

  public static WideVector widen(LongVector narrow) {
    long[] values = narrow.values();
    long signs = 0;
    for (int row = 0; row < narrow.size(); row++) {
      signs |= values[row];
    }
    if (signs >= 0 && narrow.size() <= ZEROS.length) {
      return new WideVector(ZEROS, values, null, narrow.nulls(), narrow.size());
    }
    long[] high = new long[narrow.size()];
    for (int row = 0; row < high.length; row++) {
      high[row] = values[row] >> 63;
    }
    return new WideVector(high, values, null, narrow.nulls(), narrow.size());
  }

  public static BigInteger toBigInteger(long high, long low) {
    return high == low >> 63
        ? BigInteger.valueOf(low)
        : new BigInteger(ByteBuffer.allocate(2 * Long.BYTES).putLong(high).putLong(low).array());
  }

  /** Whether {@code low} alone is the row's value. */
  public boolean fitsLong(int row) {
    return high[row] == low[row] >> 63;
  }

  /** Whether {@link #fitsLong} holds for a range of rows, NULLs included. */
  public boolean allFitLongs(int from, int count) {
    if (sharesZeros()) {
      return true;
    }
    long misfit = 0;
    for (int row = from; row < from + count; row++) {
      misfit |= high[row] ^ (low[row] >> 63);
    }
    return misfit == 0;
  }

  @SuppressWarnings("ReferenceEquality") // Being that very array spares reading it.
  private boolean sharesZeros() {
    return high == ZEROS;
  }

  public boolean isHuge(int row) {
    return huge != null && huge[row] != null;
  }

  public BigInteger bigInteger(int row) {
    BigInteger value = huge == null ? null : huge[row];
    return value != null ? value : toBigInteger(high[row], low[row]);
  }

  /** The value itself if it fits a long, so that integers of any type are placed alike. */
  public long fingerprint(int row) {
    if (isHuge(row)) {
      byte[] bytes = bigInteger(row).toByteArray();
      return Hashes.ofBytes(bytes, 0, bytes.length);
    }
    return fitsLong(row) ? low[row] : Hashes.combine(high[row], low[row]);
  }

  /** Orders two values that are not NULL. */
  public int compare(int row, WideVector other, int otherRow) {
    if (isHuge(row) || other.isHuge(otherRow)) {
      return bigInteger(row).compareTo(other.bigInteger(otherRow));
    }
    int byHigh = Long.compare(high[row], other.high[otherRow]);
    return byHigh != 0 ? byHigh : Long.compareUnsigned(low[row], other.low[otherRow]);
  }

  @Override
  public Layout layout() {
    return Layout.WIDE;
  }

  @Override
  public Value get(int row) {
    return isNull(row) ? Value.NULL : Value.of(bigInteger(row));
  }

  @Override
  public WideVector gather(int[] rows, int count) {
    @Nullable BigInteger[] gatheredHuge = null;
    if (huge != null) {
      gatheredHuge = new BigInteger[count];
      for (int i = 0; i < count; i++) {
        gatheredHuge[i] = huge[rows[i]];
      }
    }
    return new WideVector(
        sharesZeros() && count <= ZEROS.length ? ZEROS : LongVector.gather(high, rows, count),
        LongVector.gather(low, rows, count),
        gatheredHuge,
        NullFlags.gather(nulls, rows, count),
        count);
  }

  @Override
  public WideVector slice(int from, int count) {
    return new WideVector(
        sharesZeros() ? ZEROS : Arrays.copyOfRange(high, from, from + count),
        Arrays.copyOfRange(low, from, from + count),
        huge == null ? null : Arrays.copyOfRange(huge, from, from + count),
        NullFlags.slice(nulls, from, count),
        count);
  }

  @Override
  public long sizeBytes() {
    return (long) size * (huge == null ? 16 : 96) + NullFlags.sizeBytes(nulls, size);
  }
}
