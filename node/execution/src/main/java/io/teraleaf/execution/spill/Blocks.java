package io.teraleaf.execution.spill;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Batches as bytes that are quick to write and to read. An integer takes only the bytes that its
 * column's range needs, so most rows are half as large as in vectors.
 *
 * <pre>
 * block   = rows, columns, each column
 * column  = 0, a vector as {@link VectorCodec} writes it
 *         | 1 (long) or 2 (wide, but all fit longs), has-nulls byte, [a NULL byte a row],
 *           smallest value, width, each row's distance from the smallest in that many bytes
 * </pre>
 */
final class Blocks {
  private static final int GENERAL = 0;
  private static final int LONGS = 1;
  private static final int NARROW_WIDES = 2;
  private static final VarHandle SHORT_VIEW = view(short[].class);
  private static final VarHandle INT_VIEW = view(int[].class);
  private static final VarHandle LONG_VIEW = view(long[].class);

  private Blocks() {}

  private static VarHandle view(Class<?> arrayType) {
    return MethodHandles.byteArrayViewVarHandle(arrayType, ByteOrder.LITTLE_ENDIAN);
  }

  static byte[] encode(Batch batch, int from, int count) {
    return encode(batch, from, count, new ByteWriter());
  }

  static byte[] encode(Batch batch, int from, int count, ByteWriter scratch) {
    scratch.truncate(0);
    scratch.writeCount(count);
    scratch.writeCount(batch.columns().size());
    for (ColumnVector column : batch.columns()) {
      if (column instanceof LongVector longs) {
        scratch.writeByte(LONGS);
        writeLongs(scratch, longs.values(), longs.nulls(), from, count);
      } else if (column instanceof WideVector wide && wide.allFitLongs(from, count)) {
        scratch.writeByte(NARROW_WIDES);
        writeLongs(scratch, wide.low(), wide.nulls(), from, count);
      } else {
        scratch.writeByte(GENERAL);
        VectorCodec.writeVector(
            scratch, count == column.size() ? column : column.slice(from, count));
      }
    }
    return scratch.toByteArray();
  }

  /** The batch's strings are views of the block. */
  static Batch decode(byte[] block) {
    ByteReader in = new ByteReader(block);
    int rows = in.readCount();
    return new Batch(in.readList(_ -> readColumn(in, rows)), rows);
  }

  private static ColumnVector readColumn(ByteReader in, int rows) {
    return switch (in.readByte()) {
      case LONGS -> readLongs(in, rows);
      case NARROW_WIDES -> WideVector.widen(readLongs(in, rows));
      default -> VectorCodec.readVector(in);
    };
  }

  private static void writeLongs(
      ByteWriter out, long[] values, boolean @Nullable [] nulls, int from, int count) {
    out.writeBoolean(nulls != null);
    for (int i = 0; nulls != null && i < count; i++) {
      out.writeBoolean(nulls[from + i]);
    }
    // Bits that any value has other than the first bound the range, in a loop without branches.
    long first = values[from];
    long differing = 0;
    for (int i = 0; i < count; i++) {
      differing |= values[from + i] ^ first;
    }
    long base = first & ~differing;
    if (differing < 0) {
      long magnitude = 0;
      for (int i = 0; i < count; i++) {
        magnitude |= values[from + i] ^ (values[from + i] >> 63);
      }
      base = -1L << (Long.SIZE - Long.numberOfLeadingZeros(magnitude));
      differing = ~base << 1 | 1;
    }
    int bytes = Math.ceilDiv(Long.SIZE - Long.numberOfLeadingZeros(differing), Byte.SIZE);
    int width = bytes <= 2 ? bytes : bytes <= Integer.BYTES ? Integer.BYTES : Long.BYTES;
    out.writeLong(base);
    out.writeByte(width);
    int start = out.extend(count * width);
    pack(values, from, count, base, width, out.array(), start);
  }

  private static void pack(
      long[] values, int from, int count, long base, int width, byte[] bytes, int start) {
    switch (width) {
      case Byte.BYTES -> {
        for (int i = 0; i < count; i++) {
          bytes[start + i] = (byte) (values[from + i] - base);
        }
      }
      case Short.BYTES -> {
        for (int i = 0; i < count; i++) {
          SHORT_VIEW.set(bytes, start + i * Short.BYTES, (short) (values[from + i] - base));
        }
      }
      case Integer.BYTES -> {
        for (int i = 0; i < count; i++) {
          INT_VIEW.set(bytes, start + i * Integer.BYTES, (int) (values[from + i] - base));
        }
      }
      case Long.BYTES -> {
        for (int i = 0; i < count; i++) {
          LONG_VIEW.set(bytes, start + i * Long.BYTES, values[from + i] - base);
        }
      }
      default -> {}
    }
  }

  private static LongVector readLongs(ByteReader in, int rows) {
    boolean[] nulls = in.readBoolean() ? new boolean[rows] : null;
    for (int row = 0; nulls != null && row < rows; row++) {
      nulls[row] = in.readBoolean();
    }
    long base = in.readLong();
    int width = in.readByte();
    int start = in.skip((long) rows * width);
    byte[] bytes = in.array();
    long[] values = new long[rows];
    switch (width) {
      case Byte.BYTES -> {
        for (int row = 0; row < rows; row++) {
          values[row] = base + (bytes[start + row] & 0xFF);
        }
      }
      case Short.BYTES -> {
        for (int row = 0; row < rows; row++) {
          values[row] = base + ((short) SHORT_VIEW.get(bytes, start + row * Short.BYTES) & 0xFFFF);
        }
      }
      case Integer.BYTES -> {
        for (int row = 0; row < rows; row++) {
          values[row] =
              base + Integer.toUnsignedLong((int) INT_VIEW.get(bytes, start + row * Integer.BYTES));
        }
      }
      case Long.BYTES -> {
        for (int row = 0; row < rows; row++) {
          values[row] = base + (long) LONG_VIEW.get(bytes, start + row * Long.BYTES);
        }
      }
      default -> Arrays.fill(values, base);
    }
    return new LongVector(values, nulls, rows);
  }
}
