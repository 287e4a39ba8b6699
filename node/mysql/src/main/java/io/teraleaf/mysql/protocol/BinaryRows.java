package io.teraleaf.mysql.protocol;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.Temporals;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.DoubleVector;
import io.teraleaf.core.vector.LongVector;
import io.teraleaf.core.vector.WideVector;
import io.teraleaf.mysql.packet.Fields;
import io.teraleaf.mysql.packet.PacketOutput;
import java.util.Arrays;
import java.util.List;

/** Writes batches as the rows of a prepared statement. */
final class BinaryRows {
  /** The bitmap of NULLs leaves its first bits unused. */
  private static final int NULL_BIT_OFFSET = 2;

  private BinaryRows() {}

  static void write(PacketOutput output, List<ResultColumn> columns, Batch batch) {
    int bitmapBytes = Math.ceilDiv(columns.size() + NULL_BIT_OFFSET, Byte.SIZE);
    for (int row = 0; row < batch.size(); row++) {
      ByteWriter out = output.begin();
      out.writeByte(0);
      int bitmap = out.extend(bitmapBytes);
      Arrays.fill(out.array(), bitmap, bitmap + bitmapBytes, (byte) 0);
      for (int column = 0; column < columns.size(); column++) {
        ColumnVector vector = batch.column(column);
        if (vector.isNull(row)) {
          int bit = column + NULL_BIT_OFFSET;
          out.array()[bitmap + bit / Byte.SIZE] |= (byte) (1 << (bit % Byte.SIZE));
        } else {
          writeValue(out, columns.get(column).type(), vector, row);
        }
      }
      output.end();
    }
  }

  private static void writeValue(ByteWriter out, SqlType type, ColumnVector vector, int row) {
    switch (type.kind()) {
      case TINYINT -> Fields.fixed(out, integer(vector, row), 1);
      case SMALLINT, YEAR -> Fields.fixed(out, integer(vector, row), 2);
      case MEDIUMINT, INT -> Fields.fixed(out, integer(vector, row), 4);
      case BIGINT -> Fields.fixed(out, integer(vector, row), 8);
      case FLOAT -> Fields.fixed(out, Float.floatToRawIntBits((float) real(vector, row)), 4);
      case DOUBLE -> Fields.fixed(out, Double.doubleToRawLongBits(real(vector, row)), 8);
      case DATE -> writeDateTime(out, integer(vector, row) * Temporals.MICROS_PER_DAY);
      case DATETIME, TIMESTAMP -> writeDateTime(out, integer(vector, row));
      case TIME -> writeTime(out, integer(vector, row));
      case DECIMAL, CHAR, VARCHAR, TEXT, ENUM, SET, BIT, JSON ->
          TextRows.writeValue(out, type, vector, row);
      case NULL -> throw new IllegalStateException("a column of type NULL has a value");
    }
  }

  private static long integer(ColumnVector vector, int row) {
    return vector instanceof WideVector wide
        ? wide.low()[row]
        : ((LongVector) vector).values()[row];
  }

  private static double real(ColumnVector vector, int row) {
    return ((DoubleVector) vector).values()[row];
  }

  /** The length comes first, and parts that are zero are left off the end. */
  private static void writeDateTime(ByteWriter out, long micros) {
    int start = out.extend(1);
    int date = Temporals.civil(Temporals.dayOf(micros));
    Fields.fixed(out, date / 10_000, 2);
    out.writeByte(date / 100 % 100);
    out.writeByte(date % 100);
    long time = Temporals.timeOfDay(micros);
    if (time != 0) {
      writeClock(out, time);
    }
    out.array()[start] = (byte) (out.size() - start - 1);
  }

  private static void writeTime(ByteWriter out, long micros) {
    int start = out.extend(1);
    if (micros != 0) {
      long span = Math.abs(micros);
      out.writeBoolean(micros < 0);
      Fields.fixed(out, span / Temporals.MICROS_PER_DAY, 4);
      writeClock(out, span % Temporals.MICROS_PER_DAY);
    }
    out.array()[start] = (byte) (out.size() - start - 1);
  }

  private static void writeClock(ByteWriter out, long micros) {
    int clock = (int) Temporals.clock(micros);
    out.writeByte(clock / 10_000);
    out.writeByte(clock / 100 % 100);
    out.writeByte(clock % 100);
    long fraction = micros % Temporals.MICROS_PER_SECOND;
    if (fraction != 0) {
      Fields.fixed(out, fraction, 4);
    }
  }
}
