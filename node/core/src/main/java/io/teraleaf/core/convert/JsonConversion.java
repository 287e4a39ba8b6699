package io.teraleaf.core.convert;

import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.error.ErrorCode;
import io.teraleaf.core.error.SqlException;
import io.teraleaf.core.schema.ColumnSchema;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;
import io.teraleaf.core.vector.BytesVector;
import io.teraleaf.core.vector.ColumnVector;
import io.teraleaf.core.vector.VectorBuilder;
import it.unimi.dsi.fastutil.ints.IntList;
import org.jspecify.annotations.Nullable;

/** Assigns to a JSON column. What is no JSON is refused in every mode. */
final class JsonConversion implements Assignment.Conversion {
  private final ColumnSchema column;

  JsonConversion(ColumnSchema column) {
    this.column = column;
  }

  @Override
  public ColumnVector convert(SqlType from, ColumnVector values, IntList shortenedRows) {
    if (from.isJson()) {
      return values;
    }
    VectorBuilder result = new VectorBuilder(Layout.BYTES, values.size());
    ByteWriter document = new ByteWriter();
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        result.appendNull();
        continue;
      }
      if (!(values instanceof BytesVector text)) {
        throw invalid("\"not a JSON text, may need CAST\" at position 0", row);
      }
      document.truncate(0);
      try {
        JsonParsing.normalize(text.data(), text.starts()[row], text.ends()[row], document);
      } catch (JsonParsing.Malformed malformed) {
        throw invalid(String.valueOf(malformed.getMessage()), row);
      } catch (SqlException tooDeep) {
        throw RejectedValue.of(tooDeep.code(), tooDeep.getMessage(), column, row);
      }
      result.appendBytes(document.array(), 0, document.size());
    }
    return result.build();
  }

  @Override
  public @Nullable Value nearest(SqlType from, ColumnVector values, int row) {
    return null;
  }

  private RejectedValue invalid(String problem, int row) {
    return RejectedValue.of(
        ErrorCode.INVALID_JSON_TEXT, "Invalid JSON text: " + problem + " in value", column, row);
  }
}
