package io.teraleaf.storage.segment;

import io.teraleaf.core.codec.ByteReader;
import io.teraleaf.core.codec.ByteWriter;
import io.teraleaf.core.codec.SchemaCodec;
import io.teraleaf.core.codec.VectorCodec;
import io.teraleaf.core.type.Layout;
import io.teraleaf.core.type.SqlType;
import io.teraleaf.core.type.Value;

/** A column's entry in a segment's footer. */
record ColumnSummary(
    SqlType type,
    Encoding encoding,
    int nullCount,
    long plainBytes,
    Value min,
    Value max,
    long offset,
    int length,
    int checksum) {
  ColumnSummary withType(SqlType other) {
    return new ColumnSummary(
        other, encoding, nullCount, plainBytes, min, max, offset, length, checksum);
  }

  void write(ByteWriter out) {
    SchemaCodec.writeType(out, type);
    out.writeEnum(encoding);
    out.writeCount(nullCount);
    out.writeLongCount(plainBytes);
    VectorCodec.writeValue(out, min);
    VectorCodec.writeValue(out, max);
    out.writeLongCount(offset);
    out.writeCount(length);
    out.writeInt(checksum);
  }

  /** Whether its counts and bounds could be those of so many rows of its type. */
  boolean fits(int rows) {
    return nullCount <= rows && min.isNull() == max.isNull() && isOfType(min) && isOfType(max);
  }

  private boolean isOfType(Value bound) {
    return switch (bound) {
      case Value.Null _ -> true;
      case Value.OfLong _ -> type.layout() == Layout.LONG || type.layout() == Layout.WIDE;
      case Value.OfWide _ -> type.layout() == Layout.WIDE;
      case Value.OfDouble _ -> type.layout() == Layout.DOUBLE;
      case Value.OfBytes _ -> type.layout() == Layout.BYTES;
    };
  }

  static ColumnSummary read(ByteReader in) {
    return new ColumnSummary(
        SchemaCodec.readType(in),
        in.readEnum(Encoding.class),
        in.readCount(),
        in.readLongCount(),
        VectorCodec.readValue(in),
        VectorCodec.readValue(in),
        in.readLongCount(),
        in.readCount(),
        in.readInt());
  }
}
