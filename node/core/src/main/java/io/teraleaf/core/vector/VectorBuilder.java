package io.teraleaf.core.vector;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.ShortStrings;
import io.teraleaf.core.type.Value;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Grows a vector by copying values in. It only ever appends, so {@link #build()} copies nothing,
 * may be called again and again, and the vectors it gave stay valid. For one thread at a time.
 */
public final class VectorBuilder {
  /** The most string bytes that one vector holds. */
  public static final int MAX_DATA_BYTES = 1 << 30;

  private static final long[] NO_LONGS = {};
  private static final int[] NO_INTS = {};

  private final Layout layout;
  private int capacity;
  private int size;
  private boolean @Nullable [] nulls;
  private long[] longs = NO_LONGS;
  private long[] highs = NO_LONGS;
  private @Nullable BigInteger @Nullable [] huge;
  private double[] doubles = {};
  private byte[] data = {};
  private int dataSize;
  private int[] starts = NO_INTS;
  private int[] ends = NO_INTS;

  public VectorBuilder(Layout layout, int expectedRows) {
    this.layout = layout;
    resize(expectedRows);
  }

  public int size() {
    return size;
  }

  public long retainedBytes() {
    return 8L * (longs.length + highs.length + doubles.length + starts.length)
        + data.length
        + (huge == null ? 0 : 80L * size)
        + (nulls == null ? 0 : nulls.length);
  }

  public void appendNull() {
    reserveRows(1);
    nullFlags()[size++] = true;
  }

  public void appendLong(long value) {
    reserveRows(1);
    longs[size++] = value;
  }

  public void appendDouble(double value) {
    reserveRows(1);
    doubles[size++] = value;
  }

  public void appendWide(long high, long low) {
    reserveRows(1);
    highs[size] = high;
    longs[size++] = low;
  }

  public void appendWide(BigInteger value) {
    if (value.bitLength() < 128) {
      appendWide(value.shiftRight(64).longValue(), value.longValue());
      return;
    }
    appendWide(WideVector.HUGE_MARK, value.longValue());
    if (huge == null) {
      huge = new BigInteger[capacity];
    }
    huge[size - 1] = value;
  }

  public void appendBytes(byte[] value) {
    appendBytes(value, 0, value.length);
  }

  public void appendBytes(byte[] source, int from, int to) {
    int length = to - from;
    reserveRows(1);
    if (length > data.length - dataSize) {
      growData(length);
    }
    ShortStrings.append(source, from, length, data, dataSize);
    starts[size] = dataSize;
    dataSize += length;
    ends[size++] = dataSize;
  }

  public void append(Value value) {
    switch (value) {
      case Value.Null _ -> appendNull();
      case Value.OfLong(long number) -> appendLong(number);
      case Value.OfDouble(double number) -> appendDouble(number);
      case Value.OfWide(BigInteger number) -> appendWide(number);
      case Value.OfBytes(byte[] bytes) -> appendBytes(bytes);
    }
  }

  public void append(ColumnVector source, int row) {
    if (source.isNull(row)) {
      appendNull();
    } else if (source instanceof LongVector vector) {
      appendLong(vector.values()[row]);
    } else if (source instanceof BytesVector vector) {
      appendBytes(vector.data(), vector.starts()[row], vector.ends()[row]);
    } else if (source instanceof DoubleVector vector) {
      appendDouble(vector.values()[row]);
    } else if (source instanceof WideVector vector && vector.isHuge(row)) {
      appendWide(vector.bigInteger(row));
    } else if (source instanceof WideVector vector) {
      appendWide(vector.high()[row], vector.low()[row]);
    }
  }

  /** Appends the first {@code count} listed rows. */
  public void appendRows(ColumnVector source, int[] rows, int count) {
    reserveRows(count);
    if (source instanceof LongVector(long[] values, boolean[] flags, _) && flags == null) {
      for (int i = 0; i < count; i++) {
        longs[size + i] = values[rows[i]];
      }
      size += count;
      return;
    }
    if (source instanceof BytesVector strings && strings.nulls() == null) {
      for (int i = 0; i < count; i++) {
        appendBytes(strings.data(), strings.starts()[rows[i]], strings.ends()[rows[i]]);
      }
      return;
    }
    for (int i = 0; i < count; i++) {
      append(source, rows[i]);
    }
  }

  public void appendAll(ColumnVector source) {
    appendRange(source, 0, source.size());
  }

  public void appendRange(ColumnVector source, int from, int count) {
    reserveRows(count);
    switch (source) {
      case LongVector vector -> System.arraycopy(vector.values(), from, longs, size, count);
      case DoubleVector vector -> System.arraycopy(vector.values(), from, doubles, size, count);
      case WideVector vector when vector.huge() == null -> {
        System.arraycopy(vector.high(), from, highs, size, count);
        System.arraycopy(vector.low(), from, longs, size, count);
      }
      case WideVector _, BytesVector _ -> {
        for (int row = from; row < from + count; row++) {
          append(source, row);
        }
        return;
      }
    }
    boolean[] sourceNulls = source.nulls();
    if (sourceNulls != null) {
      System.arraycopy(sourceNulls, from, nullFlags(), size, count);
    }
    size += count;
  }

  public ColumnVector build() {
    return switch (layout) {
      case LONG -> new LongVector(longs, nulls, size);
      case DOUBLE -> new DoubleVector(doubles, nulls, size);
      case WIDE -> new WideVector(highs, longs, huge, nulls, size);
      case BYTES -> new BytesVector(data, starts, ends, nulls, size);
    };
  }

  private boolean[] nullFlags() {
    if (nulls == null) {
      nulls = new boolean[capacity];
    }
    return nulls;
  }

  private void reserveRows(int count) {
    if (count > capacity - size) {
      resize(Math.max(size + count, capacity * 2));
    }
  }

  private void resize(int rows) {
    capacity = rows;
    nulls = nulls == null ? null : Arrays.copyOf(nulls, rows);
    switch (layout) {
      case LONG -> longs = Arrays.copyOf(longs, rows);
      case DOUBLE -> doubles = Arrays.copyOf(doubles, rows);
      case WIDE -> {
        longs = Arrays.copyOf(longs, rows);
        highs = Arrays.copyOf(highs, rows);
        huge = huge == null ? null : Arrays.copyOf(huge, rows);
      }
      case BYTES -> {
        starts = Arrays.copyOf(starts, rows);
        ends = Arrays.copyOf(ends, rows);
      }
    }
  }

  private void growData(int extraBytes) {
    long needed = (long) dataSize + extraBytes;
    if (needed > MAX_DATA_BYTES) {
      throw new SqlException(
          ErrorCode.MEMORY_LIMIT,
          "The strings of one column in memory exceed the limit of " + MAX_DATA_BYTES + " bytes");
    }
    long wanted = Math.max(2L * data.length, 8L * capacity);
    data = Arrays.copyOf(data, Math.clamp(wanted, (int) needed, MAX_DATA_BYTES));
  }
}
