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

  static void writeValue(ByteWriter out, SqlType type, ColumnVector vector, int row) {
    if (vector.isNull(row)) {
      out.writeByte(NULL);
    } else if (vector instanceof BytesVector strings) {
      Fields.number(out, strings.length(row));
      out.writeRaw(strings.data(), strings.starts()[row], strings.length(row));
    } else {
      // No number or time is long enough to need more than one byte for its length.
      int lengthOffset = out.extend(1);
      ValueText.append(out, type, vector, row);
      out.array()[lengthOffset] = (byte) (out.size() - lengthOffset - 1);
    }
  }
}
