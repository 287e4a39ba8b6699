package io.teraleaf.mysql.protocol;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.convert.ValueText;
import io.teraleaf.core.schema.ResultColumn;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.vector.Batch;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.mysql.packet.Fields;
import io.teraleaf.mysql.packet.PacketOutput;
import java.util.List;

/** Writes batches as the rows of the text protocol. */
final class TextRows {
  static final int NULL = 0xFB;

  private TextRows() {}

  static void write(PacketOutput output, List<ResultColumn> columns, Batch batch) {
    for (int row = 0; row < batch.size(); row++) {
      ByteWriter out = output.begin();
      for (int column = 0; column < columns.size(); column++) {
        writeValue(out, columns.get(column).type(), batch.column(column), row);
      }
      output.end();
    }
  }

  private static void writeShown(ByteWriter out, SqlType type, ColumnVector vector, int row) {
    int start = out.extend(1);
    ValueText.appendShown(out, type, vector, row);
    int length = out.size() - start - 1;
    if (length < NULL) {
      out.array()[start] = (byte) length;
    } else {
      out.truncate(start);
      Fields.number(out, length);
      ValueText.appendShown(out, type, vector, row);
    }
  }

  static void writeValue(ByteWriter out, SqlType type, ColumnVector vector, int row) {
    if (vector.isNull(row)) {
      out.writeByte(NULL);
    } else if (vector instanceof BytesVector strings) {
      Fields.number(out, strings.length(row));
      out.writeRaw(strings.data(), strings.starts()[row], strings.length(row));
    } else {
      if (!type.display().isPlain()) {
        writeShown(out, type, vector, row);
        return;
      }
      // No plain number or time is long enough to need more than one byte for its length.
      int lengthOffset = out.extend(1);
      ValueText.append(out, type, vector, row);
      out.array()[lengthOffset] = (byte) (out.size() - lengthOffset - 1);
    }
  }
}
