package io.teraleaf.core.codec;

import io.teraleaf.core.type.ShortStrings;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Batches, vectors and values as bytes.
 *
 * <pre>
 * batch  = rows, list of vector
 * vector = layout (L, D, W or B), rows, has-nulls byte, [one NULL bit a row], values
 * values = L, D: eight bytes a row
 *          W: the high halves, the low halves, list of (row, bytes of a larger value)
 *          B: each row's length, then all rows' bytes
 * value  = N, or a layout and one value of it
 * </pre>
 */
public final class VectorCodec {
  private VectorCodec() {}

  public static void writeBatch(ByteWriter out, Batch batch) {
    out.writeCount(batch.size());
    out.writeList(batch.columns(), VectorCodec::writeVector);
  }

  /** The batch's strings are views of the reader's array. */
  public static Batch readBatch(ByteReader in) {
    int rows = in.readCount();
    return new Batch(in.readList(VectorCodec::readVector), rows);
  }

  public static void writeVector(ByteWriter out, ColumnVector vector) {
    int rows = vector.size();
    out.writeByte(
        switch (vector.layout()) {
          case LONG -> 'L';
          case DOUBLE -> 'D';
          case WIDE -> 'W';
          case BYTES -> 'B';
        });
    out.writeCount(rows);
    writeNulls(out, vector.nulls(), rows);
    switch (vector) {
      case LongVector longs -> out.writeLongs(longs.values(), 0, rows);
      case DoubleVector doubles -> out.writeDoubles(doubles.values(), 0, rows);
      case WideVector wide -> {
        out.writeLongs(wide.high(), 0, rows);
        out.writeLongs(wide.low(), 0, rows);
        out.writeList(
            wide.huge() == null
                ? List.<Integer>of()
                : IntStream.range(0, rows).filter(wide::isHuge).boxed().toList(),
            (_, row) -> {
              out.writeCount(row);
              out.writeBytes(wide.bigInteger(row).toByteArray());
            });
      }
      case BytesVector bytes -> writeStrings(out, bytes);
    }
  }

  private static void writeStrings(ByteWriter out, BytesVector strings) {
    int at = out.extend(writeLengths(out, strings));
    byte[] target = out.array();
    for (int row = 0; row < strings.size(); row++) {
      int length = strings.length(row);
      ShortStrings.append(strings.data(), strings.starts()[row], length, target, at);
      at += length;
    }
  }

  /** Gives their sum. */
  private static int writeLengths(ByteWriter out, BytesVector strings) {
    int total = 0;
    for (int row = 0; row < strings.size(); row++) {
      out.writeCount(strings.length(row));
      total = Math.addExact(total, strings.length(row));
    }
    return total;
  }

  public static ColumnVector readVector(ByteReader in) {
    int layout = in.readByte();
    int rows = in.readCount();
    if (rows > in.remaining()) {
      throw new IllegalArgumentException(rows + " rows cannot fit " + in.remaining() + " bytes");
    }
    boolean[] nulls = readNulls(in, rows);
    return switch (layout) {
      case 'L' -> new LongVector(in.readLongs(rows), nulls, rows);
      case 'D' -> new DoubleVector(in.readDoubles(rows), nulls, rows);
      case 'W' -> readWide(in, nulls, rows);
      case 'B' -> readBytes(in, nulls, rows);
      default -> throw new IllegalArgumentException("unknown layout " + layout);
    };
  }

  public static void writeValue(ByteWriter out, Value value) {
    switch (value) {
      case Value.Null _ -> out.writeByte('N');
      case Value.OfLong(long number) -> {
        out.writeByte('L');
        out.writeLong(number);
      }
      case Value.OfDouble(double number) -> {
        out.writeByte('D');
        out.writeLong(Double.doubleToRawLongBits(number));
      }
      case Value.OfWide(BigInteger number) -> {
        out.writeByte('W');
        out.writeBytes(number.toByteArray());
      }
      case Value.OfBytes(byte[] bytes) -> {
        out.writeByte('B');
        out.writeBytes(bytes);
      }
    }
  }

  public static Value readValue(ByteReader in) {
    int layout = in.readByte();
    return switch (layout) {
      case 'N' -> Value.NULL;
      case 'L' -> Value.of(in.readLong());
      case 'D' -> Value.of(Double.longBitsToDouble(in.readLong()));
      case 'W' -> Value.of(new BigInteger(in.readBytes()));
      case 'B' -> Value.of(in.readBytes());
      default -> throw new IllegalArgumentException("unknown layout " + layout);
    };
  }

  private static void writeNulls(ByteWriter out, boolean @Nullable [] nulls, int rows) {
    out.writeBoolean(nulls != null);
    for (int first = 0; nulls != null && first < rows; first += 8) {
      int bits = 0;
      for (int row = first; row < Math.min(rows, first + 8); row++) {
        bits |= (nulls[row] ? 1 : 0) << (row - first);
      }
      out.writeByte(bits);
    }
  }

  private static boolean @Nullable [] readNulls(ByteReader in, int rows) {
    if (!in.readBoolean()) {
      return null;
    }
    int offset = in.skip(Math.ceilDiv(rows, 8));
    boolean[] nulls = new boolean[rows];
    for (int row = 0; row < rows; row++) {
      nulls[row] = (in.array()[offset + (row >> 3)] >> (row & 7) & 1) != 0;
    }
    return nulls;
  }

  private static WideVector readWide(ByteReader in, boolean @Nullable [] nulls, int rows) {
    long[] high = in.readLongs(rows);
    long[] low = in.readLongs(rows);
    int hugeCount = in.readCount();
    @Nullable BigInteger[] huge = hugeCount == 0 ? null : new BigInteger[rows];
    for (int i = 0; huge != null && i < hugeCount; i++) {
      int row = in.readCount();
      huge[row] = new BigInteger(in.readBytes());
    }
    return new WideVector(high, low, huge, nulls, rows);
  }

  private static BytesVector readBytes(ByteReader in, boolean @Nullable [] nulls, int rows) {
    int[] starts = new int[rows];
    int[] ends = new int[rows];
    for (int row = 0; row < rows; row++) {
      ends[row] = in.readCount();
    }
    for (int row = 0; row < rows; row++) {
      starts[row] = in.skip(ends[row]);
      ends[row] += starts[row];
    }
    return new BytesVector(in.array(), starts, ends, nulls, rows);
  }
}
