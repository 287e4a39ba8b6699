package io.teraleaf.storage.rowstore;

import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.TypeKind;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.VectorBuilder;
import io.teraleaf.core.vector.WideVector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigInteger;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one type are kept in a row: in a cell of a fixed width, which for a value of
 * varying size holds the offset, from the start of the row, of its length and bytes.
 */
record Cell(Kind kind, int width, SqlType type) {
  /** Cells are read as whole longs, so this many bytes must follow the last row of an array. */
  static final int SLACK_BYTES = Long.BYTES;

  private static final int MAX_128_BIT_DIGITS = 38;
  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  enum Kind {
    SIGNED,
    UNSIGNED,
    FLOAT,
    DOUBLE,
    UNSIGNED_64,
    SIGNED_128,
    BIG_INTEGER,
    STRING
  }

  static Cell of(SqlType type) {
    return switch (type.layout()) {
      case LONG ->
          new Cell(
              type.unsigned() && type.isInteger() ? Kind.UNSIGNED : Kind.SIGNED,
              widthOf(type),
              type);
      case DOUBLE ->
          type.kind() == TypeKind.FLOAT
              ? new Cell(Kind.FLOAT, 4, type)
              : new Cell(Kind.DOUBLE, 8, type);
      case WIDE -> {
        if (type.isInteger()) {
          yield new Cell(Kind.UNSIGNED_64, 8, type);
        }
        yield type.length() <= MAX_128_BIT_DIGITS
            ? new Cell(Kind.SIGNED_128, 16, type)
            : new Cell(Kind.BIG_INTEGER, 4, type);
      }
      case BYTES -> new Cell(Kind.STRING, 4, type);
    };
  }

  private static int widthOf(SqlType type) {
    return switch (type.kind()) {
      case TINYINT -> 1;
      case SMALLINT -> 2;
      case MEDIUMINT -> 3;
      case INT, DATE -> 4;
      case DECIMAL -> BigInteger.TEN.pow(type.precision()).bitLength() / 8 + 1;
      default -> 8;
    };
  }

  static long longAt(byte[] data, int at) {
    return (long) LONGS.get(data, at);
  }

  boolean hasTail() {
    return kind == Kind.STRING || kind == Kind.BIG_INTEGER;
  }

  /** The bytes that a value which is not NULL takes outside of its cell. */
  int tailBytes(ColumnVector values, int row) {
    return switch (kind) {
      case STRING -> withLength(((BytesVector) values).length(row));
      case BIG_INTEGER -> withLength(((WideVector) values).bigInteger(row).bitLength() / 8 + 1);
      default -> 0;
    };
  }

  /**
   * Writes a value that is not NULL, with its tail ending at {@code free}; gives what is then free.
   */
  int write(ColumnVector values, int row, byte[] data, int rowStart, int at, int free) {
    switch (kind) {
      case SIGNED, UNSIGNED -> {
        long value = ((LongVector) values).values()[row];
        put(data, at, value);
        requireFit(narrow(value) == value);
      }
      case FLOAT ->
          put(data, at, Float.floatToRawIntBits((float) ((DoubleVector) values).values()[row]));
      case DOUBLE ->
          put(data, at, Double.doubleToRawLongBits(((DoubleVector) values).values()[row]));
      case UNSIGNED_64 -> {
        requireFit(((WideVector) values).high()[row] == 0);
        put(data, at, ((WideVector) values).low()[row]);
      }
      case SIGNED_128 -> {
        WideVector wide = (WideVector) values;
        requireFit(!wide.isHuge(row));
        LONGS.set(data, at, wide.low()[row]);
        LONGS.set(data, at + Long.BYTES, wide.high()[row]);
      }
      case BIG_INTEGER -> {
        byte[] bytes = ((WideVector) values).bigInteger(row).toByteArray();
        return writeTail(bytes, 0, bytes.length, data, rowStart, at, free);
      }
      case STRING -> {
        BytesVector strings = (BytesVector) values;
        return writeTail(
            strings.data(), strings.starts()[row], strings.length(row), data, rowStart, at, free);
      }
    }
    return free;
  }

  /**
   * Decodes some cells.
   *
   * @param cells where each lies in its row's array; negative for NULL
   */
  ColumnVector read(RowRefs rows, int from, int count, int[] cells, boolean @Nullable [] nulls) {
    byte[][] arrays = rows.arrays();
    return switch (type.layout()) {
      case LONG -> {
        long[] values = new long[count];
        for (int row = 0; row < count; row++) {
          if (cells[row] >= 0) {
            values[row] = narrow(longAt(arrays[from + row], cells[row]));
          }
        }
        yield new LongVector(values, nulls, count);
      }
      case DOUBLE -> {
        double[] values = new double[count];
        for (int row = 0; row < count; row++) {
          if (cells[row] >= 0) {
            values[row] = doubleAt(arrays[from + row], cells[row]);
          }
        }
        yield new DoubleVector(values, nulls, count);
      }
      case WIDE -> readWide(rows, from, count, cells);
      case BYTES -> readStrings(rows, from, count, cells, nulls);
    };
  }

  /** Whether a cell equals a value that is not NULL, as SQL compares them. */
  boolean matches(byte[] data, int rowStart, int at, ColumnVector values, int row) {
    return switch (kind) {
      case SIGNED, UNSIGNED -> narrow(longAt(data, at)) == ((LongVector) values).values()[row];
      case FLOAT, DOUBLE -> doubleAt(data, at) == ((DoubleVector) values).values()[row];
      case UNSIGNED_64, SIGNED_128 -> {
        WideVector wide = (WideVector) values;
        yield !wide.isHuge(row)
            && wide.low()[row] == longAt(data, at)
            && wide.high()[row] == highAt(data, at);
      }
      case BIG_INTEGER ->
          bigIntegerAt(data, rowStart, at).equals(((WideVector) values).bigInteger(row));
      case STRING -> {
        BytesVector strings = (BytesVector) values;
        int tail = tailAt(data, rowStart, at);
        int start = afterLength(data, tail);
        yield type.collation()
                .compare(
                    data,
                    start,
                    start + lengthAt(data, tail),
                    strings.data(),
                    strings.starts()[row],
                    strings.ends()[row])
            == 0;
      }
    };
  }

  private ColumnVector readWide(RowRefs rows, int from, int count, int[] cells) {
    VectorBuilder values = new VectorBuilder(Layout.WIDE, count);
    for (int row = 0; row < count; row++) {
      byte[] data = rows.arrays()[from + row];
      if (cells[row] < 0) {
        values.appendNull();
      } else if (kind == Kind.BIG_INTEGER) {
        values.appendWide(bigIntegerAt(data, rows.starts()[from + row], cells[row]));
      } else {
        values.appendWide(highAt(data, cells[row]), longAt(data, cells[row]));
      }
    }
    return values.build();
  }

  /** Copies, as a view would keep a whole page alive for the sake of one value. */
  private static ColumnVector readStrings(
      RowRefs rows, int from, int count, int[] cells, boolean @Nullable [] nulls) {
    int[] starts = new int[count];
    int[] ends = new int[count];
    int size = 0;
    for (int row = 0; row < count; row++) {
      starts[row] = size;
      if (cells[row] >= 0) {
        byte[] data = rows.arrays()[from + row];
        int tail = tailAt(data, rows.starts()[from + row], cells[row]);
        cells[row] = afterLength(data, tail);
        int length = lengthAt(data, tail);
        if (length > VectorBuilder.MAX_DATA_BYTES - size) {
          throw new SqlException(
              ErrorCode.MEMORY_LIMIT,
              "The strings of one column in memory exceed the limit of "
                  + VectorBuilder.MAX_DATA_BYTES
                  + " bytes");
        }
        size += length;
      }
      ends[row] = size;
    }
    byte[] copy = new byte[size];
    for (int row = 0; row < count; row++) {
      if (cells[row] >= 0) {
        System.arraycopy(
            rows.arrays()[from + row], cells[row], copy, starts[row], ends[row] - starts[row]);
      }
    }
    return new BytesVector(copy, starts, ends, nulls, count);
  }

  private long narrow(long bits) {
    int unused = Long.SIZE - Byte.SIZE * width;
    return kind == Kind.SIGNED ? bits << unused >> unused : bits << unused >>> unused;
  }

  private double doubleAt(byte[] data, int at) {
    long bits = longAt(data, at);
    return kind == Kind.FLOAT ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  private long highAt(byte[] data, int at) {
    return kind == Kind.UNSIGNED_64 ? 0 : longAt(data, at + Long.BYTES);
  }

  private static BigInteger bigIntegerAt(byte[] data, int rowStart, int at) {
    int tail = tailAt(data, rowStart, at);
    return new BigInteger(data, afterLength(data, tail), lengthAt(data, tail));
  }

  private void put(byte[] data, int at, long bits) {
    for (int place = 0; place < width; place++) {
      data[at + place] = (byte) (bits >> (Byte.SIZE * place));
    }
  }

  private int writeTail(
      byte[] source, int from, int length, byte[] data, int rowStart, int at, int free) {
    int tail = free - withLength(length);
    put(data, at, tail - rowStart);
    int next = tail;
    int rest = length;
    for (; rest >= 0x80; rest >>>= 7) {
      data[next++] = (byte) (rest | 0x80);
    }
    data[next] = (byte) rest;
    System.arraycopy(source, from, data, next + 1, length);
    return tail;
  }

  private void requireFit(boolean fits) {
    if (!fits) {
      throw new IllegalArgumentException("a value lies outside the range of " + type);
    }
  }

  private static int tailAt(byte[] data, int rowStart, int at) {
    return rowStart + (int) longAt(data, at);
  }

  /** A length takes seven bits a byte. */
  private static int withLength(int length) {
    return length + 1 + (Integer.SIZE - 1 - Integer.numberOfLeadingZeros(length | 1)) / 7;
  }

  private static int lengthAt(byte[] data, int tail) {
    int length = 0;
    for (int place = 0; ; place++) {
      length |= (data[tail + place] & 0x7F) << (7 * place);
      if (data[tail + place] >= 0) {
        return length;
      }
    }
  }

  private static int afterLength(byte[] data, int tail) {
    int at = tail;
    while (data[at] < 0) {
      at++;
    }
    return at + 1;
  }
}
